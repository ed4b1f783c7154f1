/** An entry point that minds the size of a NULL buffer does so for most queries. That is one fault, and one result. */
import { check, expect, unsupported } from 'infocheck';
import type { AnswerCall, Handle, Query } from 'infocheck';

const WITNESSES = 2;

/** An object, and queries that it answers. */
type Asked = [handle: Handle, queries: readonly Query[]];

/** Tells whether the entry point has that fault. */
export type MindsSize = () => Promise<boolean>;

export function checkSizeWithoutBuffer(
  entryPoint: string,
  asked: () => Asked | Promise<Asked>,
  when?: string,
): MindsSize {
  let calls: Promise<AnswerCall[]> | undefined;
  const askWitnesses = async (): Promise<AnswerCall[]> => {
    const [handle, queries] = await asked();
    // Reference counts, which are volatile, often take a path of their own.
    const witnesses = queries
      .toSorted((a, b) => Number(a.volatile ?? 0) - Number(b.volatile ?? 0))
      .slice(0, WITNESSES);
    const endings = await Promise.allSettled(
      witnesses.map(async ({ name }) => (await handle.ask(name, 'protocol')).call('size-only-small')),
    );
    const made = endings.flatMap((ending) => (ending.status === 'fulfilled' ? ending.value : []));
    return made.length === WITNESSES ? made : unsupported(`needs answers to ${WITNESSES} queries`);
  };
  const generalRefusal = async (): Promise<AnswerCall | undefined> => {
    const made = await (calls ??= askWitnesses());
    return made.every(({ status }) => status !== 0) ? made[0] : undefined;
  };

  check(
    'protocol/size-without-buffer',
    {
      rule: 'The size argument is ignored when the buffer is NULL. A fault in only some queries is shown under their names.',
      spec: entryPoint,
      when,
      covers: ['CALL-09'],
    },
    async () => {
      const refusal = await generalRefusal();
      if (refusal) expect(refusal.statusFact, 'as with other queries').to.equal('CL_SUCCESS');
    },
  );
  return () => generalRefusal().then(Boolean, () => false);
}
