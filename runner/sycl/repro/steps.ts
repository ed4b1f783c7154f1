/** The C++ that repeats one entry of a record's evidence. */
import { identifier } from '../../opencl/repro/c-text.ts';
import type { DeviceRecord } from '../../report/model.ts';
import type { Descriptor } from '../catalogue/model.ts';
import { describeMaking, RECIPES, typeOfObject, withObjects } from '../cpp/objects.ts';
import { allCalls } from '../cpp/questions.ts';
import { MAKE, OPENCL, splitKey, typeAskedBy, type Outcome } from '../evidence.ts';
import { scalar, unwritable, type Shape } from './values.ts';

export interface Step {
  /** An expression, in which `@name` stands for an object. */
  code: string;
  /** What a reader is told was asked. */
  label: string;
  shape: Shape;
  outcome: Outcome;
  descriptor?: Descriptor;
  isType?: boolean;
  /** The object that it makes, if it asks nothing. */
  makes?: string;
}

export function indented(lines: string[]): string {
  return lines.join('\n').replace(/^/gm, '  ');
}

function expression(code: string | string[]): string {
  return Array.isArray(code) ? `[&] {\n${indented(code)}\n}()` : code;
}

function shapeOfCall(question: string): Shape {
  if (question === 'get_backend()') return scalar('backend');
  return scalar(
    question.startsWith('get_backend_info') ? 'string' : question.startsWith(OPENCL) ? 'size_t' : 'bool',
  );
}

/** Undefined for an answer that came from the OpenCL backend, and not through SYCL. */
export function stepAt(key: string, { evidence }: DeviceRecord): Step | undefined {
  const [object, question] = splitKey(key);
  const outcome = (evidence[key] ?? {}) as Outcome;
  if (object === OPENCL) return undefined;
  if (question === MAKE)
    return {
      code: `(@${object}, true)`,
      label: describeMaking(object),
      shape: scalar('bool'),
      outcome,
      makes: object,
    };
  const [, aspect] = /^has\((\w+)\)$/.exec(question) ?? [];
  if (aspect)
    return {
      code: `@${object}.has(sycl::aspect::${aspect})`,
      label: `${object}.has(${aspect})`,
      shape: scalar('bool'),
      outcome,
    };
  const typed = typeAskedBy(question);
  const { code, owner, descriptor } =
    allCalls().find((call) =>
      typed
        ? call.question === typed
        : call.question === question && `sycl::${call.owner}` === typeOfObject(object),
    ) ?? unwritable();
  const peer = `${object}-device` in RECIPES ? `@${object}-device` : '@device';
  const call = expression(code)
    .replace('.template ', '.')
    .replace(/\bone\b/g, `@${typed ? owner : object}`)
    .replaceAll('@peer', peer);
  return {
    // A type needs no object.
    code: typed ? withObjects(call, (name) => `std::declval<sycl::${name}>()`) : call,
    label: descriptor?.name ?? question,
    shape: descriptor
      ? { element: descriptor.element, isVector: descriptor.type.startsWith('std::vector') }
      : shapeOfCall(question),
    outcome,
    descriptor,
    isType: Boolean(typed),
  };
}

/** Puts before the lines the declarations of the objects that they use, other than `platform` and `device`. */
export function withDeclarations(lines: string[]): string[] {
  const declarations = new Map<string, string>();
  const spell = (name: string): string => {
    const [, index] = /^device-(\d+)$/.exec(name) ?? [];
    if (index) return `platform.get_devices().at(${index})`;
    if (name === 'platform' || name === 'device') return name;
    const { type, code } = Object.hasOwn(RECIPES, name) ? RECIPES[name]! : unwritable();
    const variable = identifier(name);
    if (!declarations.has(name))
      declarations.set(name, `${type} ${variable} = ${withObjects(expression(code), spell)};`);
    return variable;
  };
  const body = lines.map((line) => withObjects(line, spell));
  return [...declarations.values(), ...body];
}
