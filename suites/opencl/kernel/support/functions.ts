/** The kernel functions that are asked, with what each one declares. */
import type { Dimensions, OpenclDevice } from 'infocheck';
import { IL_KERNEL } from '../../program/support/spirv.ts';
import { once } from '../../support/once.ts';
import { ODD_NAMES, ODD_SPELLINGS, signatures, type Parameter } from './signatures.ts';
import { HINTS, LOCAL_VARIABLE_BYTES, requiredSize, sizeAttribute } from './sources.ts';

export interface KernelFunction {
  kernel: string;
  parameters: Parameter[];
  attributes?: string[];
  size?: number[];
  subGroupSize?: number;
  localBytes?: number;
  privateBytes?: number;
  /** Its source, if the shared program lacks it. */
  source?: string;
  /** A kernel of the same program that differs in its name alone. */
  twin?: string;
  from?: 'binary' | 'link' | 'rebuild' | 'IL' | 'built-in kernel';
  /** Its place in CL_DEVICE_BUILT_IN_KERNELS. */
  listedAt?: number;
}

/** These are also made in every other way. */
export const COMMON = ['observe', 'sized', 'hinted', 'shares_local'];

const INT: Parameter = ['int unused', 'int'];
const pointer = (space: string, type: string, name: string): Parameter[] => [
  [`${space} ${type} *${name}`, `${type}*`, space.toUpperCase()],
];

function declaring(kernel: string, attributes: string[], parameters = [INT], body = ''): KernelFunction {
  const head = `kernel ${attributes.length > 0 ? `__attribute__(( ${attributes.join(' ,\n')} ))` : ''}`;
  const source = `${head} void ${kernel}(${parameters.map(([one]) => one).join(', ')}) {${body}}\n`;
  return { kernel, parameters, attributes, source };
}

export const kernelFunctions = once((device: OpenclDevice): Dimensions<KernelFunction>[string] => {
  const sized = { size: requiredSize(device), attributes: [sizeAttribute(device)] };
  const [words, localBytes] = [pointer('global', 'uint', 'words'), LOCAL_VARIABLE_BYTES];
  const subGroupSize = device
    .reported('CL_DEVICE_SUB_GROUP_SIZES_INTEL', [])
    .value.map(Number)
    .find((size) => size >= 8);
  const keeping = (space: string, size: number): string =>
    `${space} volatile int tile[${size / 4}]; tile[unused] = tile[get_local_id(0)];`;
  const mostLocal = 4 * Math.floor((3 * device.reported('CL_DEVICE_LOCAL_MEM_SIZE', 0).number) / 16);
  const vectorHints = ['float', 'int', 'uint4', 'char16', 'ushort2'].map((type) => [
    `with-a-hint-of-${type}`,
    declaring(`hints_${type}`, [`vec_type_hint(${type})`]),
  ]);
  const declared = Object.entries(signatures(device)).map(([kernel, [, ...parameters]]) => [
    kernel.replace(/^kernel_.*/, 'with-long-names').replaceAll('_', '-'),
    { kernel, parameters },
  ]);
  return {
    'with-one-argument': { kernel: 'observe', parameters: pointer('global', 'uchar4', 'seen') },
    'without-argument-info': { kernel: 'plain', parameters: pointer('global', 'int', 'out') },
    'without-arguments': { kernel: 'nothing', parameters: [], ...sized, localBytes },
    'with-a-required-size': { kernel: 'sized', parameters: pointer('global', 'int', 'unused'), ...sized },
    'with-hints': { kernel: 'hinted', parameters: [INT], attributes: HINTS },
    'with-local-arguments': {
      kernel: 'shares_local',
      parameters: [...words, ...pointer('local', 'uint', 'left'), ...pointer('local', 'uint', 'right')],
      localBytes: localBytes / 4,
    },
    'with-a-local-variable': {
      ...declaring('other_tile', [], [INT], keeping('local', localBytes)),
      localBytes,
    },
    ...(mostLocal > localBytes && {
      'with-a-large-local-variable': {
        ...declaring('large_tile', [], [INT], keeping('local', mostLocal)),
        localBytes: mostLocal,
      },
    }),
    'with-a-private-array': {
      ...declaring('own_tile', [], [INT], keeping('private', 1024)),
      privateBytes: 1024,
    },
    'without-attributes': declaring('empty', []),
    'whose-name-starts-another': { ...declaring('other', []), twin: 'empty' },
    'with-a-size-hint': declaring('hints_size', ['work_group_size_hint(1,1,1)']),
    'for-one-item': { ...declaring('alone', ['reqd_work_group_size(1,1,1)', ...HINTS]), size: [1, 1, 1] },
    ...Object.fromEntries([...vectorHints, ...declared]),
    'with-odd-spellings': declaring('spelled', [], ODD_SPELLINGS),
    'with-odd-names': declaring('named', [], ODD_NAMES),
    ...(subGroupSize && {
      'with-a-sub-group-size': {
        when: 'cl_intel_required_subgroup_size',
        ...declaring('grouped', [`intel_reqd_sub_group_size(${subGroupSize})`]),
        subGroupSize,
      },
    }),
    'from-SPIR-V': { when: 'spirv', from: 'IL', kernel: IL_KERNEL, parameters: [] },
    'built-in': { when: 'built-in-kernels', from: 'built-in kernel', listedAt: 0, parameters: [] },
    'last-built-in': { when: 'built-in-kernels', from: 'built-in kernel', listedAt: -1, parameters: [] },
  };
});
