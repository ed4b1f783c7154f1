/** Leaves out of a program's source the kernels that a reproducer has no use for. */
import { argumentsOf, isReference, type Argument, type CallStep, type Evidence } from '../recipe.ts';

const FEW_LINES = 12;
const KERNEL = /^(?:__)?kernel\b[^{;#]*\bvoid (\w+)\([^{;#]*(\{.*\}\n|\{\n(?:[ \t].*\n)*\}\n)/gm;
const DEFINITION = /^(?:#define (\w+).*[^\\\n]|typedef .*\b(\w+);|global \w+ (\w+)(?:\[\d+\])?;)\n/gm;
/** These may come out otherwise when the compiler sees less code. */
const OF_COMPILED_CODE = /_(SIZE|MULTIPLE|SUB_GROUPS|NDRANGE|COUNT)(_[A-Z]+)?$/;

function isMentionedElsewhere(name: string, source: string): boolean {
  return source.split(new RegExp(`\\b${name}\\b`)).length > 2;
}

function textOf(argument: Argument | undefined): string | undefined {
  return typeof argument === 'object' && argument && 'text' in argument ? argument.text : undefined;
}

/** `steps` are all that the reproducer makes, and `key` is the one that creates the program. */
export function neededSource(source: string, key: string, steps: Evidence[]): string {
  const takesProgram = (step: Evidence): boolean =>
    JSON.stringify(argumentsOf(step)).includes(JSON.stringify(key));
  const users = steps.filter(takesProgram);
  const kernels = users.filter(
    ({ call, args: [first = null] }) => call === 'clCreateKernel' && isReference(first),
  );
  const builds = users.filter(({ call, status }) => call === 'clBuildProgram' && status === 0);
  // Any other use, such as a query of the program, may depend on all of the source.
  const isAllAboutKernels = kernels.length > 0 && kernels.length + builds.length === users.length;
  if (!isAllAboutKernels || source.split('\n').length <= FEW_LINES) return source;
  const wanted = kernels.map(({ args }) => textOf(args[1]));
  const keepsCode = steps.some(
    (step) => 'ask' in step && step.call.startsWith('clGetKernel') && OF_COMPILED_CODE.test(step.query),
  );
  const fewer = source.replace(KERNEL, (kernel, name: string, body: string) =>
    wanted.includes(name) || isMentionedElsewhere(name, source) || (keepsCode && body !== '{}\n')
      ? kernel
      : '',
  );
  const isUnused = (...names: (string | undefined)[]): boolean =>
    !isMentionedElsewhere(names.join(''), fewer);
  const needed = fewer
    .replace(DEFINITION, (line, macro?: string, type?: string, variable?: string) =>
      isUnused(macro, type, variable) && !(variable && keepsCode) ? '' : line,
    )
    .replace(/^#if.*\n#endif\n/gm, '')
    .replace(/^\n/gm, '');
  // A driver may treat a program that has no kernel at all as not built.
  return /^#if/m.test(needed) ? `${needed}kernel void always(int unused) {}\n` : needed;
}

/** The step, with no more of a whole program's source than the reproducer needs. */
export function withNeededKernels(key: string, step: CallStep, steps: Evidence[]): CallStep {
  const [, count, strings, lengths] = step.args;
  if (step.call !== 'clCreateProgramWithSource' || count !== 1 || lengths !== null) return step;
  const { array, of: [only] = [] } = (strings ?? {}) as Partial<Extract<Argument, { of: unknown }>>;
  const source = textOf(only);
  if (!array || !source) return step;
  return { ...step, args: step.args.with(2, { array, of: [{ text: neededSource(source, key, steps) }] }) };
}
