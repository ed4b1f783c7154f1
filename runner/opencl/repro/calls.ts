/** Writes recipes as C statements: the third interpreter, beside the probe and replay. */
import { signatureOf, type ParameterKind } from '../functions.ts';
import { withoutHash } from '../../core/evidence.ts';
import { recipeFor } from '../../core/ledger.ts';
import type { Abi } from '../../report/model.ts';
import { assumedSize, CALL_SHAPES, type CallName } from '../query-calls.ts';
import { argumentsOf, isRoot, prerequisitesOf, symbolOf } from '../recipe.ts';
import type { Argument, CallStep, Evidence, QueryStep, Reference } from '../recipe.ts';
import { answerType, constantValue, findConstant } from '../catalogue/c-types.ts';
import { cString, identifier } from './c-text.ts';

export const C_TYPES: Record<ParameterKind, string> = {
  u32: 'uint32_t',
  i32: 'int32_t',
  u64: 'uint64_t',
  size: 'size_t',
  ptr: 'void *',
  status: 'int32_t *',
};

function cTypeOf(type: string, abi: Abi): string {
  const { form, width } = answerType(type, abi).element;
  return form === 'handle' || form === 'string-pointer' ? 'void *' : `uint${Math.min(width, 8) * 8}_t`;
}

function sizeExpression(name: CallName, dataSize: string): string {
  const [times, plus] = CALL_SHAPES[name].size;
  const scaled = times === 1 ? dataSize : `${dataSize} / ${1 / times}`;
  if (times === 0) return String(plus);
  return plus === 0 ? scaled : `${scaled} ${plus < 0 ? '-' : '+'} ${Math.abs(plus)}`;
}

export class CallWriter {
  readonly statements: string[] = [];
  readonly constants = new Map<string, bigint>();
  private readonly done = new Set<string>();
  private readonly variables = new Map<string, string>();
  private readonly askedCalls = new Set<string>();

  constructor(
    private readonly stepAt: (key: string) => Evidence,
    /** Whether handles must have names, because an answer that holds one is shown. */
    private readonly namesHandles: boolean,
    readonly abi: Abi,
  ) {}

  /** The variable that holds a step's handle, and with a suffix its status, outputs and answers. */
  variableOf(key: string): string {
    if (isRoot(key)) return key.replace(/^device-(\d+)$/, 'devices[$1]');
    const stem =
      'ask' in this.stepAt(key) ? 'query' : identifier(withoutHash(key).replace(/^cl/, '')).toLowerCase();
    // The number keeps it apart from its namesakes, and from C's own words.
    if (!this.variables.has(key)) this.variables.set(key, `${stem}${this.variables.size + 1}`);
    return this.variables.get(key) as string;
  }

  /** Writes all that must come before a step. */
  setUp(key: string, cited: ReadonlySet<string>): void {
    for (const earlier of recipeFor(key, (one) => prerequisitesOf(this.stepAt(one))).slice(0, -1)) {
      const step = this.stepAt(earlier);
      if ('ask' in step || this.done.has(earlier)) continue;
      this.call(earlier, step);
      if (step.mayFail || cited.has(earlier)) continue;
      const hasHandle = signatureOf(step.call).result === 'ptr';
      const succeeded = hasHandle
        ? `${this.variableOf(earlier)} != NULL`
        : `${this.variableOf(earlier)}_status == 0`;
      this.statements.push(`set_up("${step.call}", ${succeeded});`);
    }
  }

  call(key: string, step: CallStep): void {
    if (this.done.has(key)) return;
    this.done.add(key);
    const { result, parameters } = signatureOf(step.call);
    const variable = this.variableOf(key);
    const outputs: string[] = [];
    const args = step.args.map((argument, index) =>
      this.argument(argument, C_TYPES[parameters[index] ?? 'ptr'], key, outputs),
    );
    if (parameters.at(-1) === 'status') args.push(`&${variable}_status`);
    const call = `${this.callee(step.call)}(${args.join(', ')});`;
    if (result === 'status') this.statements.push(`int32_t ${variable}_status = ${call}`);
    else
      this.statements.push(
        `int32_t ${variable}_status = 0;`,
        result === 'ptr' ? `void *${variable} = ${call}` : call,
      );
    if (!this.namesHandles) return;
    if (result === 'ptr') this.statements.push(`name(${variable}, ${step.extent ?? 1}, ${cString(key)});`);
    outputs.forEach((type, output) => {
      const { element, size = 0 } = answerType(type, this.abi);
      for (let index = 0; element.form === 'handle' && index < size / element.width; index++) {
        const reference = { ref: key, output, element: index };
        this.statements.push(`name(${this.reference(reference)}, 1, ${cString(symbolOf(reference))});`);
      }
    });
  }

  /** Makes one call of a query, after the call that tells its size, and gives the variable of its answer. */
  ask(key: string, step: Evidence & QueryStep, name: CallName): string {
    const variable = `${this.variableOf(key)}_${identifier(name)}`;
    const dataSize = `${this.variableOf(key)}_size`;
    if (this.askedCalls.has(variable)) return variable;
    if (name !== 'size-only') this.ask(key, step, 'size-only');
    this.askedCalls.add(variable);
    const { hasBuffer, hasSizePointer, fill } = CALL_SHAPES[name];
    const { parameters } = signatureOf(step.call);
    const args = argumentsOf(step).map((argument, index) =>
      this.argument(argument, C_TYPES[parameters[index] ?? 'ptr'], key),
    );
    if (/^CL_\w+$/.test(step.query)) {
      this.constants.set(step.query, BigInt(step.paramName));
      args[step.args.length] = step.query;
    }
    const size = sizeExpression(name, dataSize);
    args.push(size, hasBuffer ? `${variable}.bytes` : 'NULL', hasSizePointer ? `&${variable}.size` : 'NULL');
    this.statements.push(
      `struct answer ${variable} = prepare(${size}, ${name === 'size-only' ? 0 : dataSize}, 0x${fill.toString(16)});`,
      `${variable}.status = ${this.callee(step.call)}(${args.join(', ')});`,
    );
    if (name !== 'size-only') return variable;
    const assumed = assumedSize(answerType(step.type, this.abi).size, Boolean(step.calls?.[name]?.status));
    this.statements.push(
      `size_t ${dataSize} = ${variable}.status || ${variable}.size == UNWRITTEN ? ${assumed} : ${variable}.size;`,
    );
    return variable;
  }

  constant(name: string): string {
    const value = findConstant(name);
    if (value === undefined) return `${constantValue(name)}ULL`;
    this.constants.set(name, value);
    return name;
  }

  private callee(name: string): string {
    if (signatureOf(name).origin !== 'extension') return name;
    return `((${name}_function)clGetExtensionFunctionAddressForPlatform(platform, "${name}"))`;
  }

  private reference({ ref, output, element, offset }: Reference): string {
    const buffer = `${this.variableOf(ref)}_output${output}`;
    const base =
      output === undefined || isRoot(ref)
        ? this.variableOf(ref)
        : element === undefined
          ? buffer
          : `${buffer}[${element}]`;
    return offset ? `((char *)${base} + ${Number(offset)})` : base;
  }

  private argument(argument: Argument, cType: string, key: string, outputs: string[] = []): string {
    const isPointer = cType === 'void *';
    if (argument === null) return isPointer ? 'NULL' : '0';
    if (typeof argument === 'object') {
      const expression = this.indirect(argument, key, outputs);
      return isPointer ? expression : `(uintptr_t)${expression}`;
    }
    const value =
      typeof argument === 'number'
        ? String(argument)
        : argument
            .split('|')
            .map((part) => this.constant(part.trim()))
            .join(' | ');
    return isPointer ? `(void *)(${value})` : value;
  }

  private indirect(
    argument: Exclude<Argument, string | number | null>,
    key: string,
    outputs: string[],
  ): string {
    if ('ref' in argument) return this.reference(argument);
    if ('text' in argument) return cString(argument.text);
    if ('hex' in argument) return cString(Buffer.from(argument.hex, 'hex'));
    if ('out' in argument) {
      const buffer = `${this.variableOf(key)}_output${outputs.push(argument.out) - 1}`;
      this.statements.push(
        `${cTypeOf(argument.out, this.abi)} *${buffer} = calloc(1, ${answerType(argument.out, this.abi).size});`,
      );
      return buffer;
    }
    const field = (type: string, value: Argument): string =>
      this.argument(value, cTypeOf(type, this.abi), key, outputs);
    if ('of' in argument)
      return `(${cTypeOf(argument.array, this.abi)}[]){${argument.of.map((one) => field(argument.array, one)).join(', ') || 0}}`;
    const members = argument.struct.map(([type], index) => `${cTypeOf(type, this.abi)} f${index};`).join(' ');
    return `&(struct { ${members} }){${argument.struct.map(([type, value]) => field(type, value)).join(', ')}}`;
  }
}
