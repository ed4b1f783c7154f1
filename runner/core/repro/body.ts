/** The statements of one function of a reproducer, as they are being written. */
import { declarator, identifier, identifiersIn, indented } from './c-text.ts';

interface Variable {
  type: string;
  name: string;
  value: string;
  /** What follows its name, such as `[4]`. */
  suffix: string;
}

type Statement = string | Variable;

/** The names that the fixed parts of a program use. */
const RESERVED = ['i', 'platform', 'device', 'devices', 'query', 'object', 'filled', 'guarded', 'pipe'];

const namesIn = (statements: Statement[]): Set<string> =>
  new Set(statements.flatMap((one) => identifiersIn(typeof one === 'string' ? one : one.value)));

export class Body {
  private readonly statements: Statement[] = [];
  private readonly names = new Set(RESERVED);
  /** Callbacks and threads, by their headers. */
  private readonly inner = new Map<string, Statement[]>();

  add(...lines: string[]): void {
    this.statements.push(...lines);
  }

  prepend(line: string): void {
    this.statements.unshift(line);
  }

  /** Gives the variable's name, which has a number if `wanted` is taken. */
  declare(type: string, wanted: string, value: string, suffix = ''): string {
    const stem = identifier(wanted)
      .replace(/^[A-Z\d_]+$/, (name) => name.toLowerCase())
      .replace(/^cl_/, '');
    let name = stem;
    for (let number = 2; this.names.has(name); number++) name = `${stem}${number}`;
    this.names.add(name);
    this.statements.push({ type, name, value, suffix });
    return name;
  }

  /** Moves what `write` adds into a function of its own. The variables that both use become global. */
  addFunction(header: string, write: () => void): void {
    const start = this.statements.length;
    write();
    this.inner.set(header, this.statements.splice(start));
  }

  /** Its code, and the definitions that must come before it. */
  render(): { definitions: string[]; code: string } {
    const functions = [this.statements, ...this.inner.values()];
    const globals: string[] = [];
    const codeOf = (statements: Statement[]): string => {
      const usedHere = namesIn(statements);
      const usedElsewhere = namesIn(functions.filter((other) => other !== statements).flat());
      const lines = statements.flatMap((one) => {
        if (typeof one === 'string') return one;
        const { type, name, value, suffix } = one;
        const declaration = declarator(type, name) + suffix;
        if (usedElsewhere.has(name)) {
          const isList = value.startsWith('{');
          globals.push(`static ${declaration.replace(/^static /, '')}${isList ? ` = ${value}` : ''};`);
          return isList ? [] : `${name} = ${value};`;
        }
        if (usedHere.has(name)) return `${declaration} = ${value};`;
        // A call is made even if nothing reads its result.
        return /^\w+\(/.test(value) ? `${value};` : [];
      });
      return indented(lines);
    };
    const code = codeOf(this.statements);
    const inner = [...this.inner].map(([header, statements]) => `${header} {\n${codeOf(statements)}\n}`);
    return { definitions: [globals.join('\n'), ...inner].filter(Boolean), code };
  }
}
