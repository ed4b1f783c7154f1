/** The size protocol that every clGet*Info function shares. */
import { CALL_SHAPES, expect, fail, SHORT_CALLS, warn } from 'infocheck';
import type { Answer, CallName, OpenclRoot, Query, Rule } from 'infocheck';
import { inBytes } from './wording.ts';

const CL_INVALID_VALUE = -30;
const REQUIREMENTS = ['CALL-08', 'CALL-09', 'CALL-10', 'CALL-11', 'CALL-12', 'CALL-13', 'CALL-14', 'CALL-15'];

export function protocolRule(query: Query, when = query.when): Rule {
  return {
    rule:
      `${query.entryPoint} reports one size for ${query.name} whatever its other arguments, fills any buffer of that ` +
      'size or more alike, refuses a smaller one with CL_INVALID_VALUE, and never writes past the buffer.',
    spec: query.link,
    when,
    covers: REQUIREMENTS,
  };
}

interface Judging {
  answer: Answer;
  dataSize: number;
  /** Whether two calls must give the same bytes. */
  isRepeatable: boolean;
}

/** Whether a buffer of size 0 is too small for an empty answer is disputed. */
function refusesEmptyBuffer(name: CallName, { answer, dataSize }: Judging): boolean {
  const { hasBuffer, sizeArgument } = CALL_SHAPES[name];
  const isRefused = answer.evidence.calls?.[name]?.status === CL_INVALID_VALUE;
  return isRefused && dataSize === 0 && hasBuffer && sizeArgument(dataSize) === 0;
}

function judgeCall(name: CallName, judging: Judging): void {
  const { answer, dataSize, isRepeatable } = judging;
  const { status, size, bytes, overrun } = answer.evidence.calls?.[name] ?? {};
  if (overrun) {
    const call = answer.call(name);
    fail(
      `${call.description} wrote ${inBytes(overrun)} outside its buffer; it must write none`,
      call.cite('guard'),
    );
  }
  if (status === undefined || refusesEmptyBuffer(name, judging)) return;
  if (SHORT_CALLS.includes(name)) {
    if (status === CL_INVALID_VALUE) return;
    expect(answer.call(name).statusFact, `the answer needs ${inBytes(dataSize)}`).to.equal(
      'CL_INVALID_VALUE',
    );
  }
  if (status !== 0) expect(answer.call(name).statusFact).to.equal('CL_SUCCESS');
  if (CALL_SHAPES[name].hasSizePointer && size !== dataSize) {
    const call = answer.call(name);
    const fault = size === undefined ? 'left the size unwritten' : `reported ${inBytes(size)}`;
    fail(
      `${call.description} ${fault}; the answer has ${dataSize}`,
      call.cite('size', { oneOf: [dataSize] }),
    );
  }
  if (bytes !== undefined && name !== 'exact' && isRepeatable && !answer.evidence.unwritten && dataSize > 0) {
    const [call, exact] = [answer.call(name), answer.call('exact')];
    fail(
      `${call.description} gave other bytes than ${exact.description}; they must be the same`,
      call.cite('bytes'),
    );
  }
}

/** Takes an answer that was asked with `'protocol'`. `refusedCalls` is the finding of `checkSizeWithoutBuffer`. */
export function judgeProtocol(
  answer: Answer,
  query: Query,
  owner: OpenclRoot,
  refusedCalls: CallName[] = [],
): void {
  const isDefined = !query.definedWhen || owner.has(query.definedWhen) === true;
  const judging = { answer, dataSize: answer.reportedSize ?? 0, isRepeatable: isDefined && !query.volatile };
  for (const name of Object.keys(CALL_SHAPES) as CallName[]) {
    if (!refusedCalls.includes(name)) judgeCall(name, judging);
  }
  const { unwritten } = answer.evidence;
  if (unwritten && isDefined) {
    const call = answer.call('exact');
    fail(
      `${call.description} left bytes unwritten, at offsets ${unwritten.join(', ')}; it must write all that it reports`,
      call.cite('written'),
    );
  }
  if (refusesEmptyBuffer('exact', judging)) {
    const call = answer.call('exact');
    warn(`${call.description} refuses a buffer of size 0 for an empty answer`, call.statusFact);
  }
}
