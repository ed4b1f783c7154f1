/** SYCL's functions, read from declarations such as `bool platform::has_extension(string) const`. */
import catalogue from '../../../schemas/sycl/functions.json' with { type: 'json' };
import { syclEnums, syclTypes } from './descriptors.ts';
import type { SyclFunction } from './model.ts';

const DECLARATION =
  /^(?<isStatic>static )?(?<returns>\S+) (?:(?<owner>\w+(?:<.*?>)?)::)?(?<name>[\w=!]+(?:<.*>)?)(?:\((?<list>.*)\))?(?<isConst> const)?(?<isNoexcept> noexcept)?$/;

const VARIABLES: Record<string, string[]> = catalogue.variables;

/** One text for each value of each variable in it. */
export function expanded(text: string, variables = VARIABLES): string[] {
  const [placeholder, name = ''] = /\{([A-Z]\w*)\}/.exec(text) ?? [];
  if (!placeholder) return [text];
  const values = variables[name] ?? VARIABLES[name] ?? [];
  return values.flatMap((value) => expanded(text.replaceAll(placeholder, value), variables));
}

/** A variable has one value in an entry's key and in its value. */
export function expandedEntries<T>(table: Record<string, T>, variables = VARIABLES): [string, T][] {
  return Object.entries(table).flatMap((entry) =>
    expanded(JSON.stringify(entry), variables).map((one) => JSON.parse(one)),
  );
}

const TYPES: Record<string, string> = {
  ...syclTypes,
  ...Object.fromEntries(expandedEntries(catalogue.types)),
};

/** The enumerations that only functions take or give, each with the enumerators that SYCL defines. */
export const OTHER_ENUMS = {
  // AdaptiveCpp's `sycl::backend` is an alias of an enumeration with another name.
  backend: ['opencl', 'ocl', 'level_zero', 'cuda', 'hip', 'omp'],
  'usm::alloc': ['host', 'device', 'shared', 'unknown'],
};

export const elementOf = (type: string): string => type.replace(/(\[\]|&)$/, '');

export const isEnum = (type: string): boolean => Boolean(syclEnums[type]) || type in OTHER_ENUMS;

/** An argument of such a type is written as a word. Any other is an object. */
export const isWord = (type: string): boolean => isEnum(elementOf(type)) || type === 'string';

/** Our own kernels and constants, whose names are capitalised, are in no namespace. */
const qualified = (text: string): string =>
  text.replace(/\b[a-z][\w:]*/g, (name) =>
    /^(cl_|std::)/.test(name) ? name : (TYPES[name] ?? `sycl::${name}`),
  );

export function cppType(type: string): string {
  const element = TYPES[elementOf(type)] ?? qualified(elementOf(type));
  if (type.endsWith('[]')) return `std::vector<${element}>`;
  return type.endsWith('&') ? `const ${element} &` : element;
}

/** Such as `kernel_bundle<input>`: a template's arguments lose their namespaces. */
export const shortened = (text: string): string =>
  text.replace(/<.*?>/g, (list) => list.replace(/\w+::/g, ''));

/** The call as it is declared. */
function usualCode(
  { isStatic, owner, name = '', list }: Record<string, string | undefined>,
  parameters: string[],
): string {
  // An implementation may keep a constructor that takes a std::function for itself.
  const args = parameters.map((type, at) => (type === 'selector' ? `std::cref($${at})` : `$${at}`));
  if (name.startsWith('operator')) return args.join(` ${name.replace('operator', '')} `);
  const callee = name.replace(/<.*>/, qualified);
  if (owner && !isStatic)
    return `${args.shift()}.${callee.includes('<') ? 'template ' : ''}${callee}(${args.join(', ')})`;
  return `sycl::${owner ? `${owner}::` : ''}${callee}${list === undefined ? '' : `(${args.join(', ')})`}`;
}

/** Without `code`, it is called as it is declared. */
export function declared(declaration: string, code?: SyclFunction['code']): SyclFunction {
  const parts: Record<string, string | undefined> = DECLARATION.exec(declaration)?.groups ?? {};
  const { isStatic, returns, owner, name, list } = parts;
  if (!returns || !name) throw new TypeError(`${declaration} is no declaration`);
  const receiver = owner && !isStatic ? [owner] : [];
  const parameters = [...receiver, ...(list ? list.split(', ') : [])];
  const call = code ?? usualCode(parts, parameters);
  const title = shortened(owner ? `${owner}::${name}` : name);
  return {
    key: list === undefined ? title : `${title}(${shortened(list)})`,
    name: isStatic ? title : shortened(name),
    isMember: receiver.length > 0,
    isVariable: list === undefined,
    isConst: receiver.length === 0 || Boolean(parts.isConst),
    isNoexcept: Boolean(parts.isNoexcept),
    parameters,
    returns,
    // Each selector has a type of its own, which SYCL leaves open.
    code: returns === 'selector' ? `${TYPES.selector}(${call})` : call,
  };
}

export function cataloguedFunctions(): SyclFunction[] {
  return Object.entries(catalogue.functions).flatMap(([topic, places]) =>
    Object.entries<string[]>(places).flatMap(([link, declarations]) =>
      declarations.flatMap((one) => expanded(one)).map((one) => ({ ...declared(one), topic, link })),
    ),
  );
}
