/** The probe's parts: one line of C++ for each object, question and type, so that any of them can be left out. */
import { allDescriptors, syclEnums, syclTypes } from '../catalogue/descriptors.ts';
import { DECLARES_BACKEND_INFO, MAKE, OPENCL_PLACE, typeAskedBy, type Question } from '../evidence.ts';
import { KERNEL_NAMES, native, OPENCL_BACKEND, MAKERS, typeOfObject, withObjects } from './objects.ts';
import { allCalls, BACKEND_CLASSES, getterOf, type CppCall } from './questions.ts';

export interface Part {
  name: string;
  code: string;
  /** The macro without which it is not compiled. */
  needs?: string;
}

/** By an enumeration's own name: what the headers seem to list in it. */
export type Enumerators = (name: string) => string[];

/** AdaptiveCpp's `sycl::backend` is an alias of an enumeration with another name. */
const BACKENDS = ['opencl', 'ocl', 'level_zero', 'cuda', 'hip', 'omp'];

/** The name under which the probe knows a question. */
export function requestName({ object, question }: Question): string {
  if (question === MAKE || question.startsWith(DECLARES_BACKEND_INFO)) return question;
  const typed = typeAskedBy(question);
  if (typed) return `type:${getterOf(typed.split('::')[0] as string).owner}:${typed}`;
  return `${typeOfObject(object).replace('sycl::', '')}:${question}`;
}

/** The part that adds this name to the probe. A descriptor's part adds its type too, and one part adds every `has`. */
export function partAdding(name: string): string {
  return name.replace(/^type:/, '').replace(/:has\(.*/, ':has');
}

function inProbe(code: string | string[]): string {
  const text = [code].flat().join(' ');
  return withObjects(text, (name) => (name === 'peer' ? 'peer()' : `use<${typeOfObject(name)}>("${name}")`));
}

function callPart({ owner, question, code, descriptor, needs }: CppCall): Part {
  const name = `${owner}:${question}`;
  const types = [`sycl::${owner}`, descriptor?.cpp].filter(Boolean).join(', ');
  const call = Array.isArray(code)
    ? `[](sycl::${owner} &one) { ${inProbe(code)} }`
    : `CALL(${inProbe(code)})`;
  return { name, code: `addCall<${types}>(${JSON.stringify(name)}, ${call});`, needs };
}

function enumPart(type: string, known: string[], listedIn: Enumerators): Part {
  const names = new Set([...known, ...listedIn(type.replace(/.*::/, ''))]);
  return {
    name: type,
    code: `{ using Enum = ${type}; ${[...names].map((name) => `MEMBER(${name})`).join(' ')} }`,
  };
}

function placePart(owner: string, list: string): Part {
  const name = `${owner}:${OPENCL_PLACE}`;
  const place = `placeIn(${native(`@${owner}`)}, [](auto... room) { ${list}; })`;
  return { name, code: `addQuestion("${name}", [] { return ${inProbe(place)}; });`, needs: OPENCL_BACKEND };
}

export function probeParts(listedIn: Enumerators): Part[] {
  const enums = [...Object.keys(syclEnums), 'architecture'];
  return [
    enumPart('sycl::backend', BACKENDS, listedIn),
    ...enums.map((type) => enumPart(syclTypes[type] as string, Object.keys(syclEnums[type] ?? {}), listedIn)),
    { name: 'exceptions', code: 'addExceptions<sycl::exception, sycl::errc>();' },
    ...['platform', 'device'].map((owner) => ({
      name: `${owner}:has`,
      code: `addAspects<sycl::${owner}, sycl::aspect>("${owner}");`,
    })),
    ...[...new Set(allDescriptors().map(({ type }) => type))].map((type) => ({
      name: `spelling:${type}`,
      code: `addSpelling("${type}", typeid(${type}));`,
    })),
    ...Object.entries(MAKERS).map(([name, { type, code, needs }]) => ({
      name,
      code: `addMaker("${name}", []() -> std::any { return []() -> ${type} { ${inProbe(Array.isArray(code) ? code : `return ${code};`)} }(); });`,
      needs,
    })),
    ...allCalls().map(callPart),
    ...BACKEND_CLASSES.map((owner) => ({
      name: `${DECLARES_BACKEND_INFO}${owner}`,
      code: `addQuestion("${DECLARES_BACKEND_INFO}${owner}", declaresBackendInfo<sycl::${owner}>);`,
    })),
    placePart('platform', 'clGetPlatformIDs(room...)'),
    placePart('device', `clGetDeviceIDs(${native('@platform')}, CL_DEVICE_TYPE_ALL, room...)`),
  ];
}

/** The text of parts.inc. A part's place in the list is its line number, less two. */
export function partsFile(parts: Part[]): string {
  const start = `${KERNEL_NAMES.map((name) => `class ${name};`).join(' ')} void addParts() {`;
  return [start, ...parts.map(({ code }) => code), '}\n'].join('\n');
}

export function partAtLine(parts: Part[], line: number): Part | undefined {
  return parts[line - 2];
}
