import { expect } from 'chai';
import { BIT_WORDS, CONSTANT_WORDS, LABELS } from '../../runner/opencl/clinfo/wordings.ts';
import { ANY_ABI, answerType, constantValue } from '../../runner/opencl/catalogue/c-types.ts';
import { findQuery } from '../../runner/opencl/catalogue/queries.ts';
import { plainDump, read } from './dumps.ts';

const failed = (query: string, status = -30) => `<printDeviceInfo:71: get ${query} : error ${status}>`;

/** What a device holds besides its name and extensions, without `CL_DEVICE_`. */
function answersIn(text: string) {
  const { devices, problems } = read(text);
  const { values, errors, partialValues } = devices[1]!;
  const answers = Object.entries({ ...values, ...errors, ...(partialValues && { partialValues }) })
    .map(([query, value]) => [query.replace('CL_DEVICE_', ''), value])
    .filter(([query]) => query !== 'NAME' && query !== 'EXTENSIONS');
  return { ...Object.fromEntries(answers), ...(problems.length > 0 && { problems }) };
}

function jsonDump(fields: string, colon = ' : ') {
  const platform = '"platforms" : [ { "CL_PLATFORM_NAME" : "Lab" } ]';
  const device = `{ "CL_DEVICE_NAME" : "Bench", ${fields} }`;
  const offline = '"offline" : [ { "CL_DEVICE_NAME" : "Absent", "CL_DEVICE_VENDOR_ID" : 1 } ]';
  return `{ ${platform}, "devices" : [ { "online" : [ ${device} ], ${offline} } ] }`.replaceAll(
    '" : ',
    `"${colon.trimEnd()} `,
  );
}

describe("clinfo's wordings", () => {
  it('name only queries, types and constants of the catalogue', () => {
    const names = Object.values(LABELS).flatMap((queries) => queries.match(/\w+/g) ?? []);
    expect(names.filter((name) => !findQuery(name) && !findQuery(`CL_DEVICE_${name}`))).to.deep.equal([]);
    for (const type of Object.keys(BIT_WORDS))
      expect(answerType(type, ANY_ABI).element.form).to.equal('flags');
    for (const [type, words] of Object.entries(CONSTANT_WORDS)) {
      expect(answerType(type, ANY_ABI).element.name).to.equal(type);
      for (const constant of Object.values(words)) expect(constantValue(constant)).to.be.a('bigint');
    }
  });

  const doubles = BIT_WORDS.cl_device_fp_config!.map((word, bit) => [`  ${word}`, bit === 0 ? 'Yes' : 'No']);
  const PLAIN: [string, string[][], object][] = [
    [
      'misspelt and renamed labels',
      [
        ['Latest comfornace test passed', 'v2022'],
        ['Global Memory cache line', '64 bytes'],
      ],
      { LATEST_CONFORMANCE_VERSION_PASSED: 'v2022', GLOBAL_MEM_CACHELINE_SIZE: 64 },
    ],
    ['a label from the future', [['Max work group size (NEW)', '7']], {}],
    [
      'the largest size',
      [['Global memory size', '18446744073709551615 (16EiB)']],
      { GLOBAL_MEM_SIZE: '18446744073709551615' },
    ],
    [
      'rubbish above a cl_uint',
      [['  Pitch alignment for 2D image buffers', '140728898420800 bytes']],
      { IMAGE_PITCH_ALIGNMENT: 64 },
    ],
    [
      'sizes that look like hexadecimal',
      [
        ['Max work item sizes', '0x10x1'],
        ['  Max 2D image size', '0x16 pixels'],
      ],
      { MAX_WORK_ITEM_SIZES: [0, 10, 1], IMAGE2D_MAX_WIDTH: 0, IMAGE2D_MAX_HEIGHT: 16 },
    ],
    [
      'a planar width that is another query',
      [['  Max planar YUV image size', '16384x16352 pixels']],
      { PLANAR_YUV_MAX_HEIGHT_INTEL: 16352 },
    ],
    ['a big-endian device', [['Address bits', '32, Big-Endian']], { ADDRESS_BITS: 32, ENDIAN_LITTLE: false }],
    [
      "NVIDIA's place and capability",
      [
        ['Device Topology (NV)', 'PCI-E, 0000:c1:02.1'],
        ['Compute Capability (NV)', '7.5'],
      ],
      {
        PCI_BUS_ID_NV: 193,
        PCI_SLOT_ID_NV: 17,
        COMPUTE_CAPABILITY_MAJOR_NV: 7,
        COMPUTE_CAPABILITY_MINOR_NV: 5,
      },
    ],
    [
      'a PCI address',
      [['Device PCI bus info (KHR)', 'PCI-E, 0001:0a:1f.2']],
      { PCI_BUS_INFO_KHR: { pci_domain: 1, pci_bus: 10, pci_device: 31, pci_function: 2 } },
    ],
    ["Arm's cores", [['Available core IDs', '0-2, 16']], { COMPUTE_UNITS_BITFIELD_ARM: 0x10007 }],
    [
      "AMD's free memory",
      [['Global free memory (AMD)', '4096 (4MiB) 2048 (2MiB)']],
      { GLOBAL_FREE_MEMORY_AMD: [4096, 2048] },
    ],
    [
      'bits with no name',
      [['Device Type', 'GPU, Default, 0x100']],
      { TYPE: ['CL_DEVICE_TYPE_DEFAULT', 'CL_DEVICE_TYPE_GPU', '0x100'] },
    ],
    [
      'handle types',
      [['External memory handle types', 'Opaque FD, DMA buffer, 0x2fff']],
      {
        EXTERNAL_MEMORY_IMPORT_HANDLE_TYPES_KHR: [
          'CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR',
          'CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR',
          '0x2FFF',
        ],
      },
    ],
    [
      'an unknown partition type',
      [['  Supported partition types', 'equally, by <unknown> (0x4321)']],
      { PARTITION_PROPERTIES: ['CL_DEVICE_PARTITION_EQUALLY', 0x4321] },
    ],
    [
      'nothing',
      [
        ['  Supported partition types', 'none specified'],
        ['Built-in kernels', '(n/a)'],
      ],
      { PARTITION_PROPERTIES: [], BUILT_IN_KERNELS: '' },
    ],
    ['a precision that is not shown', [['Double-precision Floating-point support', '(n/a)']], {}],
    [
      'a precision with all its bits',
      [['Double-precision Floating-point support', '(cl_khr_fp64)'], ...doubles],
      { DOUBLE_FP_CONFIG: ['CL_FP_DENORM'] },
    ],
    [
      'a precision without its last bit',
      [['Double-precision Floating-point support', '(cl_khr_fp64)'], ...doubles.slice(0, -1)],
      { partialValues: { CL_DEVICE_DOUBLE_FP_CONFIG: ['CL_FP_DENORM'] } },
    ],
    [
      "a queue family's properties",
      [
        ['Queue properties (on host)'],
        ['  Out-of-order execution', 'No'],
        ['  Profiling', 'Yes'],
        ['Device queue families', 'ccs  (1)'],
        ['          Queue properties  Out-of-order execution'],
      ],
      { QUEUE_PROPERTIES: ['CL_QUEUE_PROFILING_ENABLE'] },
    ],
    [
      'errors',
      [
        ['Max compute units', failed('CL_DEVICE_MAX_COMPUTE_UNITS', -5)],
        ['  Max 2D image size', failed('CL_DEVICE_IMAGE2D_MAX_HEIGHT')],
      ],
      { MAX_COMPUTE_UNITS: 'CL_OUT_OF_RESOURCES', IMAGE2D_MAX_HEIGHT: 'CL_INVALID_VALUE' },
    ],
    [
      'an error that may be of either vector width',
      [['  int', failed('CL_DEVICE_PREFERRED_VECTOR_WIDTH_INT')]],
      {},
    ],
    ['a refusal of an empty list', [['  ILs with version', failed('CL_DEVICE_ILS_WITH_VERSION')]], {}],
    [
      'lists that fail',
      [
        ['  ILs with version', failed('number of CL_DEVICE_ILS_WITH_VERSION')],
        ['Max work item sizes', failed('CL_DEVICE_MAX_WORK_ITEM_SIZES')],
      ],
      { ILS_WITH_VERSION: 'CL_INVALID_VALUE', MAX_WORK_ITEM_SIZES: 'CL_INVALID_VALUE' },
    ],
    ['a blanked identifier', [['Device UUID', 'xxxx']], {}],
  ];
  for (const [name, rows, expected] of PLAIN) {
    it(`reads ${name}`, () => expect(answersIn(plainDump(rows))).to.deep.equal(expected));
  }

  const DAMAGED: [string, string[][]][] = [
    ['CL_DEVICE_MAX_COMPUTE_UNITS', [['Max compute units', '1,024']]],
    ['CL_DEVICE_VENDOR', [['Device Vendor'], ['Some Company']]],
    ['CL_DEVICE_BUILT_IN_KERNELS', [['Built-in kernels', 'add;mul;...']]],
    ['CL_DEVICE_EXECUTION_CAPABILITIES', [['Execution capabilities'], ['  Run native kernels', 'Yes']]],
    ['CL_DEVICE_ILS_WITH_VERSION', [['  ILs with version', 'SPIR-V    0x400000 (1.0.0)'], ['[...]']]],
  ];
  for (const [query, rows] of DAMAGED) {
    it(`names the line of a damaged ${query}, and holds no value for it`, () => {
      expect(answersIn(plainDump(rows))).to.deep.equal({
        problems: [`line 8: ${query} is damaged, and was not read`],
      });
    });
  }

  it('leaves out what --raw misprints', () => {
    const rows = [
      'CL_DEVICE_NAME Bench',
      'CL_DEVICE_SINGLE_FP_ATOMIC_CAPABILITIES_EXT CL_GLOBAL_FP_ATOMIC_ADD_EXT | CL_GLOBAL_FP_ATOMIC_ADD_EXT',
      'CL_DEVICE_QUEUE_PROPERTIES CL_QUEUE_PROFILING_ENABLE',
      'CL_DEVICE_QUEUE_ON_DEVICE_PROPERTIES CL_QUEUE_PROFILING_ENABLE',
      'CL_DEVICE_EXTENSIONS cl_khr_fp64',
    ];
    const text = rows.map((row) => `[LAB/0]  ${row}\n`).join('');
    expect(answersIn(`${text}\n`)).to.deep.equal({ QUEUE_PROPERTIES: ['CL_QUEUE_PROFILING_ENABLE'] });
  });

  const language = (raw: number) => `"OpenCL C" : { "raw" : ${raw}, "version" : "" }`;
  const large = '"CL_DEVICE_GLOBAL_MEM_SIZE" : 18446744073709551600';

  it('keeps repeated keys, large integers and unquoted errors of --json, and skips offline devices', () => {
    const text = jsonDump(
      [
        `"CL_DEVICE_OPENCL_C_ALL_VERSIONS" : {${language(0x400000)}, ${language(0x402000)} }`,
        '"CL_DEVICE_NUMERIC_VERSION" : { " raw " : 12582912, "version" : "3.0.0" }',
        large,
        `"CL_DEVICE_EXTENSIONS_WITH_VERSION" : ${failed('number of CL_DEVICE_EXTENSIONS_WITH_VERSION')}`,
      ].join(', '),
    );
    expect(read(text).devices).to.have.length(2);
    expect(answersIn(text)).to.deep.equal({
      OPENCL_C_ALL_VERSIONS: ['1.0.0', '1.2.0'].map((version) => ({ name: 'OpenCL C', version })),
      NUMERIC_VERSION: '3.0.0',
      GLOBAL_MEM_SIZE: '18446744073709551600',
      EXTENSIONS_WITH_VERSION: 'CL_INVALID_VALUE',
    });
  });

  it('leaves out what a program that rewrote the JSON may have merged or rounded', () => {
    const fields = `"CL_DEVICE_OPENCL_C_ALL_VERSIONS" : {${language(0xc00000)} }, ${large}, "CL_DEVICE_MAX_SAMPLERS" : 16`;
    expect(answersIn(jsonDump(fields, ':'))).to.deep.equal({ MAX_SAMPLERS: 16 });
  });

  it("reads on after a driver's output in the middle of the JSON", () => {
    const log = '\n=== CL_PROGRAM_BUILD_LOG ===\nerror: expected "}" [-Werror]\n';
    const fields = `"CL_DEVICE_MAX_SAMPLERS" : 16,${log} "CL_DEVICE_ADDRESS_BITS" : 64`;
    expect(answersIn(jsonDump(fields))).to.deep.equal({ MAX_SAMPLERS: 16, ADDRESS_BITS: 64 });
  });
});
