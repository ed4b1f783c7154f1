/** Writes a step's callback as a function, and the wait for it to run. */
import { CALLBACKS } from '../callbacks.ts';
import { parsePrototype } from '../functions.ts';
import { CALLBACK_OBJECT, type CallStep, type Evidence } from '../recipe.ts';
import type { Citation } from '../../report/model.ts';
import type { ArgumentWriter } from './arguments.ts';
import { declarator, PARAMETER_TYPES } from './declarations.ts';
import type { Listing } from './listing.ts';
import { words, type Reading } from './reading.ts';

export class Callback {
  private readonly name: string;
  private readonly runs: string;
  private readonly object: string;
  private readonly status: string;

  /** `ask` writes the queries that it makes when it first runs. */
  constructor(
    private readonly listing: Listing,
    private readonly step: CallStep,
    args: ArgumentWriter,
    ask: () => void,
  ) {
    const { parameters } = parsePrototype(CALLBACKS[step.call]?.prototype ?? 'void(ptr)');
    const names = parameters.map((kind, at) =>
      at === 0 ? 'first' : kind === 'i32' ? 'given_status' : `unused${at}`,
    );
    this.name = listing.unusedName('callback');
    this.runs = listing.declare('_Atomic cl_uint', 'runs', '0');
    this.object = listing.declare('void *', 'callback_object');
    this.status = listing.declare('cl_int', 'callback_status');
    args.results.set(CALLBACK_OBJECT, 'first');
    const list = parameters.map((kind, at) => declarator(PARAMETER_TYPES[kind], names[at] ?? ''));
    listing.addFunction(
      `static void ${listing.declarations.callingConvention}${this.name}(${list.join(', ')})`,
      () => {
        const unused = names.filter((name) => name.startsWith('unused')).map((name) => `(void)${name};`);
        listing.add(...unused, `if (${this.runs}) { ${this.runs}++; return; }`, `${this.object} = first;`);
        if (names.includes('given_status')) listing.add(`${this.status} = given_status;`);
        ask();
        listing.add(`${this.runs}++;`);
      },
    );
  }

  /** Puts the function and its data among the arguments of its step. */
  passedIn(args: string[]): string[] {
    const { position = 0 } = CALLBACKS[this.step.call] ?? {};
    // A native kernel gets a copy of its data, which must therefore be there.
    const own =
      this.step.call === 'clEnqueueNativeKernel' ? [this.name, '(char[8]){0}', '8'] : [this.name, 'NULL'];
    return args.toSpliced(position, own.length, ...own);
  }

  wait({ args: [, milliseconds] }: Evidence): void {
    this.listing.add(`for (int i = 0; i < ${Number(milliseconds)} && !${this.runs}; i++) usleep(1000);`);
  }

  require(): void {
    this.listing.add(`if (!${this.runs}) QUIT(2, "Cannot tell: the callback did not run.\\n");`);
  }

  /** The citation's call names a field of the wait's `calledBack`. */
  read({ call: part, facet }: Citation, { calledBack }: Evidence): Reading {
    if (part !== 'object' && part !== 'status') {
      const what = `How often the callback of ${this.step.call} ran`;
      const due =
        facet === 'survival' ? { holds: `${this.runs} > 0`, words: words('at least 1') } : undefined;
      return {
        what,
        expression: `(cl_uint)${this.runs}`,
        type: this.listing.typeNamed('cl_uint'),
        recorded: calledBack?.runs,
        due,
      };
    }
    this.require();
    return {
      what: `The ${part} that the callback of ${this.step.call} was given`,
      expression: this[part],
      type: this.listing.typeNamed(part === 'object' ? 'pointer' : 'cl_int'),
      recorded: calledBack?.[part],
    };
  }
}
