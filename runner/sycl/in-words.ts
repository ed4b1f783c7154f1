/** Gives a result the calls and answers that it rests on, for reports that people read. */
import { withOthers } from '../report/citation.ts';
import type { InWords } from '../core/backend.ts';
import { START_UP_KEY } from '../report/model.ts';
import { show } from '../core/suite/show.ts';
import { describeMaking } from './cpp/objects.ts';
import { callOf, describe, functionTypedBy } from './cpp/questions.ts';
import { errorName, MAKE, OPENCL, splitKey, typeAskedBy, type Outcome, type Types } from './evidence.ts';

function callAt(key: string, evidence: object): string {
  const [object, question] = splitKey(key);
  if (object === OPENCL) return `the OpenCL driver's ${question}`;
  const call = callOf({ object, question, ...evidence });
  if (call) return describe(call);
  if (question === MAKE) return describeMaking(object);
  const typed = functionTypedBy(question);
  return typed ? `the type of ${typed.descriptor?.cpp ?? typed.key}` : `${object}.${question}`;
}

function typesInWords({ declared, returned: [returned], isNoexcept }: Types): string {
  if (declared) return `its return_type is ${declared[0]}, and the call returns ${returned}`;
  return `it returns ${returned}, and is ${isNoexcept ? '' : 'not '}noexcept`;
}

function answerIn(key: string, outcome: Outcome & { volatile?: boolean }): string {
  const { value, message, absent, volatile } = outcome;
  if (absent && message) return message;
  if (value === undefined) return message ? `${errorName(outcome)}: ${message}` : errorName(outcome);
  if (typeAskedBy(splitKey(key)[1])) return typesInWords(value as unknown as Types);
  return volatile ? 'a value that differs from run to run' : show(value);
}

export const inWords: InWords = ({ message, citations = [] }, { evidence }) => {
  const steps = citations.flatMap(withOthers).map(({ step }) => step);
  // The first citation shows the fault, so it reads best at the end.
  const keys = [...new Set(steps)]
    .filter((key) => key !== START_UP_KEY && Object.hasOwn(evidence, key))
    .reverse();
  const calls = keys.map((key) => ({
    call: callAt(key, evidence[key] as Outcome),
    answer: answerIn(key, evidence[key] as Outcome),
  }));
  return { message, ...(calls.length > 0 && { calls }) };
};
