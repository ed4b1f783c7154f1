/** The errors that every clGet*Info function must give. */
import {
  check,
  expect,
  forEvery,
  queriesOf,
  queryNamed,
  unsupported,
  type Answer,
  type AnswerCall,
  type Handle,
  type OwnQuery,
  type Query,
} from 'infocheck';

export interface ErrorChecks {
  /** The catalogue's name of the object, such as `context`. */
  object: string;
  /** A valid object to ask. */
  handle(): Handle | Promise<Handle>;
  when?: string;
  /** The error for a NULL handle, and the requirement that says so. */
  nullHandle?: [status: string, covers?: string];
  /** Values of names that can be given when the object is made, and are no queries. */
  creationOnly?: number[];
}

const UNASSIGNED = [0, 0xffffffff];
const FOREIGN = [
  'CL_PLATFORM_NAME',
  'CL_DEVICE_NAME',
  'CL_CONTEXT_DEVICES',
  'CL_QUEUE_CONTEXT',
  'CL_PROGRAM_SOURCE',
];

/** The specification has no anchor for a vendor's function, so its extension's page stands in. */
export const entryPointSpec = ({ entryPoint, link }: Query): string =>
  /(Info|KHR|EXT)$/.test(entryPoint) ? entryPoint : link;

/** A query that fails is asked with a buffer and without. */
function callsOf(answer: Answer<unknown>): AnswerCall[] {
  return Object.keys(answer.evidence.calls ?? {}).map((name) => answer.call(name));
}

export function checkErrors({ object, handle, when, nullHandle, creationOnly = [] }: ErrorChecks): void {
  const [first] = queriesOf(object) as [Query];
  const entryPoint = first.entryPoint as OwnQuery['entryPoint'];
  const common = { spec: entryPointSpec(first), when };
  const ask = async (value: number): Promise<Answer<unknown>> =>
    (await handle()).ask({ value, type: 'unspecified', entryPoint });
  const refusesAll = (values: number[], hasBuffer = true): Promise<void> =>
    forEvery(values, async (value) => {
      const calls = callsOf(await ask(value));
      expect((calls.at(hasBuffer ? -1 : 0) as AnswerCall).statusFact).to.equal('CL_INVALID_VALUE');
    });
  // A driver that dies of one unknown name dies of all, and so many deaths in a row would end the run.
  const survivesOne = (): Promise<unknown> =>
    ask(0).catch((error: { status?: string }) => {
      if (error.status === 'CRASH' || error.status === 'TIMEOUT')
        unsupported('an unknown name ends the driver');
      throw error;
    });

  check(
    'error/unknown-name',
    {
      ...common,
      rule: `${entryPoint} gives CL_INVALID_VALUE for a name that is not assigned.`,
      covers: ['CALL-20'],
    },
    () => refusesAll(UNASSIGNED),
  );
  // Apart, so that a driver which looks at the name only when it has a buffer hides no other fault.
  check(
    'error/unknown-name-without-buffer',
    {
      ...common,
      rule: `${entryPoint} refuses an unassigned name also when only the size is asked for.`,
      covers: ['CALL-20'],
    },
    () => survivesOne().then(() => refusesAll(UNASSIGNED, false)),
  );
  check(
    'error/foreign-name',
    {
      ...common,
      rule: `${entryPoint} gives CL_INVALID_VALUE for another function's query, or a property that only creation takes.`,
      covers: ['CALL-21'],
    },
    async () => {
      await survivesOne();
      const foreign = FOREIGN.map(queryNamed).filter((query) => query.object !== object);
      return refusesAll([...foreign.map(({ value }) => value), ...creationOnly]);
    },
  );
  if (!nullHandle) return;
  const [status, covers] = nullHandle;
  check(
    'error/null-handle',
    { ...common, rule: `${entryPoint} gives ${status} for a NULL handle.`, covers: covers ? [covers] : [] },
    async () => {
      const answer = await (await handle()).askedAs(null).ask(first.name);
      for (const call of callsOf(answer)) expect(call.statusFact).to.equal(status);
    },
  );
}
