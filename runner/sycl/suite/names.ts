/** The calls and OpenCL queries that a SYCL test can name. */
import { queriesOf } from '../../opencl/catalogue/queries.ts';
import { allCalls, getterOf } from '../cpp/questions.ts';

/** What the probe can ask a class besides descriptors, such as `get_backend()` or `opencl(QUERY)`. */
export function callsOf(owner: string): string[] {
  return allCalls().flatMap((call) => (call.owner === owner && !call.descriptor ? call.question : []));
}

/** The OpenCL queries that can be asked of what stands behind a class or a namespace of descriptors. */
export function openclQueriesOf(object: string): string[] {
  if (object === 'platform' || object === 'device') return queriesOf(object).map(({ name }) => name);
  return callsOf(getterOf(object).owner).flatMap((call) => /^opencl\((\w+)\)$/.exec(call)?.[1] ?? []);
}
