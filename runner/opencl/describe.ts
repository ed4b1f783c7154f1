/** Calls in words, for messages. */
import { CALLBACKS } from './functions.ts';
import { findQuery, queries } from './catalogue/queries.ts';
import { describeCallShape, type CallName } from './query-calls.ts';
import { argumentsOf, symbolOf, type Argument, type Step } from './recipe.ts';

const LONGEST_TEXT = 64;

/** Numbers that stand for a constant when they are all of an argument. */
const ALL_BITS: Record<string, string> = { '0xFFFFFFFF': 'CL_DEVICE_TYPE_ALL' };

const OUTPUT_NAMES: Record<string, string> = {
  cl_uint: 'count',
  size_t: 'size',
  cl_device_id: 'device',
  cl_platform_id: 'platform',
  cl_kernel: 'kernel',
  cl_image_format: 'format',
};

function isInfoFunction(name: string): boolean {
  return /^clGet\w+Info[A-Z]*$/.test(name);
}

/** The query that a step asks, even one that asks by number. Undefined if no query has that number. */
export function queryAskedBy(step: Step): { name: string; isOwn: boolean } | undefined {
  if ('ask' in step && !step.query.startsWith('0x'))
    return { name: step.query, isOwn: step.call.startsWith(findQuery(step.query)?.entryPoint ?? '') };
  if (!isInfoFunction(step.call)) return undefined;
  const number = 'ask' in step ? step.paramName : step.args[placeOfQuery(step)];
  const named = queries.filter(({ name, value }) => value === number || name === number);
  const own = named.find(({ entryPoint }) => step.call.startsWith(entryPoint));
  const query = own ?? named[0];
  return query && { name: query.name, isOwn: Boolean(own) };
}

function placeOfQuery(step: Step): number {
  if ('ask' in step) return step.args.length;
  return step.args.length - (step.call.includes('SubGroup') ? 6 : 4);
}

/** Gives the name by which a text knows the object with this symbol. */
type Namer = (symbol: string) => string;

/** What C would pass for a call to fill: `&count`, `devices`. */
function outputName(type: string): string {
  const [element = '', length] = type.split('[');
  const name = OUTPUT_NAMES[element];
  if (length) return name && name !== 'count' && name !== 'size' ? `${name}s` : 'values';
  return `&${name ?? 'value'}`;
}

function describeArgument(argument: Argument, nameOf: Namer): string {
  if (typeof argument !== 'object' || argument === null)
    return String(argument ?? 'NULL').replaceAll('|', ' | ');
  if ('ref' in argument) return nameOf(symbolOf(argument));
  if ('text' in argument)
    return argument.text.length > LONGEST_TEXT ? '"..."' : JSON.stringify(argument.text);
  if ('hex' in argument) return 'data';
  if ('out' in argument) return outputName(argument.out);
  const fields = 'of' in argument ? argument.of : argument.struct.map(([, value]) => value);
  return `{${fields.map((field) => describeArgument(field, nameOf)).join(', ')}}`;
}

/** With `call`, a query's last three arguments are shown too. */
export function describeCall(step: Step, nameOf: Namer, call?: string, dataSize = 0): string {
  const args = argumentsOf(step).map((argument) => describeArgument(argument, nameOf));
  if (step.call === 'clGetDeviceIDs' || step.call === 'clCreateContextFromType')
    args[1] = ALL_BITS[args[1] ?? ''] ?? args[1] ?? '';
  const callback = 'callback' in step && CALLBACKS[step.call];
  if (callback) args[callback.position] = 'callback';
  const query = queryAskedBy(step)?.name ?? ('ask' in step ? step.query : undefined);
  if (query) args[placeOfQuery(step)] = query;
  if ('ask' in step && call) args.push(describeCallShape(call as CallName, dataSize));
  return `${step.call}(${args.join(', ')})`;
}

/** Objects keep their symbols here. `inWords` names them once the message is whole. */
export function describeStep(step: Step, call?: string, dataSize = 0): string {
  return describeCall(step, (symbol) => symbol, call, dataSize);
}
