import { expect } from 'chai';
import fc from 'fast-check';
import { loadRecording } from '../../runner/cli/recording.ts';
import { AMD_LABELS } from '../../runner/opencl/clinfo/amd-wordings.ts';
import { findQuery } from '../../runner/opencl/catalogue/queries.ts';
import { OpenclFeatures } from '../../runner/opencl/features.ts';
import { plainDump, read, saved } from './dumps.ts';

const description = (name: string) => `  Platform Profile:\t\t FULL_PROFILE
  Platform Version:\t\t OpenCL 2.1 ${name}
  Platform Name:\t\t ${name}
  Platform Vendor:\t\t Lab, Inc.
  Platform Extensions:\t\t cl_khr_icd
`;

const device = (name: string) => `  Device Type:\t\t\t CL_DEVICE_TYPE_GPU
  Vendor ID:\t\t\t 1a2bh
  Device Topology:\t\t PCI[ B#3, D#0, F#0 ]
  Max work items dimensions:\t 3
    Max work items[0]:\t\t 1024
    Max work items[1]:\t\t 512
    Max work items[2]:\t\t 64
  Max clock frequency:\t\t 950Mhz
  Single precision floating point capability
    Denorms:\t\t\t No
    Quiet NaNs:\t\t\t Yes
    Round to nearest even:\t Yes
    Round to zero:\t\t No
    Round to +ve and infinity:\t No
    IEEE754-2008 fused multiply-add:\t Yes
  Cache type:\t\t\t Read only
  Global memory size:\t\t 8589934592
  Local memory type:\t\t Scratchpad
  Error correction support:\t 0
  Device endianess:\t\t Little
  Queue on Host properties:\t 
    Out-of-Order:\t\t No
    Profiling :\t\t\t Yes
  Queue on Device properties:\t 
    Out-of-Order:\t\t Yes
    Profiling :\t\t\t Yes
  Platform ID:\t\t\t 0x7f0000001000
  Name:\t\t\t\t ${name}
  Version:\t\t\t OpenCL 2.0 Lab: build 7
  Extensions:\t\t\t cl_khr_fp64 cl_khr_fp16 cl_khr_subgroups cl_khr_depth_images


`;

const WHOLE = `Number of platforms:\t\t 2
${description('Lab')}${description('Shed')}

  Platform Name:\t\t Lab
Number of devices:\t\t 2
${device('Bench')}${device('Stool')}  Platform Name:\t\t Shed
Number of devices:\t\t 1
${device('Vice')}`;

const ROCMINFO =
  'Agent 1\n  Name:   gfx900\n  Profile:   BASE_PROFILE\n  Device Type:   GPU\n  Name:   amdgcn\n';

describe("AMD's clinfo", () => {
  it('names only queries of the catalogue', () => {
    const unknown = Object.values(AMD_LABELS).filter(
      (name) => !findQuery(name) && !findQuery(`CL_DEVICE_${name}`),
    );
    expect(unknown).to.eql([]);
  });

  it('gives each platform its devices', () => {
    const { devices, problems } = read(WHOLE);
    expect(problems).to.eql([]);
    expect(devices.map(({ index, name }) => `${index} ${name}`)).to.eql([
      '0 Lab',
      '0:0 Bench',
      '0:1 Stool',
      '1 Shed',
      '1:0 Vice',
    ]);
    expect(devices[3]!.values.CL_PLATFORM_VERSION).to.equal('OpenCL 2.1 Shed');
  });

  it('decodes its wordings', () => {
    const record = read(WHOLE).devices[1]!;
    expect(record.values).to.eql({
      CL_DEVICE_NAME: 'Bench',
      CL_DEVICE_TYPE: ['CL_DEVICE_TYPE_GPU'],
      CL_DEVICE_VENDOR_ID: 0x1a2b,
      CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS: 3,
      CL_DEVICE_MAX_WORK_ITEM_SIZES: [1024, 512, 64],
      CL_DEVICE_MAX_CLOCK_FREQUENCY: 950,
      CL_DEVICE_GLOBAL_MEM_CACHE_TYPE: 'CL_READ_ONLY_CACHE',
      CL_DEVICE_GLOBAL_MEM_SIZE: 2 ** 33,
      CL_DEVICE_LOCAL_MEM_TYPE: 'CL_LOCAL',
      CL_DEVICE_ERROR_CORRECTION_SUPPORT: false,
      CL_DEVICE_ENDIAN_LITTLE: true,
      CL_DEVICE_QUEUE_PROPERTIES: ['CL_QUEUE_PROFILING_ENABLE'],
      CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES: [
        'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE',
        'CL_QUEUE_PROFILING_ENABLE',
      ],
      CL_DEVICE_VERSION: 'OpenCL 2.0 Lab: build 7',
      CL_DEVICE_EXTENSIONS: 'cl_khr_fp64 cl_khr_fp16 cl_khr_subgroups cl_khr_depth_images',
    });
    const features = new OpenclFeatures(record);
    const hasBit = (bit: string) => features.holds(`CL_DEVICE_SINGLE_FP_CONFIG has CL_FP_${bit}`);
    expect(['FMA', 'DENORM', 'CORRECTLY_ROUNDED_DIVIDE_SQRT'].map(hasBit)).to.eql([true, false, undefined]);
  });

  const PASTES: Record<string, string> = {
    CRLF: WHOLE.replaceAll('\n', '\r\n'),
    'spaces for tabs': WHOLE.replaceAll('\t', '     '),
    'single spaces': WHOLE.replace(/[\t ]+/g, ' '),
    'a quoted mail': WHOLE.replace(/^/gm, '> '),
    'the times of a log': WHOLE.replace(/^/gm, '2026-03-01T10:00:07Z '),
    'blank lines': WHOLE.replaceAll('\n', '\n\n'),
    'wrapped extensions': WHOLE.replaceAll('cl_khr_subg', 'cl_khr_subg\n'),
    'rocminfo around it': ROCMINFO + WHOLE + ROCMINFO,
    'prose with like labels': `Name: me\nVersion: 6.1\n\`\`\`\n${WHOLE}\`\`\`\nName: other\nVersion: 9\n`,
  };
  for (const [name, text] of Object.entries(PASTES))
    it(`reads the same with ${name}`, () => expect(read(text)).to.eql(read(WHOLE)));

  it('reads the same in UTF-16 of either byte order', async () => {
    const little = Buffer.from(`\ufeff${PASTES.CRLF}`, 'utf16le');
    for (const bytes of [little, Buffer.from(little).swap16()])
      expect((await loadRecording(saved(bytes))).devices).to.eql(read(WHOLE).devices);
  });

  it('is read beside a run of the other clinfo', () => {
    const other = plainDump([]).replace(/Bench/, 'Other');
    const { devices, problems } = read(other + WHOLE + other);
    expect(problems).to.eql([]);
    const names = devices.filter(({ kind }) => kind === 'device').map(({ name }) => name);
    expect(names).to.eql(['Other', 'Bench', 'Stool', 'Vice', 'Other']);
  });

  it('reads on where it has no word for a value, and runs two lines together', () => {
    const { devices, problems } = read(WHOLE.replace('CL_DEVICE_TYPE_GPU\n', '').replace('Scratchpad\n', ''));
    expect(problems).to.eql([]);
    expect(devices[1]!.values).to.include({
      CL_DEVICE_VENDOR_ID: 0x1a2b,
      CL_DEVICE_ERROR_CORRECTION_SUPPORT: false,
    });
    expect(devices[1]!.values).not.to.have.any.keys('CL_DEVICE_TYPE', 'CL_DEVICE_LOCAL_MEM_TYPE');
  });

  it('keeps the values of a device at which the program gave up before its name', () => {
    const { devices, complete } = read(
      WHOLE.replace(/ {2}Error correction[^]*/, 'ERROR: clBuildProgram(-11)\n' + ROCMINFO),
    );
    expect(complete).to.equal(false);
    expect(devices[1]).to.include({ name: 'unnamed device', type: 'gpu' });
    expect(devices[1]!.values).to.include({ CL_DEVICE_GLOBAL_MEM_SIZE: 2 ** 33 });
  });

  it('holds only true values wherever it is cut, and then says so', () => {
    const whole = read(WHOLE).devices;
    const property = fc.property(fc.noBias(fc.integer({ min: 300, max: WHOLE.length - 4 })), (length) => {
      const { devices, complete } = read(WHOLE.slice(0, length));
      expect(complete).to.equal(false);
      for (const { index, values } of devices)
        expect(whole.find((record) => record.index === index)!.values).to.deep.include(values);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
