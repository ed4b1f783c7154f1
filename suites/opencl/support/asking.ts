/** Asking a platform or device in less usual ways: from several threads, and for what it does not have. */
import { check, expect, fail, forEvery, queriesOf, unsupported } from 'infocheck';
import type { Answer, OpenclRoot, QueryName } from 'infocheck';

/** A query's calls in every shape. If one of them did not return, that is its protocol check's finding. */
export function askedEveryWay(root: OpenclRoot, name: QueryName): Promise<Answer<unknown>> {
  root.reported(name);
  return root.ask(name, 'protocol').catch(() => unsupported(`needs the calls of protocol/${name}`));
}

export function checkConcurrency(root: OpenclRoot, names: QueryName[]): void {
  for (const name of names) {
    const rule = `Threads that ask for ${name} at the same time all get the answer that one thread gets.`;
    const when = 'platform-opencl-1.1+';
    check(
      `concurrent/${name}`,
      { rule, spec: 'shared-opencl-objects', when, covers: ['CALL-25'] },
      async () => {
        const alone = (await askedEveryWay(root, name)).call('no-size-pointer');
        if (alone.status !== 0 || alone.bytes !== undefined) unsupported('the call is faulty in one thread');
        const answer = await root.ask(name, 'concurrently');
        const threads = Object.keys(answer.evidence.calls ?? {}).filter((call) => call.startsWith('thread-'));
        await forEvery(
          threads.map((thread) => answer.call(thread)),
          (call) => {
            expect(call.statusFact, 'among other threads').to.equal('CL_SUCCESS');
            if (call.bytes === undefined) return;
            fail(`${call.description} gave other bytes among other threads than alone`, call.cite('bytes'));
          },
        );
      },
    );
  }
}

export function checkInapplicableQueries(root: OpenclRoot, object: 'platform' | 'device'): void {
  const rule =
    'A query of a later version, or of an unlisted extension, is answered or gives CL_INVALID_VALUE.';
  const spec = queriesOf(object)[0]?.entryPoint;
  check('error/inapplicable-name', { rule, spec, when: '!custom && !imported', covers: ['CALL-20'] }, () => {
    // A vendor's value may mean something else to another vendor's driver.
    const standard = queriesOf(object).filter(
      ({ when, unaskable }) => !unaskable && /opencl-|cl_khr_/.test(when),
    );
    return forEvery(
      standard.filter(({ when }) => root.has(when) === false),
      async ({ name }) =>
        expect((await root.ask(name)).status).to.be.oneOf(['CL_SUCCESS', 'CL_INVALID_VALUE']),
    );
  });
}
