// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, together, unsupported } from 'infocheck';
import type { SyclArgument, SyclObject } from 'infocheck';
import { checkValue } from '../support/functions.ts';
import { KERNEL_NEEDS, kernelIds, SOURCE } from '../support/kernels.ts';

/** Each state, with the aspect that a device needs for it. */
const STATES: [state: string, aspect?: string][] = [
  ['executable'],
  ['input', 'online_compiler'],
  ['object', 'online_linker'],
];

const KERNELS = Object.keys(KERNEL_NEEDS);

eachDevice('sycl/bundle', (device) => {
  const context = device.object('context');
  const idOf = kernelIds(device);

  /** No device, and one outside the context, give errc::invalid. `rest` are the arguments after the devices. */
  function refusesDevices(name: string, ...rest: SyclArgument[]): Promise<void> {
    const refuses = async (devices: SyclObject[]): Promise<void> =>
      (await device.invoke(name, context, devices, ...rest)).expectThrown('invalid');
    return together({
      'no-device': () => refuses([]),
      'device-of-another-context': () =>
        device.needs('several-devices') && refuses([device.object('other-device')]),
    });
  }

  function judgeExistence([state, aspect]: (typeof STATES)[number]): Promise<void> {
    const exists = `has_kernel_bundle<${state}>`;
    const named = `has_kernel_bundle<PlainKernel, ${state}>`;

    /** An implementation need not offer a kernel in any state but the executable one. */
    async function judge(name: string, args: SyclArgument[], kernels: string[]): Promise<unknown> {
      if (kernels.length > 0) device.needs(SOURCE);
      const answer = await device.invoke(name, context, ...args);
      const claim = aspect && (await device.hasAspect(aspect));
      if (claim && !claim.value)
        return expect(answer, `the device lacks aspect::${aspect}`).given(claim).to.equal(false);
      if (!device.has('sycl-compiler')) return expect(answer, 'the program has no kernel').to.equal(false);
      device.needs(SOURCE);
      const ids = (kernels.length > 0 ? kernels : ['PlainKernel']).map(idOf);
      const isCompatible = await device.invoke('is_compatible', ids, device);
      if (kernels.length === 0 && !isCompatible.value) return answer.fact;
      return aspect && isCompatible.value ? answer.fact : expect(answer).to.equal(isCompatible);
    }

    const judgeKernels = (...kernels: string[]): Promise<void> =>
      together({
        'in-the-context': () => judge(exists, [kernels.map(idOf)], kernels),
        'on-the-device': () => judge(exists, [[device], kernels.map(idOf)], kernels),
      });

    return together({
      'any-kernel-in-the-context': () => judge(exists, [], []),
      'any-kernel-on-the-device': () => judge(exists, [[device]], []),
      'named-kernel-in-the-context': () => judge(named, [], ['PlainKernel']),
      'named-kernel-on-the-device': () => judge(named, [[device]], ['PlainKernel']),
      'one-kernel': () => forEvery(KERNELS, (kernel) => judgeKernels(kernel)),
      'second-of-two': () => forEvery(KERNELS.slice(1), (kernel) => judgeKernels('PlainKernel', kernel)),
      'any-kernel': () => refusesDevices(exists),
      'by-id': () => device.needs(SOURCE) && refusesDevices(exists, [idOf('PlainKernel')]),
      'by-name': () => device.needs(SOURCE) && refusesDevices(named),
    });
  }

  checkValue(
    device,
    'bundle',
    'has_kernel_bundle',
    {
      rule:
        'has_kernel_bundle is false unless the kernels are compatible with the devices, and those have the online compiler or linker that the state needs. ' +
        'It is then true of an executable bundle. It throws errc::invalid for no device, and for one outside the context.',
      impact: 'A program that tests for a bundle before it asks for one gets an exception, or does without.',
      titles: { 'wrong-value': 'has_kernel_bundle() contradicts the kernels and the aspects' },
    },
    () => forEvery(STATES, judgeExistence),
  );

  function judgeRefusals([state, aspect]: (typeof STATES)[number]): Promise<void> {
    const get = `get_kernel_bundle<${state}>`;
    const refuses = async (...rest: SyclArgument[]): Promise<void> =>
      (await device.invoke(get, context, [device], ...rest)).expectThrown('invalid');
    return together({
      'all-kernels': () => refusesDevices(get),
      'by-selector': () => refusesDevices(get, device.construct(`no_image<${state}>`)),
      'by-id': () => device.needs(SOURCE) && refusesDevices(get, [idOf('PlainKernel')]),
      'without-the-aspect': () => device.needs(aspect ? `!aspect-${aspect}` : 'false') && refuses(),
      incompatible: () =>
        device.needs(SOURCE) &&
        forEvery(KERNELS, async (kernel) => {
          const isCompatible = await device.invoke('is_compatible', [idOf(kernel)], device);
          return isCompatible.value ? unsupported('the kernel is compatible') : refuses([idOf(kernel)]);
        }),
    });
  }

  check(
    'throws/get_kernel_bundle',
    {
      rule: 'get_kernel_bundle throws errc::invalid for no device, a device outside the context, an incompatible kernel, and a state whose compiler or linker the device lacks.',
      impact: 'A program that relies on the exception goes on with a bundle that it cannot use.',
      spec: '_obtaining_a_kernel_bundle',
      titles: { accepted: 'get_kernel_bundle() returns where it must throw errc::invalid' },
    },
    () => forEvery(STATES, judgeRefusals),
  );
});
