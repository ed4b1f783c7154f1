import { expect } from 'chai';
import { emptyRecord } from '../../runner/core/records.ts';
import { UserError } from '../../runner/errors.ts';
import { conjunctsOf, evaluate } from '../../runner/lit/expression.ts';
import { configOf } from '../../runner/lit/config.ts';
import { OpenclSubject } from '../../runner/opencl/subject.ts';
import { featuresFor } from '../../runner/run/file-features.ts';
import { describeUnmet, readNeeds, refuseMistakenNeed, unmetNeeds } from '../../runner/run/needs.ts';
import { folderOf } from '../support/files.ts';
import { scratchDir } from '../support/paths.ts';

const platform = new OpenclSubject({
  ...emptyRecord('opencl', 'platform'),
  values: { CL_PLATFORM_NAME: 'Lab' },
});
const device = new OpenclSubject(
  {
    ...emptyRecord('opencl', 'device'),
    host: { os: 'win32', arch: 'x64', cpu: 'any', cores: 1, memoryBytes: 1 },
    values: {
      CL_DEVICE_NAME: 'Bench #2',
      CL_DEVICE_VERSION: 'OpenCL 3.0 Lab',
      CL_DRIVER_VERSION: '535.104.05',
      CL_DEVICE_NUMERIC_VERSION: '3.0.12',
      CL_DEVICE_EXTENSIONS: 'cl_khr_fp64 cl_khr_spirv_linkonce_odr',
      CL_DEVICE_MAX_MEM_ALLOC_SIZE: 2 ** 31 - 1,
      CL_DEVICE_GLOBAL_MEM_SIZE: '9007199254740993',
      CL_DEVICE_MAX_CLOCK_FREQUENCY: 1500,
      CL_DEVICE_MEM_BASE_ADDR_ALIGN: 1024,
      CL_DEVICE_IMAGE_SUPPORT: true,
      CL_DEVICE_LOCAL_MEM_TYPE: 'CL_LOCAL',
      CL_DEVICE_MAX_WORK_ITEM_SIZES: [1024, 1024, 64],
      CL_DEVICE_QUEUE_PROPERTIES: ['CL_QUEUE_PROFILING_ENABLE'],
      CL_DEVICE_ILS_WITH_VERSION: [{ name: 'SPIR-V', version: '1.2.0' }],
    },
    errors: { CL_DEVICE_MAX_SAMPLERS: 'CRASH' },
  },
  platform,
);

const TRUTHS: Record<string, boolean | undefined> = {
  'CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 2GiB': false,
  'CL_DEVICE_MAX_MEM_ALLOC_SIZE>=2GB&&cl_khr_fp64': true,
  'CL_DEVICE_MAX_MEM_ALLOC_SIZE > 1.5 GiB': true,
  'CL_DEVICE_MAX_MEM_ALLOC_SIZE==0x7fffffff': true,
  'CL_DEVICE_GLOBAL_MEM_SIZE > 9007199254740992': true,
  'CL_DEVICE_MAX_CLOCK_FREQUENCY == 1.5GHz': true,
  'CL_DEVICE_MEM_BASE_ADDR_ALIGN == 128 bytes': true,
  'CL_DEVICE_VERSION >= 1.2': true,
  'CL_DRIVER_VERSION >= 535.54': true,
  'CL_DEVICE_NUMERIC_VERSION == 3.0': true,
  'CL_DEVICE_NUMERIC_VERSION > 3.0.9': true,
  'CL_DEVICE_IMAGE_SUPPORT != CL_TRUE': false,
  'CL_DEVICE_LOCAL_MEM_TYPE == CL_LOCAL': true,
  'CL_DEVICE_MAX_WORK_ITEM_SIZES >= 256': false,
  'CL_DEVICE_MAX_WORK_ITEM_SIZES[1] >= 256': true,
  'CL_DEVICE_MAX_WORK_ITEM_SIZES[3] >= 1': false,
  'CL_DEVICE_QUEUE_ON_HOST_PROPERTIES has CL_QUEUE_PROFILING_ENABLE': true,
  'CL_DEVICE_EXTENSIONS has cl_khr_spir': false,
  'CL_DEVICE_ILS_WITH_VERSION has "SPIR-V 1.2"': true,
  'CL_DEVICE_ILS_WITH_VERSION has "SPIR-V 1.3"': false,
  'CL_DEVICE_NAME has "ench #" && CL_PLATFORM_NAME == Lab': true,
  'CL_DEVICE_WARP_SIZE_NV == 32': false,
  'CL_DEVICE_LOCAL_MEM_SIZE >= 1': undefined,
  '!(CL_DEVICE_LOCAL_MEM_SIZE >= 1)': undefined,
  'CL_DEVICE_MAX_SAMPLERS != 0': undefined,
  'CL_DEVICE_LOCAL_MEM_SIZE >= 1 || cl_khr_fp64': true,
  '!{{__opencl_c_.*}}': undefined,
};

const MISTAKES: Record<string, RegExp> = {
  'CL_DEVICE_LOCAL_MEM_SIZ > 1': /did you mean CL_DEVICE_LOCAL_MEM_SIZE/,
  'CL_DEVICE_LOCAL_MEM_SIZE > 1GHz': /number of bytes, and 1GHz is not/,
  'CL_DEVICE_LOCAL_MEM_SIZE >=': /expected a value/,
  'CL_DEVICE_LOCAL_MEM_SIZE has 4': /not a list/,
  'CL_DEVICE_ADDRESS_BITS=64': /write ==/,
  'CL_DEVICE_TYPE == CL_DEVICE_TYPE_GPU': /is a list; use has/,
  'CL_DEVICE_TYPE has CL_DEVICE_TYPE_GUP': /no member CL_DEVICE_TYPE_GUP; did you mean/,
  'CL_DEVICE_IMAGE_SUPPORT == maybe': /true or false/,
  CL_DEVICE_IMAGE_SUPPORT: /is a query; compare it/,
  [`${'('.repeat(9000)}gpu`]: /longer than the limit/,
};

describe('a need', () => {
  for (const [expression, truth] of Object.entries(TRUTHS))
    it(`${expression} is ${truth ?? 'unknown'}`, () =>
      expect(device.features.holds(expression)).to.equal(truth));

  for (const [expression, message] of Object.entries(MISTAKES)) {
    it(`is refused with ${message}`, () => {
      expect(() => refuseMistakenNeed(readNeeds([expression])[0]!, [device])).to.throw(UserError, message);
    });
  }

  it('is split only where each part must hold', () => {
    expect(conjunctsOf('a && (b || c && d) && X == "&&"')).to.eql(['a', '(b || c && d)', 'X == "&&"']);
    expect(conjunctsOf('a && b || c')).to.eql(['a && b || c']);
  });

  it('comes from a file however it was saved, and falls short with its value', () => {
    const text =
      '\ufeff# Needs\r\n\r\nCL_DEVICE_NAME has "#2" # a name\r\ncl_khr_fp16 && CL_DEVICE_MAX_MEM_ALLOC_SIZE\u00a0>= 2GiB\r\nCL_DEVICE_MAX_SAMPLERS > 0';
    const needs = readNeeds([`@${folderOf({ needs: Buffer.from(text, 'utf16le') })}/needs`]);
    expect(unmetNeeds(needs, device).map(describeUnmet)).to.eql([
      'not met: cl_khr_fp16; CL_DEVICE_EXTENSIONS lacks cl_khr_fp16',
      'not met: CL_DEVICE_MAX_MEM_ALLOC_SIZE >= 2GiB; CL_DEVICE_MAX_MEM_ALLOC_SIZE is 2147483647 (1.99 GiB)',
      'unknown: CL_DEVICE_MAX_SAMPLERS > 0; CL_DEVICE_MAX_SAMPLERS gave no value: CRASH',
    ]);
  });

  it('is refused with its file and line', () => {
    expect(() => readNeeds([`@${folderOf({ needs: 'gpu\n\ngpu &&\n' })}/needs`])).to.throw(
      /needs:3: expected a feature/,
    );
  });

  it("sees the system of the device's host in a test file", () => {
    const features = featuresFor(configOf(scratchDir()), device.features);
    expect(evaluate('windows && !linux && CL_DEVICE_VERSION >= 3.0', features)).to.equal(true);
  });
});

describe("a device's list of features", () => {
  it('has what holds, and apart from that what is not known', () => {
    const { present, unknown } = device.features.list();
    expect(present).to.include.members(['opencl-3.0+', 'cl_khr_fp64', 'images', 'profiling']);
    expect(present).not.to.include('out-of-order-queues');
    expect(unknown)
      .to.include.members(['platform-cl_*', '__opencl_c_*', 'doubles'])
      .and.not.include('images');
  });
});
