/** The size protocol that every clGet*Info function shares. */
import { check, type Rule } from '../../../core/suite/checks.ts';
import type { Fact } from '../../../core/suite/fact.ts';
import { forEvery } from '../../../core/suite/cases.ts';
import { inBytes } from '../../../core/suite/show.ts';
import { fail, ignoreVerdict, untested, warn } from '../../../core/suite/verdict.ts';
import { allOf } from '../../../report/wording/conditions.ts';
import type { Query } from '../../catalogue/model.ts';
import { CALL_SHAPES, SHORT_CALLS, type CallName } from '../../query-calls.ts';
import type { Answer, AnswerCall } from '../answer.ts';
import type { Handle } from '../handle.ts';
import type { OpenclRoot } from '../roots.ts';
import { expectStatus } from '../status.ts';

const CL_INVALID_VALUE = -30;
const REQUIREMENTS = ['CALL-08', 'CALL-09', 'CALL-10', 'CALL-11', 'CALL-12', 'CALL-13', 'CALL-14', 'CALL-15'];

/** Shapes of call without a buffer that one fault spoils together. The first stands for its group. */
const BUFFERLESS: [CallName, ...CallName[]][] = [['size-only-small', 'size-only-large'], ['no-outputs']];

export const protocolRule = (query: Query, when?: string): Rule => ({
  rule:
    `${query.entryPoint} reports one size for ${query.name} whatever its other arguments, fills any buffer of that ` +
    'size or more alike, refuses a smaller one with CL_INVALID_VALUE, and never writes past the buffer.',
  spec: query.link,
  when: allOf(query.when, when),
  covers: REQUIREMENTS,
});

/** The specification has no anchor for a vendor's function, so its extension's page stands in. */
export const entryPointSpec = ({ entryPoint, link }: Query): string =>
  /(Info|KHR|EXT)$/.test(entryPoint) ? entryPoint : link;

/** Gives what ends the check, if the call of this shape is faulty. */
function faultIn(answer: Answer, name: CallName, isRepeatable: boolean): (() => unknown) | undefined {
  const { status, size, bytes, overrun } = answer.evidence.calls?.[name] ?? {};
  const { hasBuffer, hasSizePointer, sizeArgument } = CALL_SHAPES[name];
  const dataSize = answer.reportedSize ?? 0;
  const failing =
    (fault: string, ...cited: Parameters<AnswerCall['cite']>) =>
    () =>
      fail(`${answer.call(name).description} ${fault}`, answer.call(name).cite(...cited));
  if (overrun) return failing(`wrote ${inBytes(overrun)} outside its buffer; it must write none`, 'guard');
  if (status === undefined) return undefined;
  // Whether a buffer of size 0 is too small for an empty answer is disputed.
  if (status === CL_INVALID_VALUE && dataSize === 0 && hasBuffer && sizeArgument(dataSize) === 0) {
    const { description, statusFact } = answer.call(name);
    const message = `${description} refuses a buffer of size 0 for an empty answer`;
    return name === 'exact' ? () => warn(message, statusFact) : undefined;
  }
  const gives =
    (expected: string, ...because: string[]) =>
    () =>
      expectStatus({ status: answer.call(name).statusFact }, expected, ...because);
  if (SHORT_CALLS.includes(name))
    return status === CL_INVALID_VALUE
      ? undefined
      : gives('CL_INVALID_VALUE', `the answer needs ${inBytes(dataSize)}`);
  if (status !== 0) return gives('CL_SUCCESS');
  if (hasSizePointer && size !== dataSize) {
    const fault = size === undefined ? 'left the size unwritten' : `reported ${inBytes(size)}`;
    return failing(`${fault}; the answer has ${dataSize}`, 'size', { oneOf: [dataSize] });
  }
  if (bytes === undefined || name === 'exact' || !isRepeatable || dataSize === 0) return undefined;
  return failing(`gave other bytes than ${answer.call('exact').description}; they must be the same`, 'bytes');
}

async function judgeCalls(answer: Answer, names: CallName[], query: Query, owner: OpenclRoot): Promise<void> {
  const { unwritten } = answer.evidence;
  const isDefined = !query.definedWhen || owner.has(query.definedWhen) === true;
  const isRepeatable = isDefined && !query.volatile && !unwritten && !answer.isMalformed;
  const leftUnwritten = (): never => {
    const call = answer.call('exact');
    const fault = `left bytes unwritten, at offsets ${unwritten?.join(', ')}; it must write all that it reports`;
    return fail(`${call.description} ${fault}`, call.cite('written'));
  };
  const faults = names.map((name): [string, (() => unknown)?] => [name, faultIn(answer, name, isRepeatable)]);
  if (unwritten && isDefined) faults.push(['exact', leftUnwritten]);
  return forEvery(faults, ([, fault]) => fault?.());
}

/** The laws of the two calls that every answer comes from. */
export const judgePlainCalls = (answer: Answer, query: Query, owner: OpenclRoot): Promise<void> =>
  judgeCalls(answer, ['size-only', 'exact'], query, owner);

/** Asks an object a query in every shape of call, and judges each. */
export type ProtocolJudge = (handle: Handle, query: Query) => Promise<void>;

/**
 * An entry point that mishandles a NULL buffer does so for most queries. That is one fault, so it gets one check,
 * and the judge that this gives leaves those calls out. `sample` gives an object, and queries that it answers.
 */
export function checkEntryPoint(
  owner: OpenclRoot,
  { spec, when }: Partial<Rule>,
  sample: () => Promise<[Handle, readonly Query[]]>,
): ProtocolJudge {
  const findRefusals = async (): Promise<{ group: CallName[]; status: Fact<string> }[]> => {
    const [handle, queries] = await sample();
    // Reference counts, which are volatile, often take a path of their own, and an empty text fits in one byte.
    const isAtypical = ({ volatile, type }: Query): number => Number(volatile === true || type === 'string');
    const two = queries.toSorted((a, b) => isAtypical(a) - isAtypical(b)).slice(0, 2);
    const asked = await Promise.all(two.map(({ name }) => handle.ask(name, 'protocol').catch(ignoreVerdict)));
    const answers = asked.filter((answer) => BUFFERLESS.every(([name]) => answer?.evidence.calls?.[name]));
    const [first, second] = answers;
    if (!first || !second) return untested('needs answers to 2 queries');
    return BUFFERLESS.filter(([name]) => first.call(name).status && second.call(name).status).map(
      (group) => ({ group, status: first.call(group[0]).statusFact }),
    );
  };
  let refusals: ReturnType<typeof findRefusals> | undefined;
  const findShapes = async (): Promise<CallName[]> => {
    const leftOut = ((await (refusals ??= findRefusals()).catch(ignoreVerdict)) ?? []).flatMap(
      ({ group }) => group,
    );
    return (Object.keys(CALL_SHAPES) as CallName[]).filter((name) => !leftOut.includes(name));
  };
  let shapes: Promise<CallName[]> | undefined;

  const rule =
    'When the buffer is NULL, the size argument is ignored and the size pointer may be NULL too. ' +
    'A fault in only some queries is shown under their names.';
  check('protocol/size-without-buffer', { rule, spec, when, covers: ['CALL-09', 'CALL-11'] }, async () => {
    const found = await (refusals ??= findRefusals());
    if (found.length > 0)
      return forEvery(
        found,
        (call) => expectStatus(call, 'CL_SUCCESS'),
        ({ group }) => group[0],
      );
  });

  return async (handle, query) => {
    const answer = await handle.ask(query.name, 'protocol');
    return judgeCalls(answer, await (shapes ??= findShapes()), query, owner);
  };
}
