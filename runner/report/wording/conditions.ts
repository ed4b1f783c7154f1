/** Joins feature expressions, and puts them in English. */
import { conjunctsOf, operandsOf, treeOf, type Expression } from '../../lit/expression.ts';

/** These hold for every device. */
const GOES_WITHOUT_SAYING = ['true', 'opencl-1.0+'];

/** The features whose names, with spaces for hyphens, would not read as something that a device has. */
const PHRASES: Record<string, string> = {
  custom: 'the custom device type',
  accelerator: 'the accelerator device type',
  gpu: 'the GPU device type',
  cpu: 'the CPU device type',
  compiler: 'a compiler',
  linker: 'a linker',
  doubles: 'double precision',
  int64: '64-bit integers',
  imported: 'values from a dump',
  partitions: 'a way to be partitioned',
  'partition-equally': 'partitioning into equal parts',
  'partition-by-counts': 'partitioning by counts',
  'partition-by-affinity': 'partitioning by affinity domain',
  'full-profile': 'the full profile',
  'embedded-profile': 'the embedded profile',
  'full-platform': 'a platform of the full profile',
  'embedded-platform': 'a platform of the embedded profile',
  'full-minimums': "the full profile's minimums",
  'embedded-minimums': "the embedded profile's minimums",
  'image2d-from-buffer': '2D images over a buffer',
  'global-variables': 'program-scope variables',
  'device-queues': 'device-side enqueue',
  'replaceable-device-queue': 'a replaceable default device queue',
  'svm-coarse-buffer': 'coarse-grained buffer SVM',
  'svm-fine-buffer': 'fine-grained buffer SVM',
  'svm-fine-system': 'fine-grained system SVM',
  'il-programs': 'programs from an intermediate language',
  'luid-valid': 'a valid LUID',
  'host-timer': 'host and device timers',
  'global-cache': 'a global memory cache',
  'lists-opencl-c-2.0': 'OpenCL C 2.0 among its languages',
  'sycl-compiler': 'a SYCL compiler',
  'takes-sycl-kernels': 'support for SYCL kernels',
  opencl: 'the OpenCL backend',
};

const RULES: [RegExp, string][] = [
  [/^(?:any-|platform-)?\{\{(.*)\}\}$/, 'a feature that matches /$1/'],
  [/^aspect-(.*)/, 'aspect::$1'],
  [/^(atomic|fence)-scope-(.*)/, '$1s of $2 scope'],
  [/^(atomic|fence)-(acq|seq)-(.*)/, '$1s with $2_$3 order'],
  [/^(.*)-clock$/, 'a kernel clock of $1 scope'],
  [/^platform-(.*)/, '$1 on its platform'],
  [/\bopencl-c-(?=\d)/, 'OpenCL C '],
  [/\bopencl-(?=\d)/, 'OpenCL '],
  [/\bspirv\b/, 'SPIR~V'],
  [/\bsvm\b/, 'SVM'],
  [/(\d)\+/, '$1 or later'],
  [/\b(sub|work|non|read|64|all)-|(?<=out|out-of)-/g, '$1~'],
  [/-/g, ' '],
  [/~/g, '-'],
];

const BEFORE = /^!(platform-)?opencl-([\d.]+)\+$/;

function featureInWords(name: string): string {
  if (Object.hasOwn(PHRASES, name)) return PHRASES[name] as string;
  return RULES.reduce((text, [pattern, words]) => text.replace(pattern, words), name);
}

function listed(nodes: Expression[], conjunction: string): string {
  const phrases = nodes.map((node) => phraseOf(node, true));
  const last = phrases.at(-1) ?? '';
  // A comma keeps `or later` from joining what follows.
  const comma = phrases.length > 2 || phrases.some((phrase) => / (or|and) /.test(phrase)) ? ',' : '';
  return phrases.length > 1 ? `${phrases.slice(0, -1).join(', ')}${comma} ${conjunction} ${last}` : last;
}

function conjunctionInWords(parts: Expression[]): string {
  const denials = parts
    .filter((part) => 'not' in part)
    .filter(({ text }) => !/[|&]/.test(text) && !BEFORE.test(text));
  const having = listed(
    parts.filter((part) => !denials.some((denial) => denial === part)),
    'and',
  );
  const without = listed(
    denials.map(({ not }) => not),
    'or',
  );
  if (!having) return `neither ${without.replace(/ or (?!later)/, ' nor ')}`;
  return without ? `${having}, but not ${without}` : having;
}

function phraseOf(node: Expression, isNested: boolean): string {
  const choices = operandsOf([node], 'any');
  if (choices.length > 1) {
    const any = listed(choices, 'or');
    return !isNested ? any : choices.length > 2 ? `(${any})` : `either ${any}`;
  }
  const parts = operandsOf(choices, 'all').filter(({ text }) => !GOES_WITHOUT_SAYING.includes(text));
  if (parts.length > 1) return isNested ? `(${conjunctionInWords(parts)})` : conjunctionInWords(parts);
  const [only] = parts;
  if (only !== node) return only ? phraseOf(only, isNested) : '';
  const [, platform, before] = BEFORE.exec(node.text) ?? [];
  if (before) return `a ${platform ? 'platform' : 'version'} before OpenCL ${before}`;
  if ('not' in node) return `the lack of ${phraseOf(node.not, true)}`;
  return 'comparison' in node ? node.text : featureInWords(node.text);
}

/** What a device has when the expression holds, such as `OpenCL 1.2 or later, and images`. Empty if it always holds. */
export function conditionInWords(expression: string): string {
  return phraseOf(treeOf(expression), false);
}

/** Such as `with images` or `without pipes`. Empty if the expression always holds. */
export function withCondition(expression: string): string {
  const words = conditionInWords(expression);
  return words && `with ${words}`.replace(/^with the lack of /, 'without ');
}

/** Joins feature expressions with `&&`, and leaves out what goes without saying. */
export function allOf(...conditions: (string | undefined)[]): string | undefined {
  const parts = conjunctsOf(...conditions.map((one) => one || 'true'));
  const telling = parts.filter((part) => !GOES_WITHOUT_SAYING.includes(part));
  return telling.length > 1 ? telling.join(' && ') : telling[0] && treeOf(telling[0]).text;
}
