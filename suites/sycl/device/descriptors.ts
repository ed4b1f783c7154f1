// RUN: %{run} %s
import { check, eachDevice, expect, fail, forEvery, unsupported, untested } from 'infocheck';
import { checkOwnDescriptors } from '../support/descriptors.ts';
import { passThroughNote } from '../support/opencl.ts';

const OPENCL_C_12_EXTENSIONS = [
  'cl_khr_global_int32_base_atomics',
  'cl_khr_global_int32_extended_atomics',
  'cl_khr_local_int32_base_atomics',
  'cl_khr_local_int32_extended_atomics',
  'cl_khr_byte_addressable_store',
];

eachDevice('sycl/device', (device) => {
  checkOwnDescriptors(device);

  check(
    'relation/platform',
    {
      rule: "A device's platform is the one that lists it.",
      impact: 'A context or queue that is made from the answer belongs to another platform.',
      spec: 'api:info-device-platform',
    },
    () => expect(device.reported('platform')).to.equal('platform'),
  );

  check(
    'relation/built_in_kernel_ids',
    {
      rule: 'built_in_kernel_ids and built_in_kernels count the same kernels.',
      impact: 'A program finds a built-in kernel by name and cannot get its identifier.',
      spec: 'api:info-device-built-in-kernel-ids',
    },
    () => {
      const count = (name: string): unknown =>
        device.reported<string[]>(name).as('the length of', ({ length }) => length);
      expect(count('built_in_kernel_ids')).to.equal(count('built_in_kernels'));
    },
  );

  check(
    'relation/extensions',
    {
      rule: 'A device with OpenCL C 1.2 lists the 32-bit atomics, byte stores and, if it has doubles, cl_khr_fp64.',
      impact: 'A program that tests for these extensions passes over a device that has them.',
      spec: 'api:info-device-extensions',
      when: 'opencl && !custom',
    },
    async () => {
      const language = await device.openclFact<string>('CL_DEVICE_OPENCL_C_VERSION');
      if (Number(/\d+\.\d/.exec(language.value)) < 1.2) unsupported('needs OpenCL C 1.2');
      const listed = device.reported<string[]>('extensions');
      const hasDoubles = device.has('aspect-fp64') ?? untested('whether it has doubles is not known');
      const required = [...OPENCL_C_12_EXTENSIONS, ...(hasDoubles ? ['cl_khr_fp64'] : [])];
      const descriptor = device.descriptorsOf('device').find(({ name }) => name === 'extensions')!;
      const note = await passThroughNote(device.answer('extensions'), device, descriptor);
      return forEvery(required, (name) => {
        if (!listed.value.includes(name))
          fail(`${listed.description} lacks ${name}${note}`, listed, language);
      });
    },
  );
});
