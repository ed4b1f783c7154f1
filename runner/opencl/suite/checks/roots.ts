/** The checks of a platform's or device's own queries. */
import { forEvery, together } from '../../../core/suite/cases.ts';
import { check } from '../../../core/suite/checks.ts';
import { fieldsOf, refuseUnknownFields } from '../../../core/suite/names.ts';
import { show } from '../../../core/suite/show.ts';
import { blocked, fail, untested, warn } from '../../../core/suite/verdict.ts';
import type { Query } from '../../catalogue/model.ts';
import { queriesOf, valueCheckOf, type QueryName } from '../../catalogue/queries.ts';
import type { Answer } from '../answer.ts';
import type { Call } from '../handle.ts';
import { orBlocked } from '../evidence.ts';
import type { OpenclRoot } from '../roots.ts';
import { expectStatus } from '../status.ts';
import { checkErrors, type ErrorChecks } from './errors.ts';
import { checkEntryPoint, protocolRule } from './protocol.ts';
import { useDevice, USES, type Use } from './uses.ts';
import { judgeValue, valueRule } from './value.ts';

export interface RootChecks extends Pick<ErrorChecks, 'nullHandle'> {
  /** The requirements that its core queries succeed. */
  covers?: string[];
  /** Queries to ask from several threads at once. */
  concurrent?: QueryName[];
}

function checkConcurrency(root: OpenclRoot, name: QueryName): void {
  const rule = `Threads that ask for ${name} at the same time all get the answer that one thread gets.`;
  const where = { spec: 'shared-opencl-objects', when: 'platform-opencl-1.1+', covers: ['CALL-25'] };
  check(`concurrent/${name}`, { rule, ...where }, async () => {
    root.reported(name);
    const faulty = ['the call is faulty in one thread', `opencl/${root.symbol}/protocol/${name}`] as const;
    const alone = (await orBlocked(root.ask(name, 'protocol'), ...faulty)).call('no-size-pointer');
    if (alone.status !== 0 || alone.bytes !== undefined) blocked(...faulty);
    const answer = await root.ask(name, 'concurrently');
    const threads = Object.keys(answer.evidence.calls ?? {}).filter((call) => call.startsWith('thread-'));
    // Which thread meets a fault is a matter of chance, so they are one case.
    return forEvery(
      threads,
      async (thread) => {
        const { statusFact, bytes, description, cite } = answer.call(thread);
        await expectStatus({ status: statusFact }, 'CL_SUCCESS', 'among other threads');
        if (bytes !== undefined)
          fail(`${description} gave other bytes among other threads than alone`, cite('bytes'));
      },
      () => undefined,
    );
  });
}

/** Nothing says that an answer stays the same, but applications ask once and keep it. */
function judgeSteadiness(query: Query, first: Answer, later: Answer, when: string): void {
  if (query.volatile || !later.succeeded || !first.reportedSize || first.bytes.equals(later.bytes)) return;
  warn(`${first.description} was ${show(first.value)}, and ${when} ${show(later.value)}`, later, first);
}

/** Checks the value and the protocol of every query of a platform or device, and the errors of their function. */
export function checkRoot(root: OpenclRoot, checks: RootChecks = {}): void {
  refuseUnknownFields(
    'setting of checkRoot()',
    checks,
    fieldsOf<RootChecks>({ covers: 0, nullHandle: 0, concurrent: 0 }),
  );
  const { covers, nullHandle, concurrent = [] } = checks;
  const object = root.symbol;
  const queries = queriesOf(object);
  const spec = queries[0]?.entryPoint;
  const judgeProtocol = checkEntryPoint(root, { spec }, async () => [root, queries]);
  const answerTo = ({ name, unaskable }: Query): Answer =>
    unaskable ? untested(unaskable) : root.answer(name);
  const used: Partial<Record<Use, Promise<Call>>> = {};
  for (const query of queries) {
    check(`value/${query.name}`, valueRule(query, { covers }), () =>
      judgeValue(answerTo(query), query, root),
    );
    check(`protocol/${query.name}`, { ...protocolRule(query), advisory: query.advisory }, async () => {
      const first = answerTo(query);
      if (!first.succeeded) blocked('the query itself fails', valueCheckOf(query));
      const judgeAfter = async (use: Use): Promise<void> => {
        const later = await root.after(await (used[use] ??= useDevice(root, use))).ask(query.name);
        await expectStatus(later, 'CL_SUCCESS', `it answered before objects were ${use}`);
        judgeSteadiness(query, first, later, `after objects were ${use} it was`);
      };
      const again = await root.ask(query.name, 'protocol');
      return together([
        () => judgeProtocol(root, query),
        () => judgeSteadiness(query, first, again, 'later'),
        () => forEvery(USES, judgeAfter, (use) => `objects-${use}`),
      ]);
    });
  }
  for (const name of concurrent) checkConcurrency(root, name);
  checkErrors(root, { object, nullHandle }, async () => ({ handle: root }));

  const rule =
    'A query of a later version, or of an unlisted extension, is answered or gives CL_INVALID_VALUE.';
  check('error/inapplicable-name', { rule, spec, when: '!custom && !imported', covers: ['CALL-20'] }, () => {
    // A vendor's value may mean something else to another vendor's driver.
    const standard = queries.filter(({ when, unaskable }) => !unaskable && /opencl-|cl_khr_/.test(when));
    const inapplicable = standard.filter(({ when }) => root.has(when) === false);
    return forEvery(inapplicable, ({ name }) =>
      expectStatus(root.ask(name), ['CL_SUCCESS', 'CL_INVALID_VALUE']),
    );
  });
}
