/** All that the probe and reproducers can call, and the call that a step stands for. */
import type { Value } from '../../report/model.ts';
import { groupBy } from '../../report/results.ts';
import { allDescriptors, fullName } from '../catalogue/descriptors.ts';
import { cataloguedFunctions, declared, isWord, shortened } from '../catalogue/functions.ts';
import type { Descriptor, SyclFunction } from '../catalogue/model.ts';
import { OPENCL, typeAskedBy, type Question } from '../evidence.ts';
import { helperFunctions } from './helpers.ts';
import { native, OPENCL_BACKEND, throwOnStatus, typeOfObject } from './objects.ts';

const DPCPP = '__LIBSYCL_MAJOR_VERSION';

/** The classes whose `get_backend_info` is asked for. */
export const BACKEND_CLASSES = ['platform', 'device', 'context', 'queue', 'event', 'kernel'];

/** The member function that takes the descriptors of one namespace of `sycl::info`. */
interface Getter {
  owner: string;
  member: string;
  argument?: string;
}

/** Any other namespace goes to a plain `get_info` of the class of the same name. */
const SPECIAL_GETTERS: Record<string, Getter> = {
  event_profiling: { owner: 'event', member: 'get_profiling_info' },
  kernel_device_specific: { owner: 'kernel', member: 'get_info', argument: '@peer' },
  kernel_queue_specific: { owner: 'kernel', member: 'ext_oneapi_get_info', argument: '@queue' },
};

export function getterOf(namespace: string): Getter {
  return SPECIAL_GETTERS[namespace] ?? { owner: namespace, member: 'get_info' };
}

/** Such as `info::device::name`. */
export function shortName({ cpp }: Descriptor): string {
  return cpp.replace('sycl::', '').replace(/(?<=<).*::/, '');
}

/** Such as `device.get_info<info::device::name>()`. */
export function describeCall(object: string, descriptor: Descriptor): string {
  return `${object}.${getterOf(descriptor.object).member}<${shortName(descriptor)}>()`;
}

/** A member function without arguments, whose key is the whole question. */
const fixed = (
  owner: string,
  question: string,
  returns: string,
  code: SyclFunction['code'],
): SyclFunction => ({
  ...declared(`${returns} ${owner}::ask() const`, code),
  key: question,
  name: question,
  isVariable: true,
});

function descriptorCall(descriptor: Descriptor): SyclFunction {
  const { owner, member, argument } = getterOf(descriptor.object);
  const args = [argument, descriptor.arguments].filter(Boolean).join(', ');
  const returns = descriptor.element + (descriptor.type.startsWith('std::vector') ? '[]' : '');
  return {
    ...fixed(owner, fullName(descriptor), returns, `$0.template ${member}<${descriptor.cpp}>(${args})`),
    descriptor,
    isConst: false,
    needs: descriptor.extension === 'dpcpp' ? DPCPP : undefined,
  };
}

const kernelQuery = (type: string, call: string, query: string, input = ''): SyclFunction => ({
  ...fixed('kernel', `${OPENCL}(${query})`, 'size_t', [
    `${type} value = 0;`,
    `cl_int status = ${call}(${native('$0')}, ${native('@peer')}, ${query}, ${input}sizeof value, &value, nullptr);`,
    throwOnStatus(call),
    'return value;',
  ]),
  needs: OPENCL_BACKEND,
});

/** SYCL defines no backend descriptor. DPC++ takes these of SYCL's own as such. */
const BACKEND_DESCRIPTORS = ['platform::version', 'device::version', 'device::backend_version'];

const backendCalls = (): SyclFunction[] => [
  ...BACKEND_DESCRIPTORS.map((name) => ({
    ...fixed(
      'device',
      `get_backend_info<${name}>()`,
      'string',
      `$0.template get_backend_info<sycl::info::${name}>()`,
    ),
    needs: DPCPP,
  })),
  kernelQuery('std::size_t', 'clGetKernelWorkGroupInfo', 'CL_KERNEL_WORK_GROUP_SIZE'),
  kernelQuery('std::size_t', 'clGetKernelWorkGroupInfo', 'CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE'),
  kernelQuery('cl_ulong', 'clGetKernelWorkGroupInfo', 'CL_KERNEL_PRIVATE_MEM_SIZE'),
  kernelQuery('std::size_t', 'clGetKernelSubGroupInfo', 'CL_KERNEL_MAX_NUM_SUB_GROUPS', '0, nullptr, '),
  kernelQuery('std::size_t', 'clGetKernelSubGroupInfo', 'CL_KERNEL_COMPILE_NUM_SUB_GROUPS', '0, nullptr, '),
];

interface Table {
  descriptors: Descriptor[];
  byKey: Map<string, SyclFunction>;
  byName: Map<string, SyclFunction[]>;
}

let table: Table | undefined;

/** Made again when users' schemas have changed the descriptors. */
function currentTable(): Table {
  const descriptors = allDescriptors();
  if (table?.descriptors === descriptors) return table;
  const all = [
    ...descriptors.map(descriptorCall),
    ...cataloguedFunctions(),
    ...helperFunctions(),
    ...backendCalls(),
  ];
  const byKey = new Map(all.map((one) => [one.key, one]));
  return (table = { descriptors, byKey, byName: groupBy(all, ({ name }) => name) });
}

export const allFunctions = (): SyclFunction[] => [...currentTable().byKey.values()];

const functionAt = (key: string): SyclFunction | undefined => currentTable().byKey.get(key);

/** The function whose types a question asks for, if it does. */
export const functionTypedBy = (question: string): SyclFunction | undefined =>
  functionAt(typeAskedBy(question) ?? '');

export const overloadsOf = (name: string): SyclFunction[] => currentTable().byName.get(name) ?? [];

/** The class of a member function, such as `kernel_bundle<input>`. */
export const ownerOf = ({ isMember, parameters: [first = ''] }: SyclFunction): string | undefined =>
  isMember ? shortened(first) : undefined;

export interface Call {
  callee: SyclFunction;
  /** An object or an enumerator is given by its name. A member function's own object comes first. */
  args: Value[];
}

/** A question that is fixed, or that gives a named object at most one word, is all that its step needs to say. */
export function callOf({ object, question, call, args }: Question): Call | undefined {
  const stated = functionAt(call ?? question);
  if (stated) return { callee: stated, args: args ?? [object] };
  const [, name = '', word] = /^(\w+)\((\w+)?\)$/.exec(question) ?? [];
  const own = word ? [object, word] : [object];
  const callee = overloadsOf(name).find(
    (one) => ownerOf(one) === typeOfObject(object) && one.parameters.length === own.length,
  );
  return callee && { callee, args: own };
}

/** The names of the objects among a call's arguments. */
export function objectsIn({ callee, args }: Call): string[] {
  return args.flatMap((one, at) => (isWord(callee.parameters[at] ?? '') ? [] : [one].flat().map(String)));
}

/** Such as `get_devices(cpu)`: the call without a member function's own object. */
export function questionFor({ callee: { name, isMember, isVariable, parameters }, args }: Call): string {
  const texts = args.map((one, at) => {
    if (Array.isArray(one)) return `{${one.join(', ')}}`;
    return parameters[at] === 'string' ? `"${one}"` : one;
  });
  return isVariable ? name : `${name}(${texts.slice(Number(isMember)).join(', ')})`;
}

/** Objects that are made alike are told apart by a label, which means nothing to a reader. */
export const withoutLabels = (text: string): string => text.replace(/#[\w-]+/g, '');

/** The whole call, much as C++ has it. */
export function describe(call: Call): string {
  const { callee, args } = call;
  if (callee.descriptor) return withoutLabels(describeCall(String(args[0]), callee.descriptor));
  return withoutLabels(callee.isMember ? `${args[0]}.${questionFor(call)}` : questionFor(call));
}

/** The function alone, whatever its arguments and those of its template, such as `queue::has_property()`. */
export function titleOf(callee: SyclFunction): string {
  if (callee.descriptor || callee.name.endsWith(')')) return callee.name;
  const name = [ownerOf(callee), callee.name].filter(Boolean).join('::');
  return name.replace(/<.*?>/g, '') + (callee.isVariable ? '' : '()');
}

/** Such as `get_devices`: the name that all overloads of a function share, and that the ids of its checks end with. */
export const plainNameOf = (callee: SyclFunction): string => titleOf(callee).replace(/^\w+::|\(\)$/g, '');
