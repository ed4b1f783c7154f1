/** Tries what a device claims about memory objects, within what is safe on a shared machine. */
import { expect, param, unsupported, warn } from 'infocheck';
import type { Call, CallResult, Citable, OpenclDevice } from 'infocheck';

export const LARGEST_OBJECT = 256 * 1024 * 1024;

export const isFullSize = (): boolean => param('full-size') === 'true';

export const mayCreate = (size: number): boolean => size <= LARGEST_OBJECT || isFullSize();

export function needsFullSize(): never {
  return unsupported('it takes an object over 256 MiB, which needs --param full-size=true');
}

/** Makes a memory object and releases it at once. */
export async function tryOut(device: OpenclDevice, creation: Call): Promise<CallResult> {
  const release = device.call('clReleaseMemObject', [creation]);
  // Both are asked together, so that no two large objects are alive at one time.
  await Promise.allSettled([creation.result(), release.result()]);
  const result = await creation.result();
  if (result.succeeded) await release.result();
  return result;
}

function excuseLackOfResources({ status, description }: CallResult): void {
  if (status.options.isInconclusive) warn(`${description} lacked resources: ${status.value}`, status);
}

/** `claims` are the answers that promise success. */
export function expectAccepted(result: CallResult, reason: string, ...claims: Citable[]): void {
  excuseLackOfResources(result);
  expect(result.status, reason)
    .given(...claims)
    .to.equal('CL_SUCCESS');
}

/** A custom device may choose its error. */
export function expectRefused(
  device: OpenclDevice,
  result: CallResult,
  errors: string | string[],
  reason: string,
  ...claims: Citable[]
): void {
  const status = expect(result.status, reason).given(...claims);
  if (device.has('custom')) return void status.not.to.equal('CL_SUCCESS');
  excuseLackOfResources(result);
  if (Array.isArray(errors)) status.to.be.oneOf(errors);
  else status.to.equal(errors);
}
