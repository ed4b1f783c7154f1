/** The statements of `main`, and the functions beside it, as they are being written. */
import type { Abi, DeviceRecord } from '../../report/model.ts';
import { ANY_ABI } from '../catalogue/c-types.ts';
import { identifier, identifiersIn } from './c-text.ts';
import { Declarations, declarator } from './declarations.ts';

import { folded, type Case } from './folding.ts';

interface Variable {
  type: string;
  name: string;
  /** Such as `[4]`. */
  length?: string;
  value?: string;
  /** Its value is a call that must be made even if nothing reads the result. */
  hasEffect?: boolean;
}

const POISON = `#ifdef M_PERTURB
mallopt(M_PERTURB, 0x5A); // So that memory which the driver never sets is not zero by luck.
#endif`;
const RESERVED =
  'argc argv e i platform platforms device devices present unclear filled escaped checksum watch died';

function definition({ type, name, length = '', value }: Variable): string {
  return `${declarator(type, name + length)}${value === undefined ? '' : ` = ${value}`};`.replace(
    ' = \n',
    ' =\n',
  );
}

/** For a variable that has become global. */
function assignment({ type, name, length = '', value }: Variable): string | undefined {
  if (value === undefined || value === '{0}') return undefined;
  return value.startsWith('{')
    ? `memcpy(&${name}, &(${type}${length})${value}, sizeof ${name});`
    : `${name} = ${value};`;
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
  private readonly statements: (string | Variable)[] = [];
  /** Where each case ends among the statements, by where it starts. */
  private readonly cases = new Map<number, number>();
  private readonly names = new Set(RESERVED.split(' '));

  constructor({ abi = ANY_ABI, host }: DeviceRecord) {
    this.abi = abi;
    this.isWindows = /^win/i.test(host?.os ?? '');
    this.isLinux = host?.os === 'linux';
    this.declarations = new Declarations(this.isWindows && abi.pointerBytes === 4 ? '__stdcall ' : '');
  }

  add(...statements: (string | Variable)[]): void {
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

  render(): string[] {
    const functions = [...this.functions.values()];
    const shared = new Set(identifiersIn(functions.join('\n')));
    const globals = this.statements.filter(
      (one) => typeof one !== 'string' && shared.has(one.name),
    ) as Variable[];
    const readers = this.readers();
    const lines = this.statements.map((one) => {
      if (typeof one === 'string') return one;
      if (shared.has(one.name)) return assignment(one);
      return readers.has(one.name) ? definition(one) : one.hasEffect ? `${one.value};` : undefined;
    });
    const body = [...(this.poisonsHeap && this.isLinux ? [POISON] : []), ...this.fold(lines, readers)]
      .join('\n')
      .replace(/^(cl_platform_id .*);\ncl_platform_id /m, '$1, ')
      .replace(/\n{3,}/g, '\n\n')
      .replace(/^(?=[^#\n])/gm, '  ');
    return [
      globals
        .map(
          ({ type, name, length = '' }) =>
            `static ${declarator(type.replace(/^static /, ''), name + length)};`,
        )
        .join('\n'),
      ...functions,
      `int main(int argc, char **argv) {\n${body}\n}`,
    ].filter(Boolean);
  }

  /** The index of the last statement that uses each name. */
  private readers(): Map<string, number> {
    const codes = this.statements.map((one) => (typeof one === 'string' ? one : (one.value ?? '')));
    return new Map(codes.flatMap((code, at) => identifiersIn(code).map((name) => [name, at])));
  }

  /** Folds each run of cases that have no other statement between them. */
  private fold(lines: (string | undefined)[], readers: Map<string, number>): string[] {
    const pieces: string[] = [];
    let run: Case[] = [];
    let macros = 0;
    const endRun = (): void => {
      pieces.push(...folded(run, () => `TRY${macros++ ? macros : ''}`).map((code) => `${code}\n`));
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
    return pieces;
  }
}
