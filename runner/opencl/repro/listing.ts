/** The statements of `main`, and the functions beside it, as they are being written. */
import type { Abi, DeviceRecord } from '../../report/model.ts';
import { ANY_ABI, answerType, type CType } from '../catalogue/c-types.ts';
import { identifier, identifiersIn } from './c-text.ts';
import { Declarations, declarator } from './declarations.ts';
import { folded, type Case } from './folding.ts';
import { HELPER_NAMES } from './helpers.ts';

interface Variable {
  type: string;
  name: string;
  /** Such as `[4]`. */
  length?: string;
  /** Of a pointer to a function, such as `(*name)(void *)`. */
  declarator?: string;
  value?: string;
  /** Its value is a call that must be made even if nothing reads the result. */
  hasEffect?: boolean;
}

type Statement = string | Variable;

const codeOf = (one: Statement): string => (typeof one === 'string' ? one : (one.value ?? ''));
const indented = (code: string): string => code.replace(/^(?=[^#\n])/gm, '  ');

const POISON = `#ifdef M_PERTURB
mallopt(M_PERTURB, 0x5A); // So that memory which the driver never sets is not zero by luck.
#endif`;
/** The variables that the fixed parts of a program declare. */
const RESERVED = 'argc argv e i first platform platforms device devices present unclear'.split(' ');

function declarationOf({ type, name, length = '', ...more }: Variable): string {
  return declarator(type, more.declarator ?? name + length);
}

function definition(variable: Variable): string {
  const { value } = variable;
  return `${declarationOf(variable)}${value === undefined ? '' : ` = ${value}`};`.replace(' = \n', ' =\n');
}

/** For a variable that has become global. */
function assignment({ type, name, length = '', value }: Variable): string | undefined {
  if (value === undefined || value === '{0}') return undefined;
  return value.startsWith('{')
    ? `memcpy(&${name}, &(${type}${length})${value}, sizeof ${name});`
    : `${name} = ${value};`;
}

/** The index of the last statement that uses each name. */
function readersIn(body: Statement[]): Map<string, number> {
  return new Map(body.flatMap((one, at) => identifiersIn(codeOf(one)).map((name) => [name, at])));
}

export class Listing {
  readonly abi: Abi;
  readonly isWindows: boolean;
  readonly declarations: Declarations;
  /** By name. They may use the variables of `main`, which then become global. */
  readonly functions = new Map<string, string>();
  /** A small program's fresh memory holds zeros, which may pass for the right answer. */
  poisonsHeap = false;
  private readonly isLinux: boolean;
  private readonly statements: Statement[] = [];
  private readonly callbacks = new Map<string, Statement[]>();
  /** Where each case ends among the statements, by where it starts. */
  private readonly cases = new Map<number, number>();
  private readonly names = new Set([...RESERVED, ...HELPER_NAMES]);

  constructor({ abi = ANY_ABI, host }: DeviceRecord) {
    this.abi = abi;
    this.isWindows = /^win/i.test(host?.os ?? '');
    this.isLinux = host?.os === 'linux';
    this.declarations = new Declarations(this.isWindows && abi.pointerBytes === 4 ? '__stdcall ' : '');
  }

  typeNamed(name: string): CType {
    return answerType(name, this.abi).element;
  }

  add(...statements: Statement[]): void {
    this.statements.push(...statements);
  }

  unusedName(wanted: string): string {
    const stem = identifier(wanted).toLowerCase().replace(/^cl_/, '');
    let name = stem;
    for (let number = 2; this.names.has(name); number++) name = `${stem}${number}`;
    this.names.add(name);
    return name;
  }

  declare(
    type: string,
    wanted: string,
    value?: string,
    more?: Pick<Variable, 'length' | 'hasEffect'>,
  ): string {
    const name = this.unusedName(wanted);
    this.add({ type, name, value, ...more });
    return name;
  }

  /** Marks what `write` adds as one case, which may be folded with others like it. */
  addCase(write: () => void): void {
    const start = this.statements.length;
    write();
    this.cases.set(start, this.statements.length);
  }

  /** Puts what `write` adds into a function of its own. */
  addFunction(header: string, write: () => void): void {
    const start = this.statements.length;
    write();
    this.callbacks.set(header, this.statements.splice(start));
  }

  render(): string[] {
    const functions = [...this.functions.values()];
    const bodies = [this.statements, ...this.callbacks.values()];
    const globals = bodies.flatMap((body) => {
      const others = bodies
        .filter((other) => other !== body)
        .flat()
        .map(codeOf);
      const usedElsewhere = new Set(identifiersIn([...functions, ...others].join('\n')));
      return body.filter((one) => typeof one !== 'string' && usedElsewhere.has(one.name)) as Variable[];
    });
    const linesOf = (body: Statement[]): (string | undefined)[] => {
      const readers = readersIn(body);
      return body.map((one) => {
        if (typeof one === 'string') return one;
        if (globals.includes(one)) return assignment(one);
        return readers.has(one.name) ? definition(one) : one.hasEffect ? `${one.value};` : undefined;
      });
    };
    const main = [
      ...(this.poisonsHeap && this.isLinux ? [POISON] : []),
      ...this.fold(linesOf(this.statements)),
    ]
      .join('\n')
      .replace(/^(cl_platform_id .*);\ncl_platform_id /m, '$1, ')
      .replace(/\n{3,}/g, '\n\n');
    return [
      globals.map((one) => `static ${declarationOf(one).replace(/^static /, '')};`).join('\n'),
      ...functions,
      ...[...this.callbacks].map(
        ([header, body]) => `${header} {\n${indented(linesOf(body).filter(Boolean).join('\n'))}\n}`,
      ),
      `int main(int argc, char **argv) {\n${indented(main)}\n}`,
    ].filter(Boolean);
  }

  /** Folds each run of cases that have no other statement between them. */
  private fold(lines: (string | undefined)[]): string[] {
    const readers = readersIn(this.statements);
    const pieces: string[] = [];
    let run: Case[] = [];
    let macros = 0;
    const nameMacro = (): string => (++macros === 1 ? 'TRY' : `TRY${macros}`);
    const endRun = (): void => {
      pieces.push(...folded(run, nameMacro).map((code) => `${code}\n`));
      run = [];
    };
    for (let at = 0; at < lines.length;) {
      const end = this.cases.get(at) ?? at + 1;
      const code = lines.slice(at, end).filter((line) => line !== undefined);
      const variables = this.statements
        .slice(at, end)
        .flatMap((one) => (typeof one === 'string' ? [] : one.name));
      if (this.cases.has(at) && variables.every((name) => (readers.get(name) ?? 0) < end))
        run.push({ code: code.join('\n'), variables });
      else {
        endRun();
        pieces.push(...code, ...(this.cases.has(at) ? [''] : []));
      }
      at = end;
    }
    endRun();
    return pieces;
  }
}
