/** An entry point that mishandles a NULL buffer does so for most queries. That is one fault, and one result. */
import { check, expect, unsupported } from 'infocheck';
import type { AnswerCall, CallName, Handle, Query } from 'infocheck';

const WITNESSES = 2;

/** Calls that one fault spoils together. The first stands for its group. */
const GROUPS: [CallName, ...CallName[]][] = [['size-only-small', 'size-only-large'], ['no-outputs']];

/** An object, and queries that it answers. */
type Asked = [handle: Handle, queries: readonly Query[]];

/** The calls that the entry point refuses whatever the query, which a query's own check leaves out. */
export type RefusedCalls = () => Promise<CallName[]>;

export function checkSizeWithoutBuffer(
  spec: string,
  asked: () => Asked | Promise<Asked>,
  when?: string,
): RefusedCalls {
  const askWitnesses = async (): Promise<{ group: CallName[]; refusal: AnswerCall }[]> => {
    const [handle, queries] = await asked();
    // Reference counts, which are volatile, often take a path of their own.
    const witnesses = queries
      .toSorted((a, b) => Number(a.volatile ?? 0) - Number(b.volatile ?? 0))
      .slice(0, WITNESSES);
    const endings = await Promise.allSettled(
      witnesses.map(async ({ name }) => {
        const answer = await handle.ask(name, 'protocol');
        return GROUPS.map(([first]) => answer.call(first));
      }),
    );
    const made = endings.flatMap((ending) => (ending.status === 'fulfilled' ? [ending.value] : []));
    if (made.length < WITNESSES) unsupported(`needs answers to ${WITNESSES} queries`);
    return GROUPS.flatMap((group, index) => {
      const calls = made.map((ofWitness) => ofWitness[index] as AnswerCall);
      return calls.every(({ status }) => status !== 0) ? { group, refusal: calls[0] as AnswerCall } : [];
    });
  };
  let found: ReturnType<typeof askWitnesses> | undefined;
  const faults = (): ReturnType<typeof askWitnesses> => (found ??= askWitnesses());

  check(
    'protocol/size-without-buffer',
    {
      rule:
        'When the buffer is NULL, the size argument is ignored and the size pointer may be NULL too. ' +
        'A fault in only some queries is shown under their names.',
      spec,
      when,
      covers: ['CALL-09', 'CALL-11'],
    },
    async () => {
      for (const { refusal } of await faults())
        expect(refusal.statusFact, 'as with other queries').to.equal('CL_SUCCESS');
    },
  );
  return async () => (await faults().catch(() => [])).flatMap(({ group }) => group);
}
