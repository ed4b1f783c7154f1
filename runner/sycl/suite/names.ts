/** The OpenCL queries that a SYCL test can name. */
import { queriesOf } from '../../opencl/catalogue/queries.ts';
import { allFunctions, getterOf, ownerOf } from '../cpp/questions.ts';

/** The OpenCL queries that can be asked of what stands behind a class or a namespace of descriptors. */
export function openclQueriesOf(object: string): string[] {
  if (object === 'platform' || object === 'device') return queriesOf(object).map(({ name }) => name);
  const own = allFunctions().filter((one) => ownerOf(one) === getterOf(object).owner);
  return own.flatMap(({ key }) => /^opencl\((\w+)\)$/.exec(key)?.[1] ?? []);
}
