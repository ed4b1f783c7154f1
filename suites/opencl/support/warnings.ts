/** Ways to make a fault only a warning, where the specification is unclear or leaves the outcome open. */
import { advise, ANY_ANSWER, expect, type Answer, type Answers, type Citable } from 'infocheck';

/** What is thrown to end a check. Only a verdict has a status and citations. */
export type Ending = Error & Partial<Citable> & { status?: string };

/** The answer must be one of the two, and the second is a warning. */
export const preferably = (right: unknown, tolerated: unknown) => (answer: Answer) => {
  expect(answer).to.be.oneOf([right, tolerated]);
  return advise(() => expect(answer).to.equal(right));
};

/** For an object of which the specification leaves all these answers open. */
export const leftToDriver = (answers: Answers): Answers =>
  Object.fromEntries(Object.keys(answers).map((query) => [query, ANY_ANSWER]));
