/** Tries memory objects that may be large. Each is released in the batch that makes it, so no two are alive at once. */
import { expect, expectStatus } from 'infocheck';
import type { Call, CallResult, Fact, OpenclDevice, QueryName } from 'infocheck';

/** Makes a memory object and releases it at once, or after these calls. */
export async function tryOut(device: OpenclDevice, creation: Call, ...uses: Call[]): Promise<CallResult> {
  const release = device.call('clReleaseMemObject', [creation], { after: uses });
  const [result] = await Promise.all([creation.result(), release.result().catch(() => undefined)]);
  if (result.succeeded) await release.result();
  return result;
}

/** The object can be made, reports its `sizes`, and takes the command `use`. */
export async function expectUsable(
  device: OpenclDevice,
  creation: Call,
  claim: Fact<unknown>,
  sizes: Partial<Record<QueryName, number | bigint>>,
  use?: Call,
): Promise<void> {
  // The queries are not awaited yet, so that they join the batch before the release.
  const answers = Promise.allSettled(Object.keys(sizes).map((query) => creation.ask(query)));
  await expectStatus(tryOut(device, creation, ...(use ? [use] : [])), 'CL_SUCCESS', claim);
  if (use) await expectStatus(use, 'CL_SUCCESS', claim);
  for (const [index, ending] of (await answers).entries()) {
    if (ending.status === 'rejected') throw ending.reason;
    // A query that fails is its own check's failure.
    if (ending.value.succeeded) expect(ending.value).to.equal(Object.values(sizes)[index]);
  }
}
