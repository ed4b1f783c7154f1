/** The errors that every clGet*Info function must give. */
import { check, type Rule } from '../../../core/suite/checks.ts';
import type { Fact } from '../../../core/suite/fact.ts';
import { changing, forEvery, onObject, reworded } from '../../../core/suite/cases.ts';
import { blocked, end, type Verdict } from '../../../core/suite/verdict.ts';
import { failsTheRun } from '../../../report/model.ts';
import { constantValue } from '../../catalogue/c-types.ts';
import type { Query } from '../../catalogue/model.ts';
import { queriesOf, queryNamed } from '../../catalogue/queries.ts';
import { signatureOf } from '../../functions.ts';
import type { Answer } from '../answer.ts';
import { checkedStatus } from '../evidence.ts';
import type { Handle } from '../handle.ts';
import type { OpenclRoot } from '../roots.ts';
import { expectStatus } from '../status.ts';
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
const callsOf = (answer: Answer): { name: string; status: Fact<string> }[] =>
  Object.keys(answer.evidence.calls ?? {}).map((name) => ({ name, status: answer.call(name).statusFact }));

const NULL_BEHIND_LOADER =
  '. An ICD loader gives that answer itself, so the driver is also asked through its dispatch table; ' +
  'another answer there is only a warning';

/** No application gets past the loader with a NULL handle, so the driver's own fault is a warning at most. */
async function judgeDriverItself(
  root: OpenclRoot,
  status: string,
  judge: () => Promise<void>,
): Promise<never> {
  const byLoader = `the loader answered, with ${status}`;
  // Each death costs two new processes, so a driver that dies of one NULL handle is given no other.
  const first = root.pastLoader().askedAs(null).ask('CL_CONTEXT_DEVICES');
  const isFatal = await first.then(
    () => false,
    ({ status }: Verdict) => ['CRASH', 'TIMEOUT'].includes(status),
  );
  if (isFatal && status !== 'CL_INVALID_CONTEXT')
    blocked(
      `${byLoader}; the driver was not asked, since a NULL context ends its process`,
      'opencl/context/error/null-handle',
    );
  const pastLoader = reworded((message) => `${byLoader}; past the loader, ${message}`);
  await changing(judge, (ending) => ({
    ...pastLoader(ending),
    ...(failsTheRun(ending.status) && { status: 'WARN' }),
  }));
  end({ status: 'PASS', message: `${byLoader}, and so did the driver through its dispatch table` });
}

/** `valid` gives an object to ask. */
export function checkErrors(
  root: OpenclRoot,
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
    changing(
      async () => expectStatus(callsOf(await ask(value)).at(call)!, 'CL_INVALID_VALUE', reason),
      onObject((await valid()).description),
    );
  // A driver that dies of one unknown name dies of all, and so many deaths in a row would end the run.
  const survivesOne = (): Promise<unknown> =>
    ask(0).catch((error: Verdict) => {
      if (['CRASH', 'TIMEOUT'].includes(error.status))
        blocked('an unknown name ends the driver', `opencl/${object}/error/unknown-name`);
      throw error;
    });

  const refusesUnassigned = (size?: number): Promise<void> =>
    forEvery(
      UNASSIGNED,
      (value) => refuses(value, 'no query has this number', size),
      (value) => `0x${value.toString(16)}`,
    );

  check(
    'error/unknown-name',
    ruled('gives CL_INVALID_VALUE for a name that is not assigned', 'CALL-20'),
    () => refusesUnassigned(),
  );
  // Apart, so that a driver which looks at the name only when it has a buffer hides no other fault.
  const withoutBuffer = ruled('refuses an unassigned name also when only the size is asked for', 'CALL-20');
  check('error/unknown-name-without-buffer', withoutBuffer, async () => {
    await survivesOne();
    return refusesUnassigned(0);
  });
  const foreign =
    "gives CL_INVALID_VALUE for another function's query, or a property that only creation takes";
  check('error/foreign-name', ruled(foreign, 'CALL-21'), async () => {
    await survivesOne();
    const queries = FOREIGN.map((name) => queryNamed(`CL_${name}`)).filter(
      (query) => query.object !== object,
    );
    const properties = creationOnly.map((name) => ({ name, value: Number(constantValue(name)) }));
    return forEvery([...queries, ...properties], ({ name, value }) =>
      refuses(value, `${name} is not its query`),
    );
  });
  if (!nullHandle) return;
  const [status, ...covers] = nullHandle;
  checkedStatus(status);
  const refusesNull = async (handle: Handle): Promise<void> =>
    forEvery(callsOf(await handle.askedAs(null).ask(first.name)), (call) => expectStatus(call, status));
  const isCore = signatureOf(entryPoint, prototype).origin === 'core';
  const rule = `gives ${status} for a NULL handle${isCore ? NULL_BEHIND_LOADER : ''}`;
  check('error/null-handle', ruled(rule, ...covers), async () => {
    const { handle } = await valid();
    await refusesNull(handle);
    if (isCore && root.isBehindLoader)
      await judgeDriverItself(root, status, () => refusesNull(handle.pastLoader()));
  });
}
