/** The errors that every clGet*Info function must give. */
import { check, type Rule } from '../../../core/suite/cases.ts';
import type { Fact } from '../../../core/suite/fact.ts';
import { forEvery, unsupported, type Verdict } from '../../../core/suite/verdict.ts';
import { constantValue } from '../../catalogue/c-types.ts';
import type { Query } from '../../catalogue/model.ts';
import { queriesOf, queryNamed } from '../../catalogue/queries.ts';
import type { Answer } from '../answer.ts';
import type { Handle } from '../handle.ts';
import { expectStatus } from '../status.ts';
import { about } from '../wording.ts';
import { entryPointSpec } from './protocol.ts';

export interface ErrorChecks {
  /** The catalogue's name of the object, such as `context`. */
  object: string;
  when?: string;
  /** The error for a NULL handle, and the requirement that says so. */
  nullHandle?: [status: string, ...covers: string[]];
  /** Properties that can be given when the object is made, and are no queries. */
  creationOnly?: string[];
}

const UNASSIGNED = [0, 0xffffffff];
const FOREIGN = ['PLATFORM_NAME', 'DEVICE_NAME', 'CONTEXT_DEVICES', 'QUEUE_CONTEXT', 'PROGRAM_SOURCE'];

/** A query that fails is asked without a buffer, and then with one. */
const callsOf = (answer: Answer): { status: Fact<string> }[] =>
  Object.keys(answer.evidence.calls ?? {}).map((name) => ({ status: answer.call(name).statusFact }));

/** `valid` gives an object to ask. */
export function checkErrors(
  { object, when, nullHandle, creationOnly = [] }: ErrorChecks,
  valid: () => Promise<{ handle: Handle; description?: string }>,
): void {
  const [first] = queriesOf(object) as [Query];
  const { entryPoint, prototype } = first;
  const ruled = (rule: string, ...covers: string[]): Rule => ({
    rule: `${entryPoint} ${rule}.`,
    spec: entryPointSpec(first),
    when,
    covers,
  });
  const ask = async (value: number): Promise<Answer> =>
    (await valid()).handle.ask({ value, type: 'unspecified', entryPoint, prototype });
  const refuses = async (value: number, reason: string, call = -1): Promise<void> =>
    about((await valid()).description, async () =>
      expectStatus(callsOf(await ask(value)).at(call) as Answer, 'CL_INVALID_VALUE', reason),
    );
  // A driver that dies of one unknown name dies of all, and so many deaths in a row would end the run.
  const survivesOne = (): Promise<unknown> =>
    ask(0).catch((error: Verdict) => {
      if (['CRASH', 'TIMEOUT'].includes(error.status)) unsupported('an unknown name ends the driver');
      throw error;
    });

  check(
    'error/unknown-name',
    ruled('gives CL_INVALID_VALUE for a name that is not assigned', 'CALL-20'),
    () => forEvery(UNASSIGNED, (value) => refuses(value, 'no query has this number')),
  );
  // Apart, so that a driver which looks at the name only when it has a buffer hides no other fault.
  const withoutBuffer = ruled('refuses an unassigned name also when only the size is asked for', 'CALL-20');
  check('error/unknown-name-without-buffer', withoutBuffer, async () => {
    await survivesOne();
    await forEvery(UNASSIGNED, (value) => refuses(value, 'no query has this number', 0));
  });
  const foreign =
    "gives CL_INVALID_VALUE for another function's query, or a property that only creation takes";
  check('error/foreign-name', ruled(foreign, 'CALL-21'), async () => {
    await survivesOne();
    const queries = FOREIGN.map((name) => queryNamed(`CL_${name}`)).filter(
      (query) => query.object !== object,
    );
    const properties = creationOnly.map((name) => ({ name, value: Number(constantValue(name)) }));
    await forEvery([...queries, ...properties], ({ name, value }) =>
      refuses(value, `${name} is not its query`),
    );
  });
  if (!nullHandle) return;
  const [status, ...covers] = nullHandle;
  check('error/null-handle', ruled(`gives ${status} for a NULL handle`, ...covers), async () => {
    const answer = await (await valid()).handle.askedAs(null).ask(first.name);
    await forEvery(callsOf(answer), (call) => expectStatus(call, status));
  });
}
