/**
 * What a context, queue or sampler says of its list of properties. Memory objects are held to more, because the CTS
 * demands that a lone 0 comes back from them.
 */
import { expect, warn, type Answer, type Input } from 'infocheck';

/** A list of properties comes back as it was given, and a NULL list as an empty answer. */
export const sameList = (given: Input[] | null) => (answer: Answer) => {
  // A list of no properties has no values to give back, except perhaps its terminator.
  if (given?.length === 1 && (answer.value as unknown[]).length === 0)
    warn(
      `${answer.description} is empty; the list that was given is a lone 0`,
      answer.fact.expecting({ oneOf: [[0]] }),
    );
  expect(answer).to.equal(given ?? []);
};
