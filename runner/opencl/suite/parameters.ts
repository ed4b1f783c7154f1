/** Holds a call's arguments to its parameters. A wrong one would crash the driver, and pass for the driver's fault. */
import { ANY_ABI, answerType, type CType } from '../catalogue/c-types.ts';
import { OBJECTS, signatureOf } from '../functions.ts';
import type { Input } from './arguments.ts';

/** The types of the elements of lists that hold no objects. */
const ELEMENTS: Record<string, string> = {
  u32: 'cl_uint',
  i32: 'cl_int',
  u64: 'cl_ulong',
  size: 'size_t',
  format: 'cl_image_format',
  text: 'pointer',
  ptr: 'pointer',
};
const INTEGERS = ['u32', 'i32', 'u64', 'size', 'count', 'length'];
const LIST = /^(.+)\[(\d*)\]$/;

const typeNamed = (name: string): CType => answerType(name, ANY_ABI).element;

/** What a handle stands for: one of `OBJECTS`, `integer`, an `address`, or `ptr` where that is not known. */
const meaningOf = (input: Input): string | undefined => (input as { meaning?: string } | null)?.meaning;

const isInteger = (input: Input): boolean => input !== null && typeof input !== 'object';

/** What a parameter such as `event[]` makes of each element that a call stores there. */
export function meaningOfElements(parameter: string | undefined, type: string): string {
  const [, element = ''] = LIST.exec(parameter ?? '') ?? [];
  if (element in OBJECTS) return element;
  return typeNamed(type).form === 'handle' ? 'ptr' : 'integer';
}

/** Of memory that the call is lent, as a machine with 8-byte pointers lays it out. */
function bytesIn(input: Input): number | undefined {
  if (input === null || typeof input !== 'object') return undefined;
  if ('text' in input) return Buffer.byteLength(input.text) + 1;
  if ('hex' in input) return input.hex.length / 2;
  if ('out' in input) return answerType(input.out, ANY_ABI).size;
  return 'of' in input ? input.of.length * typeNamed(input.array).width : undefined;
}

function listOf(element: string, { name }: CType): string {
  if (element === 'text') return "array('pointer', [text(...)])";
  return `an array() or out() of ${element in OBJECTS ? `${element} handles` : name}`;
}

function listMistake(element: string, length: number, input: Exclude<Input, null>): string | undefined {
  const due = typeNamed(ELEMENTS[element] ?? 'pointer');
  const written = input as { array?: string; of?: Input[]; out?: string };
  const type = typeNamed(written.array ?? written.out ?? 'string');
  const isOfItsType = type.width === due.width && (type.form === 'handle') === (due.form === 'handle');
  if (!isOfItsType || written.of?.some((member) => element !== 'format' && mistakeIn(element, member)))
    return listOf(element, due);
  return (bytesIn(input) ?? 0) < length * due.width ? `a list of at least ${length}` : undefined;
}

/** What the argument must be, if it is not. `least` is the count or length that the call gave before it. */
function mistakeIn(parameter: string, input: Input, least = 0): string | undefined {
  const meaning = meaningOf(input);
  if (INTEGERS.includes(parameter))
    return isInteger(input) || meaning === 'integer' ? undefined : 'a number or a constant';
  if (input === null || input === 0) return undefined;
  if (parameter === 'callback') return 'null; the setting `callback` gives it one';
  if (isInteger(input) || meaning === 'integer') return `a pointer or null, and not a number or a constant`;
  if (meaning === 'ptr') return undefined;
  if (parameter in OBJECTS) return meaning === parameter ? undefined : `a ${parameter}`;
  if (parameter === 'ptr') return (bytesIn(input) ?? least) < least ? `at least ${least} bytes` : undefined;
  if (meaning === 'address') return undefined;
  if (parameter === 'text') return 'text' in (input as object) ? undefined : 'text()';
  if (parameter === 'properties')
    return (input as { of?: Input[] }).of?.at(-1) === 0 ? undefined : 'an array() that ends in 0';
  const [, element = '', fixed] = LIST.exec(parameter) ?? [];
  return listMistake(element, fixed ? Number(fixed) : least, input);
}

/** `inputs` leave out `errcode_ret`. */
export function refuseMistakenArguments(name: string, inputs: Input[], prototype?: string): void {
  const parameters = signatureOf(name, prototype).declared.parameters.filter((one) => one !== 'status');
  if (inputs.length !== parameters.length)
    throw new TypeError(
      `${name} takes ${parameters.length} arguments besides errcode_ret, not ${inputs.length}`,
    );
  let count = 0;
  parameters.forEach((parameter, index) => {
    const input = inputs[index] as Input;
    const length = parameters[index - 1] === 'length' ? Number(inputs[index - 1]) || 0 : 0;
    const mistake = mistakeIn(parameter, input, parameter === 'ptr' ? length : count);
    if (mistake) throw new TypeError(`argument ${index + 1} of ${name} must be ${mistake}`);
    if (parameter === 'count') count = Number(input) || 0;
  });
}
