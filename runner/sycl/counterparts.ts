/** The OpenCL platforms and devices behind SYCL's, asked by the OpenCL backend. */
import { descriptorsOf } from './catalogue/descriptors.ts';
import type { Subject } from '../core/subject.ts';
import type { Outcome } from './evidence.ts';

/** What the suites read besides the descriptors' own counterparts. */
const ALSO_KEPT = ['CL_DEVICE_IL_VERSION', 'CL_DEVICE_IMAGE_SUPPORT', 'CL_DEVICE_QUEUE_PROPERTIES'];

/** Picks from one driver's subjects by the place that the probe gave for a native handle. */
export function counterpartAt(subjects: Subject[], place: Outcome, platform?: Subject): Subject | undefined {
  return subjects.filter((subject) => subject.platform === platform)[Number(place.value)];
}

export async function openclAnswers(counterpart: Subject | undefined): Promise<Record<string, Outcome>> {
  if (!counterpart) return {};
  await counterpart.takeInventory(new Set());
  const { kind, values, errors } = counterpart.record;
  const queries = [...descriptorsOf(kind).flatMap(({ opencl }) => opencl?.query ?? []), ...ALSO_KEPT];
  return Object.fromEntries(
    queries
      .filter((query) => query in values || query in errors)
      .map((query) => [query, query in values ? { value: values[query] } : { thrown: errors[query] }]),
  );
}
