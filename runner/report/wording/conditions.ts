/** Feature expressions in English. */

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
  [/^aspect-(.*)/, 'the aspect $1'],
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
  if (/\s/.test(name)) return name;
  return RULES.reduce((text, [pattern, words]) => text.replace(pattern, words), name);
}

/** The parts between the operators that no parenthesis encloses. */
function operandsOf(expression: string, operator: '&&' | '||'): string[] {
  const operands = [''];
  let depth = 0;
  for (const [token] of expression.matchAll(/\{\{.*?\}\}|&&|\|\||[^(){&|]+|./g)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && token === operator) operands.push('');
    else operands[operands.length - 1] += token;
  }
  return operands.map((operand) => operand.trim());
}

/** The operands of a chain of one operator, however it is parenthesised, each once. */
function flattened(expression: string, operator: '&&' | '||'): string[] {
  if (operator === '&&' && operandsOf(expression, '||').length > 1) return [expression];
  const operands = operandsOf(expression, operator).flatMap((operand) =>
    operand.startsWith('(') && operandsOf(operand, '&&').length === 1
      ? flattened(operand.slice(1, -1).trim(), operator)
      : operand,
  );
  return [...new Set(operands)];
}

function listed(phrases: string[], conjunction: string): string {
  const last = phrases.at(-1) ?? '';
  // A comma keeps `or later` from joining what follows.
  const comma = phrases.length > 2 || phrases.some((phrase) => / (or|and) /.test(phrase)) ? ',' : '';
  return phrases.length > 1 ? `${phrases.slice(0, -1).join(', ')}${comma} ${conjunction} ${last}` : last;
}

function phraseOf(expression: string, isNested: boolean): string {
  const choices = flattened(expression, '||');
  const [only = ''] = choices;
  if (choices.length > 1) {
    const any = listed(
      choices.map((one) => phraseOf(one, true)),
      'or',
    );
    return !isNested ? any : choices.length > 2 ? `(${any})` : `either ${any}`;
  }
  const parts = flattened(only, '&&').filter((part) => part !== 'true' && part !== 'opencl-1.0+');
  const [part = ''] = parts;
  if (parts.length > 1) {
    const isDenial = (one: string): boolean => /^![^|&]*$/.test(one) && !BEFORE.test(one);
    const [had, lacked] = [parts.filter((one) => !isDenial(one)), parts.filter(isDenial)];
    const without = listed(
      lacked.map((one) => phraseOf(one.slice(1), true)),
      'or',
    );
    const having = listed(
      had.map((one) => phraseOf(one, true)),
      'and',
    );
    const whole =
      having && without
        ? `${having}, but not ${without}`
        : having || `neither ${without.replace(/ or (?!later)/, ' nor ')}`;
    return isNested ? `(${whole})` : whole;
  }
  if (part !== only) return part && phraseOf(part, isNested);
  const [, platform, before] = BEFORE.exec(part) ?? [];
  if (before) return `a ${platform ? 'platform' : 'version'} before OpenCL ${before}`;
  return part.startsWith('!') ? `the lack of ${phraseOf(part.slice(1), true)}` : featureInWords(part);
}

const phrases = new Map<string, string>();

/** What a device has when the expression holds, such as `OpenCL 1.2 or later, and images`. Empty if it always holds. */
export function conditionInWords(expression: string): string {
  if (!phrases.has(expression)) phrases.set(expression, phraseOf(expression.trim(), false));
  return phrases.get(expression) as string;
}
