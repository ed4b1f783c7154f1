/** The OpenCL platforms and devices that SYCL's are held against, asked by the OpenCL backend. */
import type { Subject } from '../core/subject.ts';
import { descriptorsOf } from './catalogue/descriptors.ts';
import { OPENCL_PLACE, type Outcome } from './evidence.ts';
import type { SyclSubject } from './subject.ts';

/** What the suites read besides the descriptors' own counterparts. */
const ALSO_KEPT = ['CL_DEVICE_IL_VERSION', 'CL_DEVICE_IMAGE_SUPPORT', 'CL_DEVICE_QUEUE_PROPERTIES'];

/** The platform or device behind its native handle, among the subjects of its one driver. */
export async function counterpartByHandle(
  subject: SyclSubject,
  subjects: Subject[],
): Promise<Subject | undefined> {
  const place = await subject.observe({ object: subject.record.kind, question: OPENCL_PLACE });
  const platform = subject.platform && (await counterpartByHandle(subject.platform, subjects));
  if (subject.platform && !platform) return undefined;
  return subjects.filter((one) => one.platform === platform)[Number(place.value)];
}

/** A GPU of the same model, which has the same hardware whatever the backend. */
export function counterpartByName({ record }: SyclSubject, subjects: Subject[]): Subject | undefined {
  return subjects.find((one) => one.record.type === record.type && one.record.name === record.name);
}

/** A query that it was not asked is recorded as absent, so that a replay can tell that from lost evidence. */
export async function openclAnswers(
  kind: string,
  counterpart: Subject | undefined,
): Promise<Record<string, Outcome>> {
  await counterpart?.takeInventory(new Set());
  const { values = {}, errors = {} } = counterpart?.record ?? {};
  const queries = [
    ...descriptorsOf(kind).flatMap(({ opencl }) => opencl?.query ?? []),
    ...(kind === 'device' ? ALSO_KEPT : []),
  ];
  const outcomeOf = (query: string): Outcome =>
    query in values
      ? { value: values[query] }
      : query in errors
        ? { thrown: errors[query] }
        : { absent: true };
  return Object.fromEntries(queries.map((query) => [query, outcomeOf(query)]));
}
