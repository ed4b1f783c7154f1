/** The names that a SYCL test can write. A wrong one is the test's mistake, and never the implementation's. */
import { queriesOf } from '../../opencl/catalogue/queries.ts';
import { suggestion } from '../../suggest.ts';
import { allCalls, getterOf } from '../cpp/questions.ts';

/** `what` is such as `a descriptor of a queue`. */
export function checkName(name: string, known: string[], what: string): void {
  if (known.includes(name)) return;
  // One of the two may lack its qualifier, as `device` does for `queue::device`.
  const unqualified = (text: string): string => String(text).replace(/.*::/, '');
  const same = known.find((one) => unqualified(one) === unqualified(name));
  const hint = same ? `; did you mean ${same}?` : suggestion(String(name), known);
  throw new TypeError(`${name} is not ${what}${hint}`);
}

/** What the probe can ask a class besides descriptors, such as `get_backend()` or `opencl(QUERY)`. */
export function callsOf(owner: string): string[] {
  return allCalls().flatMap((call) => (call.owner === owner && !call.descriptor ? call.question : []));
}

/** The OpenCL queries that can be asked of what stands behind a class or a namespace of descriptors. */
export function openclQueriesOf(object: string): string[] {
  if (object === 'platform' || object === 'device') return queriesOf(object).map(({ name }) => name);
  return callsOf(getterOf(object).owner).flatMap((call) => /^opencl\((\w+)\)$/.exec(call)?.[1] ?? []);
}
