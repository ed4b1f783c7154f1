import { expect } from 'chai';
import { UserError } from '../../runner/errors.ts';
import { useSchemas } from '../../runner/run/schemas.ts';
import { bits, ref, schemaOf, use, withQuery, withType } from './support.ts';

const on = (query: string, limit: object) => schemaOf({ [`CL_DEVICE_${query}`]: { 'x-limits': [limit] } });
const when = (condition: string) => on('MAX_SAMPLERS', { 'x-when': condition, minimum: 1 });
const withExtension = (entry: object) => schemaOf({}, { 'x-extensions': { cl_acme_widgets: entry } });
const ofSycl = (properties: object, more = {}) =>
  schemaOf(properties, { 'x-entry-point': 'sycl::info::device', ...more });
const withDescriptor = (entry: object) => ofSycl({ ext_acme_units: { ...ref('uint32_t'), ...entry } });

const MISTAKES: [object | string, RegExp][] = [
  ['{\n"properties": {\n,}', /mine.json:3: not valid JSON/],
  ['{ "properties": { "A": {},\n"A": {} } }', /:2: "A" is given twice/],
  ['['.repeat(100_000), /nested deeper than the limit/],
  [' '.repeat(2 ** 22), /limit of 2 MiB/],
  ['[]', /must be a JSON object/],
  [{ properties: {} }, /needs "x-entry-point"/],
  [
    withQuery({ 'x-limits': [{ minimun: 4 }] }),
    /mine.json:9: properties\/CL_X\/x-limits\/0\/minimun: unknown keyword; did you mean minimum/,
  ],
  [withQuery({ 'x-value': '4F00' }), /x-value: it must be a whole number/],
  [withQuery({ 'x-value': '0x1002' }), /already CL_DEVICE_MAX_COMPUTE_UNITS/],
  [withQuery(ref('cl_unit')), /\$ref: unknown type cl_unit; did you mean/],
  [withQuery({ $ref: undefined }), /needs a type/],
  [withQuery({ 'x-when': 'gpu &&' }), /x-when: expected a feature/],
  [withQuery({ 'x-when': 'imges' }), /unknown feature imges; did you mean images/],
  [withQuery({ 'x-limits': [{ 'x-when': 'gpu' }] }), /limits nothing/],
  [withQuery({ ...ref('string'), minimum: 4 }), /minimum: it limits a number/],
  [withQuery({ ...ref('string'), pattern: '(' }), /pattern: Invalid regular expression/],
  [withQuery({}, { 'x-entry-point': 'clGetDevicInfo' }), /did you mean clGetDeviceInfo/],
  [
    withQuery(
      {},
      {
        'x-entry-point': 'clGetACME',
        'x-object': 'device',
        'x-prototype': 'status(ptr u32 u32 size ptr ptr)',
      },
    ),
    /x-prototype: .* needs "x-object": "own"/,
  ],
  [schemaOf({ 'CL_X */': {} }), /must be a name as C/],
  [
    schemaOf({ CL_DEVICE_LOCAL_MEM_SIZ: { minimum: 1 } }),
    /needs a type.*; did you mean CL_DEVICE_LOCAL_MEM_SIZE/,
  ],
  [schemaOf({ CL_DEVICE_NAME: ref('cl_uint') }), /already has the type string/],
  [schemaOf({ CL_PLATFORM_NAME: { minLength: 1 } }), /is a query of clGetPlatformInfo/],
  [schemaOf({ CL_DEVICE_TYPE: { contains: { const: 'GPU' } } }), /has no member GPU/],
  [withType({ 'x-form': 'unsigned', 'x-width': 3 }), /"x-width" must be one of/],
  [withType({ 'x-form': 'struct', properties: { self: { $ref: '#/$defs/t' } } }), /holds itself/],
  [withType(bits({ const: 'CL_A_ACME', 'x-value': '0x3' })), /single bit/],
  [withType(bits({ const: 'CL_LOCAL', 'x-value': '0x8' })), /CL_LOCAL already has the value 0x1/],

  // Keywords, and their values.
  [withQuery({ 'x-wen': 'gpu' }), /x-wen: unknown keyword; did you mean x-when/],
  [withQuery({ when: 'gpu' }), /when: .*did you mean x-when/],
  [withQuery({ limits: [] }), /limits: .*did you mean x-limits/],
  [withQuery({ 'x-unit': 'byte' }), /x-unit: .*did you mean bytes/],
  [withQuery({ 'x-better': 'heigher' }), /did you mean higher/],
  [withQuery({ 'x-throws': { when: 'gpu', code: 'invalid' } }), /x-throws: this keyword is only for SYCL/],
  [withQuery({ minimum: '4' }), /minimum: it must be a number/],
  [withQuery({ 'x-aliases': ['CL_DEVICE_NAME'] }), /CL_DEVICE_NAME is already a query/],
  [withType({ 'x-form': 'unsinged', 'x-width': 4 }), /did you mean unsigned/],
  [withExtension({ need: ['gpu'] }), /did you mean needs/],
  [schemaOf({ CL_DEVICE_NAME: { 'x-volatile': true } }), /x-volatile: the catalogue says otherwise/],
  [schemaOf({ CL_DEVICE_NAME: { 'x-value': '0x1' } }), /x-value: the catalogue says otherwise/],

  // Names in conditions.
  [when('opencl-3+'), /unknown feature opencl-3\+; did you mean opencl-3\./],
  [when('opencl-2.5+'), /unknown feature opencl-2.5\+/],
  [when('GPU'), /unknown feature GPU; did you mean gpu/],
  [when('gpu and images'), /expected && or \|\| but found and/],
  [when('platform-imges'), /unknown feature platform-imges/],
  [when('cl_khr_fp46'), /x-when: unknown extension cl_khr_fp46.*did you mean cl_khr_fp/],
  [when('cl_khr_doubles'), /unknown extension cl_khr_doubles/],
  [when('cl_intel_subgroup'), /did you mean cl_intel_subgroups/],
  [when('__opencl_c_image'), /did you mean __opencl_c_images/],
  [when('CL_DEVICE_ADRESS_BITS == 64'), /did you mean CL_DEVICE_ADDRESS_BITS/],
  [when('CL_DEVICE_TYPE has CL_DEVICE_TYPE_GUP'), /no member CL_DEVICE_TYPE_GUP/],
  [withQuery({ 'x-advisory': 'ture' }), /x-advisory: unknown feature ture/],
  [withQuery({ 'x-defined-when': 'imges' }), /x-defined-when: unknown feature/],
  [
    withQuery({ ...ref('cl_mem_flags'), 'x-withdrawn': { CL_MEM_READ_ONLY: 'imges' } }),
    /CL_MEM_READ_ONLY: unknown feature/,
  ],
  [
    withQuery({ 'x-when': 'cl_acme_widgets', 'x-limits': [{ 'x-when': 'cl_acme_widgest', minimum: 1 }] }),
    /did you mean cl_acme_widgets/,
  ],
  [withExtension({ needs: ['gpu', 'opencl2.0+'] }), /needs\/1: unknown feature/],
  [withExtension({ 'macro-advisory': 'gup' }), /macro-advisory: unknown feature/],
  [withExtension({ 'functions-when': { imges: ['clTuneACME'] } }), /functions-when\/imges: unknown feature/],

  // Other names.
  [withQuery({ 'x-covers': ['CALL-5'] }), /x-covers\/0: unknown requirement CALL-5; did you mean/],
  [withExtension({ covers: ['CAL-05'] }), /did you mean CALL-05/],
  [
    withQuery({}, { 'x-entry-point': 'clGetDevicInfo', 'x-object': 'device' }),
    /did you mean clGetDeviceInfo/,
  ],
  [schemaOf({ cl_device_name: { minLength: 1 } }), /did you mean CL_DEVICE_NAME/],
  [
    schemaOf({}, { $defs: { cl_device_typ: { items: bits({ const: 'CL_A', 'x-value': 64 }).items } } }),
    /did you mean cl_device_type/,
  ],
  [on('MAX_SAMPLERS', ref('power_of_tow')), /did you mean power_of_two/],
  [on('TYPE', { not: { contains: { enum: ['CL_DEVICE_TYPE_CUP'] } } }), /enum\/0: its type has no member/],
  [on('TYPE', { not: { contains: { const: '0x4' } } }), /did you mean CL_DEVICE_TYPE_GPU/],
  [on('LOCAL_MEM_TYPE', { const: 'LOCAL' }), /no member LOCAL.*CL_LOCAL/],
  [
    on('ILS_WITH_VERSION', { contains: { properties: { nmae: { const: 'SPIR-V' } } }, description: 'x' }),
    /no field nmae; did you mean name/,
  ],
  [on('PCI_BUS_INFO_KHR', { required: ['pci_buss'], description: 'x' }), /did you mean pci_bus/],
  [
    withQuery({ ...ref('cl_mem_flags'), 'x-withdrawn': { CL_MEM_READONLY: 'gpu' } }),
    /did you mean CL_MEM_READ_ONLY/,
  ],

  // What no driver could meet, or none could break.
  [on('IMAGE_SUPPORT', { const: 'CL_TRUE' }), /"CL_TRUE" is not a value of its type/],
  [on('IMAGE_SUPPORT', { const: 1 }), /1 is not a value of its type/],
  [on('ADDRESS_BITS', { enum: [32, '64'] }), /enum\/1: "64" is not a value/],
  [on('LOCAL_MEM_TYPE', { const: 1 }), /1 is not a value/],
  [on('NUMERIC_VERSION', { const: '3.0' }), /"3.0" is not a value/],
  [on('TYPE', { const: 'CL_DEVICE_TYPE_GPU' }), /is a list; put it under "items" or "contains"/],
  [on('EXTENSIONS', { contains: { const: 'cl_khr_fp64' } }), /it limits a list, and this value is a text/],
  [on('NAME', ref('count_below_2147483648')), /this value is a text/],
  [on('MAX_SAMPLERS', { type: 'string', minimum: 1 }), /type: this value is a number/],
  [on('MAX_SAMPLERS', { minimum: 16, maximum: 8 }), /no value could pass/],
  [on('MAX_SAMPLERS', { then: { minimum: 16 } }), /need each other/],
  [withQuery({ type: 'array' }), /type: this value is a number/],
  [withType({ 'x-form': 'unsigned', 'x-width': 4, type: 'string' }), /type: this value is a number/],
  [withType(bits({ const: 'CL_A_ACME' })), /and an "x-value"/],
  [withType(bits({ 'x-value': 1 })), /needs its name in "const"/],

  // SYCL.
  [ofSycl({}, { 'x-entry-point': 'sycl::info::devcie' }), /did you mean device/],
  [ofSycl({ max_compute_unit: { minimum: 1 } }), /did you mean max_compute_units/],
  [ofSycl({ max_compute_unit: ref('uint32_t') }), /did you mean max_compute_units/],
  [ofSycl({ max_compute_units: ref('size_t') }), /already has the type std::uint32_t/],
  [ofSycl({ aspects: { contains: { const: 'fp46' } } }), /no member fp46; did you mean fp/],
  [ofSycl({ name: { 'x-limits': [ref('power_of_two')] } }), /unknown type power_of_two/],
  [ofSycl({ name: { 'x-limits': [{ 'x-revision': 21, minLength: 1 }] } }), /21 is not a known revision/],
  [withDescriptor(ref('uint32')), /did you mean uint32_t/],
  [withDescriptor({ 'x-value': 1 }), /x-value: this keyword is only for OpenCL/],
  [withDescriptor({ 'x-advisory': 'gpu' }), /for SYCL it is true or false/],
  [withDescriptor({ 'x-when': 'aspect-fp46' }), /unknown feature aspect-fp46/],
  [withDescriptor({ 'x-when': 'aspect-ext_intel_matirx' }), /did you mean aspect-ext_intel_matrix/],
  [withDescriptor({ 'x-when': 'max_compute_unit > 1' }), /did you mean max_compute_units/],
  [
    withDescriptor({ 'x-extension': 'SYCL_EXT_INTEL_DEVICE_INF-5+' }),
    /did you mean SYCL_EXT_INTEL_DEVICE_INFO/,
  ],
  [withDescriptor({ 'x-throws': { when: 'gup', code: 'invalid' } }), /when: unknown feature gup/],
  [
    withDescriptor({ 'x-throws': { when: 'gpu', code: 'invlid' } }),
    /code: invlid is not an errc; did you mean invalid/,
  ],
  [withDescriptor({ 'x-opencl': { query: 'CL_DEVICE_MAX_SAMPLER' } }), /did you mean CL_DEVICE_MAX_SAMPLERS/],
  [withDescriptor({ 'x-opencl': { query: 'CL_DEVICE_NAME', reading: 'word' } }), /reading: .*words/],
];

describe("a mistake in a user's schema", () => {
  afterEach(() => useSchemas({}));

  for (const [schema, message] of MISTAKES) {
    it(`is refused with ${message}`, async () => {
      const error = await use(schema).catch((thrown) => thrown);
      expect(error).to.be.instanceOf(UserError);
      expect(error.message)
        .to.match(/mine\.json:\d+: /)
        .and.to.match(message);
    });
  }
});
