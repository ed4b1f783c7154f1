/** Gives a result the calls and answers that it rests on, for reports that people read. */
import { withOthers } from '../report/citation.ts';
import type { InWords } from '../core/backend.ts';
import { START_UP_KEY } from '../report/model.ts';
import { show } from '../core/suite/show.ts';
import { allDescriptors, fullName } from './catalogue/descriptors.ts';
import { describeMaking } from './cpp/objects.ts';
import { describeCall } from './cpp/questions.ts';
import { errorName, MAKE, OPENCL, splitKey, typeAskedBy, type Outcome } from './evidence.ts';

function callAt(key: string): string {
  const [object, question] = splitKey(key);
  if (object === OPENCL) return `the OpenCL driver's ${question}`;
  if (question === MAKE) return describeMaking(object);
  const typed = typeAskedBy(question);
  const descriptor = allDescriptors().find((one) => fullName(one) === (typed ?? question));
  if (!descriptor) return `${object}.${question}`;
  return typed ? `the type of ${descriptor.cpp}` : describeCall(object, descriptor);
}

function answerIn(outcome: Outcome & { volatile?: boolean } = {}): string {
  if (outcome.value === undefined)
    return outcome.message ? `${errorName(outcome)}: ${outcome.message}` : errorName(outcome);
  return outcome.volatile ? 'a value that differs from run to run' : show(outcome.value);
}

export const inWords: InWords = ({ message, citations = [] }, { evidence }) => {
  const steps = citations.flatMap(withOthers).map(({ step }) => step);
  // The first citation shows the fault, so it reads best at the end.
  const keys = [...new Set(steps)]
    .filter((key) => key !== START_UP_KEY && Object.hasOwn(evidence, key))
    .reverse();
  const calls = keys.map((key) => ({ call: callAt(key), answer: answerIn(evidence[key] as Outcome) }));
  return { message, ...(calls.length > 0 && { calls }) };
};
