/** The probe's parts: one line of C++ for each object, function and type, so that any of them can be left out. */
import { allDescriptors, syclEnums } from '../catalogue/descriptors.ts';
import { cppType, elementOf, isEnum, OTHER_ENUMS } from '../catalogue/functions.ts';
import type { SyclFunction } from '../catalogue/model.ts';
import { DECLARES_BACKEND_INFO, MAKE, OPENCL_PLACE, typeAskedBy, type Question } from '../evidence.ts';
import { DECLARATIONS, declaredFor, SOURCE_KERNELS } from './kernels.ts';
import { native, OPENCL_BACKEND, MAKERS, typeOfObject, withObjects } from './objects.ts';
import { allFunctions, BACKEND_CLASSES, callOf } from './questions.ts';

export interface Part {
  name: string;
  code: string;
  /** The macro without which it is not compiled. */
  needs?: string;
  /** It stands outside any function. */
  isDeclaration?: boolean;
}

/** By an enumeration's own name: what the headers seem to list in it. */
export type Enumerators = (name: string) => string[];

/** What the probe is sent after the platform and the device: the object, what to do, the part, and its arguments. */
export function requestFor(step: Question): string {
  const { object, question } = step;
  const typed = typeAskedBy(question);
  const { callee, args = [] } = callOf(step) ?? {};
  const action = question === MAKE ? MAKE : typed ? 'type' : 'ask';
  const own = question === OPENCL_PLACE ? `${object}:${question}` : question;
  const part = callee?.key ?? (question === MAKE ? object : (typed ?? own));
  const words = args.map((one) => (Array.isArray(one) ? `|${one.join('|')}` : one));
  // The probe takes a quotation mark for the end of the request.
  return [object, action, part, ...words].join(';').replaceAll('"', '');
}

function inProbe(code: string | string[]): string {
  const text = [code]
    .flat()
    .join(' ')
    .replace(/\$(\d)/g, 'argument$1');
  return withObjects(text, (name) =>
    name === 'peer' ? 'peer()' : `use<${cppType(typeOfObject(name))}>("${name}")`,
  );
}

const lambdaBody = (code: string | string[]): string =>
  inProbe(Array.isArray(code) ? code : `return ${code};`);

const isObjectType = (type: string): boolean =>
  !isEnum(elementOf(type)) && !/^(bool|int|size_t|string|text|error_category)\b/.test(type);

/** One of SYCL's own functions is called generically, so that it costs no compilation if its class does not take it. */
function functionPart(callee: SyclFunction): Part {
  const { key, code, parameters, returns, descriptor, topic, isConst, needs } = callee;
  const types = parameters.map(cppType);
  const isSycls = !Array.isArray(code) && !/\]\(/.test(code);
  const list = types.map((type, at) => `${isSycls ? 'auto &&' : `${type} `}argument${at}`).join(', ');
  const call = isSycls
    ? `CALL((${list}), ${inProbe(code)})`
    : `[](${list}) -> ${cppType(returns)} { ${lambdaBody(code)} }`;
  const makesObject = !descriptor && isObjectType(returns);
  const operands = types.map((type) => (isConst ? `${type} const` : type));
  const typed = [descriptor?.cpp ?? 'void', 'decltype(call)', ...operands];
  const statements = [
    `auto call = ${call};`,
    `addCall<${[makesObject, ...types].join(', ')}>("${key}", call);`,
    descriptor || topic ? `addTypes("${key}", typesOf<${typed.join(', ')}>);` : '',
  ];
  return { name: key, code: statements.join(' '), needs };
}

function enumPart(type: string, known: string[], listedIn: Enumerators): Part {
  const names = new Set([...known, ...listedIn(type.replace(/.*::/, ''))]);
  return {
    name: type,
    code: `using Enum = ${type}; ${[...names].map((name) => `MEMBER(${name})`).join(' ')}`,
  };
}

function placePart(owner: string, list: string): Part {
  const name = `${owner}:${OPENCL_PLACE}`;
  const place = `placeIn(${native(`@${owner}`)}, [](auto... room) { ${list}; })`;
  return { name, code: `addQuestion("${name}", [] { return ${inProbe(place)}; });`, needs: OPENCL_BACKEND };
}

export function probeParts(listedIn: Enumerators): Part[] {
  const enums = [...Object.keys(syclEnums), 'architecture'].map(
    (type) => [type, Object.keys(syclEnums[type] ?? {})] as const,
  );
  const returned = allFunctions().flatMap(({ topic, returns }) =>
    topic ? cppType(returns.replace('&', '')) : [],
  );
  const parts: Part[] = [
    ...Object.entries(DECLARATIONS).map(([name, code]) => ({ name, code, isDeclaration: true })),
    ...[...Object.entries(OTHER_ENUMS), ...enums].map(([type, known]) =>
      enumPart(cppType(type), known, listedIn),
    ),
    { name: 'exceptions', code: 'addExceptions<sycl::exception, sycl::errc>();' },
    {
      name: 'aspects',
      code: 'for (const auto &member : members<sycl::aspect>) aspectNames.push_back(member.first);',
    },
    ...[...new Set([...allDescriptors().map(({ type }) => type), ...returned])].map((type) => ({
      name: `spelling:${type}`,
      code: `addSpelling("${type}", typeid(${type}));`,
    })),
    ...Object.entries(MAKERS).map(([name, { type, code, needs }]) => ({
      name,
      code: `addCall<true>("${name}", []() -> ${cppType(type)} { ${lambdaBody(code)} });`,
      needs,
    })),
    ...allFunctions().map(functionPart),
    ...BACKEND_CLASSES.map((owner) => ({
      name: `${DECLARES_BACKEND_INFO}${owner}`,
      code: `addQuestion("${DECLARES_BACKEND_INFO}${owner}", declaresBackendInfo<sycl::${owner}>);`,
    })),
    placePart('platform', 'clGetPlatformIDs(room...)'),
    placePart('device', `clGetDeviceIDs(${native('@platform')}, CL_DEVICE_TYPE_ALL, room...)`),
  ];
  return parts.map((part) => (declaredFor(part.code).length > 0 ? { ...part, needs: SOURCE_KERNELS } : part));
}

/** The text of parts.inc. A part's place in the list is its line number, less one. */
export function partsFile(parts: Part[]): string {
  return parts
    .map(({ code, isDeclaration }, at) =>
      isDeclaration
        ? `${code}\n`
        : `static void part${at}() { ${code} } static Part added${at}(part${at});\n`,
    )
    .join('');
}
