// RUN: %{run} %s
import { advise, eachDevice, expect, fail, forEvery, together, untested, type SyclObject } from 'infocheck';
import { checkSignatures, checkValue } from '../support/functions.ts';
import { ANY_KERNEL, KERNEL_NEEDS, kernelIds, plainKernels, SOURCE } from '../support/kernels.ts';

eachDevice('sycl/kernel', (device) => {
  checkSignatures(device, 'kernel');
  const idOf = kernelIds(device);
  const kernels = plainKernels(device).map((name) => device.object(name));
  const ofKernels = { when: ANY_KERNEL };

  checkValue(
    device,
    'kernel',
    'get_backend',
    { rule: "get_backend gives the backend of the kernel's device.", ...ofKernels },
    () =>
      forEvery(kernels, async (kernel) =>
        expect(await kernel.call('get_backend')).to.equal(await device.call('get_backend')),
      ),
  );

  checkValue(
    device,
    'kernel',
    'get_context',
    { rule: 'get_context gives the context that the kernel was made in.', ...ofKernels },
    () => forEvery(kernels, async (kernel) => expect(await kernel.call('get_context')).to.equal('context')),
  );

  checkValue(
    device,
    'kernel',
    'get_kernel_bundle',
    {
      rule: "get_kernel_bundle gives a bundle that has the kernel's context and device, and holds the kernel. That of an OpenCL kernel should not be empty.",
      ...ofKernels,
    },
    () =>
      forEvery(kernels, async (kernel) => {
        const bundle = kernel.resultOf('get_kernel_bundle');
        (await kernel.call('get_kernel_bundle')).value;
        return together({
          context: async () => expect(await bundle.call('get_context')).to.equal('context'),
          devices: async () => expect(await bundle.call('get_devices')).to.include('device'),
          async content() {
            if (kernel.name === 'kernel')
              return expect(await bundle.call('has_kernel', idOf('PlainKernel'))).to.equal(true);
            const isEmpty = await bundle.call('empty');
            return advise(() => expect(isEmpty).to.equal(false));
          },
        });
      }),
  );

  const names = Object.keys(KERNEL_NEEDS);
  const ofSource = { when: 'sycl-compiler' };

  checkValue(device, 'kernel', 'get_name', { rule: 'get_name gives a text.', ...ofSource }, async () => {
    const { fact } = await idOf('PlainKernel').call('get_name');
    if (fact.value === null) fail(`${fact.description} is a null pointer`, fact);
  });

  checkValue(
    device,
    'kernel',
    'get_kernel_id',
    { rule: 'get_kernel_id gives equal identifiers for one kernel, and unequal ones for two.', ...ofSource },
    () =>
      forEvery(names, async (name) => {
        (await device.invoke(`get_kernel_id<${name}>`)).value;
        const isEqual = await device.invoke('operator==', idOf('PlainKernel').apart('again'), idOf(name));
        expect(isEqual).to.equal(name === 'PlainKernel');
      }),
  );

  checkValue(
    device,
    'kernel',
    'get_kernel_ids',
    {
      rule: "get_kernel_ids lists each of the application's kernels once, and no built-in kernel.",
      titles: { 'wrong-value': "get_kernel_ids() does not list each of the application's kernels once" },
    },
    async () => {
      const listed = await device.invoke('get_kernel_ids');
      if (!device.has('sycl-compiler')) return expect(listed, 'the program has no kernel').to.equal([]);
      const countOf = (id: SyclObject): Promise<unknown> =>
        device.invoke('count', device.construct('get_kernel_ids'), id);
      return together([
        () => listed.fact,
        () => forEvery(names, async (name) => expect(await countOf(idOf(name))).to.equal(1)),
        async () =>
          device.needs('built-in-kernels') && expect(await countOf(device.object('built-in-id'))).to.equal(0),
      ]);
    },
  );

  async function judgeCompatibility([name, needs]: [string, string]): Promise<unknown> {
    device.needs(SOURCE);
    await device.object('proof-of-kernels').make();
    const isDue = device.has(needs) ?? untested(`cannot tell whether ${needs} holds`);
    const remark =
      needs === 'true'
        ? 'it needs no optional feature'
        : `it needs ${needs}, which the device ${isDue ? 'has' : 'lacks'}`;
    const ofList =
      (...ids: SyclObject[]) =>
      async () =>
        expect(await device.invoke('is_compatible', ids, device), remark).to.equal(isDue);
    return together({
      'by-name': async () =>
        expect(await device.invoke(`is_compatible<${name}>`, device), remark).to.equal(isDue),
      'by-id': ofList(idOf(name)),
      'first-of-two': ofList(idOf(name), idOf('PlainKernel')),
      'second-of-two': ofList(idOf('PlainKernel'), idOf(name)),
    });
  }

  checkValue(
    device,
    'kernel',
    'is_compatible',
    {
      rule: "is_compatible is true exactly if the device has all the aspects and sizes that each kernel needs. It is true of no kernel at all, and of the device's built-in kernels.",
      impact: 'A program submits a kernel that the device cannot run, or passes over one that it can.',
      titles: { 'wrong-value': 'is_compatible() contradicts what the kernel needs and the device has' },
    },
    () =>
      together([
        () => forEvery(Object.entries(KERNEL_NEEDS), judgeCompatibility),
        () =>
          together({
            'no-kernel': async () => expect(await device.invoke('is_compatible', [], device)).to.equal(true),
            async 'built-in'() {
              device.needs('built-in-kernels');
              expect(await device.invoke('is_compatible', [device.object('built-in-id')], device)).to.equal(
                true,
              );
            },
          }),
      ]),
  );
});
