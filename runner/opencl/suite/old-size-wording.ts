/** Up to OpenCL 2.1, nine functions report the size "copied to param_value", which can be read as 0 for no buffer. */
import type { Answer } from './answer.ts';

const REPORTS_WHAT_IT_COPIED = /^clGet(Sampler|Program|Kernel|Event)\w*Info(KHR)?$/;

/** Whether that is why an answer has size 0. `inEveryShape` asks the query again, to tell that from an empty list. */
export async function withholdsSize(answer: Answer, inEveryShape: () => Promise<Answer>): Promise<boolean> {
  const { call, ask } = answer.evidence;
  if (!REPORTS_WHAT_IT_COPIED.test(call)) return false;
  const roomy = (ask === 'protocol' ? answer : await inEveryShape()).evidence.calls?.['much-larger'];
  return roomy !== undefined && roomy.size !== 0;
}
