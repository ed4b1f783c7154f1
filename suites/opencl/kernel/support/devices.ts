/** The argument `device` of clGetKernelWorkGroupInfo and clGetKernelSubGroupInfo. */
import { check, expect, expectStatus, forEvery, text } from 'infocheck';
import type { Answer, Call, Handle, Input, OpenclDevice } from 'infocheck';
import { fromSource } from '../../program/support/programs.ts';
import { kernelOf } from '../../program/support/shared.ts';
import { needsDevicesKept, placeOf, PLACES, type Place, type Placed } from '../../support/places.ts';

/** A kernel without arguments, whose program is built for this count and list of devices. */
export function kernelIn(device: OpenclDevice, { context }: Place, devices: Input[]): Call {
  const created = fromSource(device, `for-${devices[0] || 'all'}`, 'kernel void bare(void) {}\n', context);
  const build = device.call('clBuildProgram', [created, ...devices, null, null, null]);
  return device.call('clCreateKernel', [created.after(build), text('bare')]);
}

export function checkDeviceArgument(
  device: OpenclDevice,
  { spec, when }: { spec: string; when: string },
  ask: (kernel: Handle) => Promise<Answer>,
): void {
  const observe = async (target: Input): Promise<Answer> =>
    ask((await kernelOf(device, 'observe')).with(target));
  const rule = 'For a kernel of one device, the device may be given as NULL.';
  check('null-device', { rule, tries: [spec, 'a NULL device'], spec, when }, async () =>
    expect(await observe(null)).to.equal((await observe(device)).needed),
  );
  async function ofTwo(row: string, target: Input): Promise<Answer> {
    device.needs(PLACES[row]?.when);
    const place = await placeOf(device, PLACES[row] as Placed);
    await needsDevicesKept(device, place);
    return ask(kernelIn(device, place, [0, null]).with(target));
  }
  const refusals = {
    'a device of another context': () => observe(device.sibling),
    'the parent of its sub-devices': () => ofTwo('for-two-sub-devices', device),
    'NULL for two devices': () => ofTwo('for-two-devices', null),
    'NULL for two sub-devices': () => ofTwo('for-two-sub-devices', null),
  };
  check(
    'error/other-device',
    {
      rule: "A device that is not the kernel's gives CL_INVALID_DEVICE, and so does NULL where it has several.",
      tries: [spec, "a device that is not the kernel's"],
      spec,
      when: `${when} && !custom`,
    },
    () =>
      forEvery(Object.entries(refusals), ([name, answer]) =>
        expectStatus(answer(), 'CL_INVALID_DEVICE', name),
      ),
  );
}
