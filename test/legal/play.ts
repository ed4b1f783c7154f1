/** Makes the faulty test driver answer, and compile, as a legal device does. */
import { extensions as knownExtensions, queries } from '../../runner/opencl/catalogue/queries.ts';
import { OpenclFeatures } from '../../runner/opencl/features.ts';
import type { DeviceRecord } from '../../runner/report/model.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import { beforeSource, says } from '../support/faulty-driver/shorthand.ts';
import { LEGAL_DEVICES, type LegalDevice, type LegalName } from './devices.ts';
import { enforcement } from './enforce.ts';
import { REPAIRS_OF } from './repairs.ts';

const FUNCTIONS_SINCE = {
  '2.0': 'cl@(CreateCommandQueueWithProperties|*Pipe*|*SVM*|CreateSamplerWithProperties|SetKernelExecInfo)',
  '2.1':
    'cl@(*Timer|CreateProgramWithIL|CloneKernel|GetKernelSubGroupInfo|SetDefaultDevice*|EnqueueSVMMigrateMem)',
  '2.2': 'clSetProgram*',
  '3.0': 'cl@(CreateBufferWithProperties|CreateImageWithProperties|SetContextDestructorCallback)',
} as const;

function answersOf({ version, extensions, answers }: LegalDevice): LegalDevice['answers'] {
  return {
    CL_PLATFORM_VERSION: `OpenCL ${version} legal`,
    CL_PLATFORM_PROFILE: answers.CL_DEVICE_PROFILE!,
    CL_PLATFORM_EXTENSIONS: 'cl_khr_icd',
    CL_DEVICE_VERSION: `OpenCL ${version} legal`,
    CL_DEVICE_OPENCL_C_VERSION: `OpenCL C ${version} legal`,
    CL_DEVICE_EXTENSIONS: extensions.join(' '),
    CL_KERNEL_WORK_GROUP_SIZE: answers.CL_DEVICE_MAX_WORK_GROUP_SIZE!,
    CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE: 1,
    ...answers,
  };
}

/** The queries of later versions and of extensions that are not listed are unknown names. */
function unknownQueries(values: LegalDevice['answers']): Fault[] {
  const record = (kind: string) => ({ kind, values, errors: {} }) as DeviceRecord;
  const platform = new OpenclFeatures(record('platform'));
  const device = new OpenclFeatures(record('device'), platform);
  const known = queries.filter(({ object, when }) => (object === 'platform' ? platform : device).holds(when));
  return queries
    .filter((query) => !known.some((one) => one.entryPoint === query.entryPoint && one.value === query.value))
    .map(({ name }) => ({ query: name, status: 'CL_INVALID_VALUE' }));
}

/** An older driver's dispatch table has no such entry, so the call is the end of the process. */
function laterFunctions({ version }: LegalDevice): Fault[] {
  return Object.entries(FUNCTIONS_SINCE)
    .filter(([since]) => since > version)
    .map(([, call]) => ({ call, crash: 'segfault' }));
}

function compiler({ version, extensions, answers }: LegalDevice): Fault[] {
  const isEmbedded = answers.CL_DEVICE_PROFILE === 'EMBEDDED_PROFILE';
  const withVectors = (type: string) => ['', 2, 3, 4, 8, 16].map((width) => `${type}${width}`);
  const absentTypes = [
    ...withVectors('double'),
    ...(isEmbedded ? ['long', 'ulong'].flatMap(withVectors) : []),
    ...(answers.CL_DEVICE_IMAGE3D_MAX_WIDTH ? [] : ['image3d_t']),
  ];
  const absentMacros = knownExtensions.filter((name) => !extensions.includes(name));
  const laterLanguages = version === '1.2' ? '2.0|3.?|C++' : '3.?|C++';
  return [
    ...beforeSource(
      ...[...absentMacros, '__OPENCL_VERSION__'].map((macro) => `#undef ${macro}`),
      `#define __OPENCL_VERSION__ ${Number(version) * 100}`,
      ...(isEmbedded ? ['#define __EMBEDDED_PROFILE__ 1'] : []),
      ...absentTypes.map((type) => `#define ${type} this_device_has_no_${type}`),
    ),
    {
      call: 'cl@(Build|Compile)Program',
      argument: { index: 3, matches: `*-cl-std=CL@(${laterLanguages})*` },
      status: 'CL_INVALID_BUILD_OPTIONS',
    },
  ];
}

function faultsOf(name: LegalName): Fault[] {
  const device: LegalDevice = LEGAL_DEVICES[name];
  const answers = answersOf(device);
  return [
    ...laterFunctions(device),
    ...unknownQueries(answers),
    ...Object.entries(answers).map(([query, answer]): Fault => ({
      ...says(query, answer),
      when: 'answered',
    })),
    ...enforcement(device),
    ...compiler(device),
    ...REPAIRS_OF[device.wraps]!,
  ];
}

/** `more` are faults to plant in the legal device. */
export const legalDriver = (name: LegalName, more: Fault[] = []) =>
  faultyDriver([...faultsOf(name), ...more], { wraps: LEGAL_DEVICES[name].wraps });
