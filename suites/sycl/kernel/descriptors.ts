// RUN: %{run} %s
import { advise, blocked, check, eachDevice, expect, fail, forEvery, show, untested, warn } from 'infocheck';
import type { Fact, SyclAnswer } from 'infocheck';
import { ANY_KERNEL, INTEROP, plainKernels, SOURCE } from '../support/kernels.ts';
import { checkDescriptors, checkMade } from '../support/objects.ts';
import { checkAgainstOpencl } from '../support/opencl.ts';

const REQUIRED_SIZE = [1, 2, 4];
const SPECIFIC = 'table.kernel.devicespecificinfo';

eachDevice('sycl/kernel', (device) => {
  const objects = plainKernels(device);
  const isZero = (answer: SyclAnswer): unknown => expect(answer).to.equal(0);

  checkMade(device, 'interop-kernel', {
    rule: 'make_kernel takes an OpenCL kernel.',
    spec: 'sec:opencl:interop-kernel-bundle',
    when: INTEROP,
  });
  checkMade(device, 'kernel', {
    rule: 'A kernel in SYCL source can be had from its bundle.',
    spec: SPECIFIC,
    when: SOURCE,
  });

  checkDescriptors(
    device,
    'kernel',
    { objects, when: ANY_KERNEL },
    {
      num_args: {
        rule: "For an OpenCL kernel it is the number of the kernel's arguments.",
        when: INTEROP,
        objects: ['interop-kernel'],
        judge: (answer) => expect(answer).to.equal(2),
      },
    },
  );

  checkDescriptors(
    device,
    'kernel_device_specific',
    { objects, when: ANY_KERNEL },
    {
      global_work_size: null,
      work_group_size: {
        rule: "It is from 1 to the device's max_work_group_size.",
        judge: (answer) =>
          expect(answer).to.be.at.least(1).and.at.most(device.reported('max_work_group_size')),
      },
      preferred_work_group_size_multiple: {
        rule: "It is at most the kernel's work_group_size.",
        async judge(answer, kernel) {
          const most = await kernel.ask('kernel_device_specific::work_group_size');
          if (!most.thrown) expect(answer).to.be.at.most(most);
        },
      },
      compile_work_group_size: {
        rule: 'It is {0, 0, 0} for a kernel that requires none.',
        judge: (answer) => expect(answer).to.equal([0, 0, 0]),
      },
      max_num_sub_groups: {
        rule: "It should be at most the device's max_num_sub_groups.",
        judge: (answer) => advise(() => expect(answer).to.be.at.most(device.reported('max_num_sub_groups'))),
      },
      max_sub_group_size: {
        rule: "It should be at most the largest of the device's sub_group_sizes.",
        judge(answer) {
          const sizes = device.reported<number[]>('sub_group_sizes');
          if (sizes.value.length === 0) return undefined;
          return advise(() =>
            expect(answer)
              .given(sizes)
              .to.be.at.most(Math.max(...sizes.value)),
          );
        },
      },
      compile_num_sub_groups: { rule: 'It is 0 for a kernel that requires none.', judge: isZero },
      compile_sub_group_size: { rule: 'It is 0 for a kernel that requires none.', judge: isZero },
    },
  );

  checkDescriptors(device, 'kernel_queue_specific', { objects, when: `dpcpp && (${ANY_KERNEL})` }, {});

  // A backend decides how its built-in kernels behave.
  const builtIn = {
    spec: 'api:info-device-built-in-kernel-ids',
    when: 'built-in-kernels',
    advisory: true,
  } as const;
  checkMade(device, 'built-in-kernel', {
    rule: 'A kernel that built_in_kernel_ids lists can be had from its bundle.',
    ...builtIn,
  });
  for (const descriptor of ['kernel::num_args', 'kernel_device_specific::global_work_size']) {
    const rule = `A built-in kernel answers info::${descriptor}, for which other kernels throw.`;
    const impact = 'A program cannot learn how to launch a built-in kernel.';
    check(`built-in/${descriptor.split('::')[1]}`, { rule, impact, ...builtIn, spec: SPECIFIC }, async () => {
      const kernel = device.object('built-in-kernel');
      if ((await kernel.make()).thrown)
        blocked('the built-in kernel cannot be had', 'sycl/kernel/made/built-in-kernel');
      return (await kernel.ask(descriptor)).value;
    });
  }

  for (const descriptor of device.descriptorsOf('kernel_device_specific')) {
    const kernel = device.object('interop-kernel');
    const read = async (): Promise<Fact> => {
      const answer = await kernel.ask(descriptor);
      return answer.thrown
        ? blocked(`needs an answer to ${descriptor.name}`, `sycl/kernel/value/${descriptor.name}`)
        : answer.fact;
    };
    checkAgainstOpencl(kernel, descriptor, read, INTEROP);
  }

  check(
    'throws/num_args',
    {
      rule: 'Asking a kernel in SYCL source for num_args throws errc::invalid.',
      impact: 'A program that relies on the exception takes a meaningless value for a real one.',
      spec: 'table.kernel.info',
      when: SOURCE,
    },
    async () => (await device.object('kernel').ask('kernel::num_args')).expectThrown('invalid'),
  );

  check(
    'throws/global_work_size',
    {
      rule: 'global_work_size throws errc::invalid, unless the device is custom or the kernel built in.',
      impact: 'A program that relies on the exception takes a meaningless value for a real one.',
      spec: SPECIFIC,
      when: ANY_KERNEL,
    },
    () =>
      forEvery(objects, async (name) =>
        (await device.object(name).ask('kernel_device_specific::global_work_size')).expectThrown('invalid'),
      ),
  );

  check(
    'throws/incompatible-device',
    {
      rule: 'A device that a kernel is not compatible with gives errc::invalid. That should hold for one that an OpenCL kernel was not built for.',
      impact: 'A program that relies on the exception takes a meaningless value for a real one.',
      spec: SPECIFIC,
      when: INTEROP,
      advisory: true,
    },
    () => {
      if (device.deviceCount < 2) untested('the platform has one device');
      return forEvery(
        device.descriptorsOf('kernel_device_specific').filter(({ extension }) => !extension),
        async (descriptor) => (await device.object('foreign-kernel').ask(descriptor)).expectThrown('invalid'),
      );
    },
  );

  check(
    'required/compile_work_group_size',
    {
      rule: "compile_work_group_size is the size that the kernel's reqd_work_group_size gives, and a launch accepts it.",
      titles: { 'wrong-value': 'compile_work_group_size is not the size that a SYCL kernel requires' },
      impact: 'A launch with the size that the kernel reports throws, or runs with its dimensions reversed.',
      spec: SPECIFIC,
      when: SOURCE,
    },
    async () => {
      const size = await device.object('sized-kernel').ask('kernel_device_specific::compile_work_group_size');
      const launch = await device.object('sized-launch').make();
      const refusal = launch.thrown && `a launch with the size that it reports ${launch.ending}`;
      expect(size, refusal).to.equal(REQUIRED_SIZE);
      if (refusal) fail(refusal, launch, size);
    },
  );

  check(
    'required-by-opencl/compile_work_group_size',
    {
      rule: "compile_work_group_size is the size that an OpenCL kernel requires. It should be in SYCL's order, which is the reverse of OpenCL's.",
      titles: {
        'wrong-value':
          "compile_work_group_size is not the size that an OpenCL kernel requires, in SYCL's order",
      },
      impact: 'A launch with the size that the kernel reports throws, or runs with its dimensions reversed.',
      spec: 'table.syclOpenCL.mapping',
      when: INTEROP,
    },
    async () => {
      const size = await device
        .object('sized-interop-kernel')
        .ask('kernel_device_specific::compile_work_group_size');
      if (show(size.value) === show(REQUIRED_SIZE.toReversed()))
        warn(
          `${size.description} is ${show(size.value)}, in OpenCL's order; a launch takes ${show(REQUIRED_SIZE)}`,
          size,
        );
      expect(size).to.equal(REQUIRED_SIZE);
    },
  );
});
