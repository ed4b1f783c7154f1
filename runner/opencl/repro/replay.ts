/** Makes the calls behind some citations, each once and after all that it needs. */
import { recipeFor } from '../../core/ledger.ts';
import { Body } from '../../core/repro/body.ts';
import { cString, declarator } from '../../core/repro/c-text.ts';
import { watched, RETURNED, type Observation } from '../../core/repro/expectations.ts';
import { UserError } from '../../errors.ts';
import { withOthers } from '../../report/citation.ts';
import type { Citation, DeviceRecord, Value } from '../../report/model.ts';
import { queryStep } from '../answers.ts';
import { CALLBACKS, OBJECTS, parsePrototype, signatureOf } from '../functions.ts';
import { answerType, statusName } from '../catalogue/c-types.ts';
import { decode } from '../catalogue/decode.ts';
import { findQuery } from '../catalogue/queries.ts';
import { objectNamer } from '../in-words.ts';
import { CALLBACK_OBJECT, isRoot, prerequisitesOf } from '../recipe.ts';
import type { CallStep, Evidence, Reference } from '../recipe.ts';
import { callStatement } from '../wine.ts';
import { Arguments } from './arguments.ts';
import { PARAMETER_TYPES, type Declarations } from './declarations.ts';
import { withNeededKernels } from './kernels.ts';
import { Query } from './query.ts';
import { observationOf } from './values.ts';

/** The variables that a callback sets. */
type Callback = Record<'runs' | 'object' | 'status' | 'failed', string>;

/** A dump has values and no evidence, but the calls behind its values are known. */
export function stepIn(record: DeviceRecord, key: string): Evidence {
  const [owner = '', name = ''] = key.split('/');
  const query = isRoot(owner) ? findQuery(name) : undefined;
  const step = record.evidence[key] ?? (query && queryStep(query, 'value', [{ ref: owner }]));
  if (!step) throw new UserError(`the report lacks the evidence ${key}`);
  return step as Evidence;
}

export class Replay {
  readonly body = new Body();
  readonly args: Arguments;
  readsUnsetMemory = false;
  private readonly citations: Citation[];
  private readonly steps: Evidence[];
  private readonly made = new Set<string>();
  private readonly observations = new Map<Citation, Observation>();
  private readonly callbacks = new Map<string, Callback>();
  /** For each cited call, what must hold before anything is built on it. */
  private readonly requirements = new Map<string, string[]>();
  private error?: string;
  private isCatching = false;

  /** `functionName` gives a name that no other function of the program has. */
  constructor(
    readonly record: DeviceRecord,
    readonly c: Declarations,
    citations: Citation[],
    readonly functionName: (stem: string) => string,
  ) {
    this.args = new Arguments(this.body, c, objectNamer(record.evidence));
    this.citations = citations.flatMap(withOthers);
    // What needs fewer calls comes first, since later calls may change an object.
    const recipes = this.citations.map(({ step }) => this.recipe(step)).sort((a, b) => a.length - b.length);
    const keys = [...new Set(recipes.flat())];
    const needed = keys.filter((key) => !('ask' in this.step(key)) || this.cited(key).length > 0);
    this.steps = needed.map((key) => this.step(key));
    for (const key of keys) this.make(key);
  }

  readonly observe = (citation: Citation): Observation => this.observations.get(citation) ?? RETURNED;

  /** The expression for a symbol such as `key[1:2]+16`. The object is made if need be. */
  object(symbol: string): string {
    const [, ref = '', output = 0, element, offset = 0] =
      /^(.*?)(?:\[(?:(\d+):)?(\d+)\])?(?:\+(\d+))?$/s.exec(symbol)!;
    if (!isRoot(ref)) this.make(ref);
    const part = element ? { output: Number(output), element: Number(element) } : {};
    return this.args.reference({ ref, offset: Number(offset), ...part });
  }

  scalar(what: string, name: string, type: string, recorded?: Value): Observation {
    return observationOf(this, { what, name, type: this.c.element(type), recorded });
  }

  private step(key: string): Evidence {
    return stepIn(this.record, key);
  }

  private cited(key: string): Citation[] {
    return this.citations.filter(({ step }) => step === key);
  }

  /** A function is missing whatever its arguments. */
  private recipe(key: string, done?: Set<string>): string[] {
    return recipeFor(key, (one) => (this.step(one).missing ? [] : prerequisitesOf(this.step(one))), done);
  }

  private make(last: string): void {
    for (const key of this.recipe(last, this.made)) {
      const step = this.step(key);
      for (const earlier of prerequisitesOf(step)) this.require(earlier);
      if (step.missing) this.read(key, () => this.existence(step));
      else if (step.call === 'awaitCallback') this.awaitCallback(key, step);
      else if (!('ask' in step)) this.call(key, step);
      else if (!step.inCallback) this.ask(key);
      else if (this.cited(key).length > 0) this.require(step.inCallback.wait);
    }
  }

  private require(key: string): void {
    this.body.add(...(this.requirements.get(key)?.splice(0) ?? []));
  }

  private read(key: string, reader: (citation: Citation) => Observation): void {
    const alike = new Map<string, Observation>();
    for (const citation of this.cited(key)) {
      const side = `${citation.call} ${citation.facet}`;
      if (!alike.has(side)) alike.set(side, reader(citation));
      this.observations.set(citation, alike.get(side)!);
    }
  }

  private ask(key: string): void {
    let query: Query | undefined;
    this.read(key, (citation) => (query ??= new Query(this, key, this.step(key) as never)).read(citation));
  }

  private existence(step: Evidence): Observation {
    const exported = this.c.isWindows
      ? `(void *)GetProcAddress(GetModuleHandleA("OpenCL.dll"), ${cString(step.call)})`
      : `dlsym(dlopen(NULL, RTLD_LAZY), ${cString(step.call)})`;
    const name = this.body.declare('void *', 'address', this.args.addressOf(step) ?? exported);
    return { ...this.scalar(`The address of ${step.call}`, name, 'pointer'), law: `${name} != NULL` };
  }

  private call(key: string, step: Evidence & CallStep): void {
    const { body, args } = this;
    const { result, parameters, origin, declared } = signatureOf(step.call, step.prototype);
    const isCited = this.cited(key).length > 0;
    const given = this.withCallback(key, step, args.of(key, withNeededKernels(key, step, this.steps)));
    let status: string | undefined;
    // No status is positive, so 1 shows when `errcode_ret` is not written.
    if (parameters.at(-1) === 'status')
      status = isCited
        ? body.declare('cl_int', 'status', '1')
        : (this.error ??= body.declare('cl_int', 'error', '1'));
    const call = args.call(step, status ? [...given, `&${status}`] : given);

    // A command or a callback may crash on another thread, before the call that was blamed.
    const mayRunLater = step.callback ?? step.call.startsWith('clEnqueue');
    const statement = result === 'status' ? callStatement(call, step.death) : `${call};`;
    if (step.death) return body.add(...watched(call, step.death, [statement]));
    if (mayRunLater && !this.isCatching && this.steps.some(({ death }) => death)) {
      this.isCatching = true;
      body.add('catch_crashes();');
    }
    const type = OBJECTS[declared.result]?.type ?? 'void *';
    if (result === 'ptr') args.results.set(key, body.declare(type, args.nameOf(key), call));
    else if (result === 'void') body.add(`${call};`);
    else status = isCited ? body.declare('cl_int', 'status', call) : call;

    const handle = step.returned === null ? undefined : args.results.get(key);
    const asRecorded = step.status ? `REQUIRE(${status} != CL_SUCCESS);` : `CHECK(${status});`;
    this.requirements.set(key, status ? [asRecorded] : handle ? [`REQUIRE(${handle} != NULL);`] : []);
    if (!isCited) this.require(key);
    this.read(key, (citation) => {
      if (citation.facet === 'value' || citation.facet === 'guard') return this.resultOf(key, step, citation);
      const statusType = origin === 'libc' ? 'cl_int' : 'cl_status';
      const recorded = origin === 'libc' ? step.status : statusName(step.status ?? 0);
      const observation = this.scalar(`The status of ${call}`, status ?? '0', statusType, recorded);
      // With no expectation, the fault is that the call was refused.
      return citation.expected || !step.status
        ? observation
        : { ...observation, law: `${status} == CL_SUCCESS` };
    });
  }

  private resultOf(key: string, step: Evidence, { call = '' }: Citation): Observation {
    if (call === 'returned') {
      // A NULL may be just what is expected of a call that gives no status.
      if (step.status === 0) this.require(key);
      const recorded = step.returned === key ? undefined : (step.returned ?? null);
      return this.scalar(`The result of ${step.call}`, this.object(key), 'pointer', recorded);
    }
    this.require(key);
    const index = Number(call.replace('output-', ''));
    const output = this.args.outputs.get(key)?.[index];
    if (!output) throw new UserError(`the report cites an output that ${step.call} does not have`);
    const type = answerType(output.type, this.c.abi);
    const { bytes = '', symbols } = step.outputs?.[index] ?? {};
    return observationOf(this, {
      what: `What ${step.call} stored in ${output.name}`,
      name: output.name,
      type: type.element,
      size: output.length ? `sizeof ${output.name}` : undefined,
      // A call names the objects that it is the first to give, so such a name would match any answer.
      recorded: Object.values(symbols ?? {}).every(isRoot) ? decode(bytes, type, symbols) : undefined,
      recordedBytes: symbols ? undefined : Buffer.from(bytes, 'hex'),
    });
  }

  /** Writes a step's callback, and puts it and its data among the step's arguments. */
  private withCallback(key: string, step: CallStep, given: string[]): string[] {
    const { body } = this;
    const { position, prototype } = CALLBACKS[step.call] ?? {};
    if (!step.callback || position === undefined || !prototype) return given;
    const runs = body.declare('_Atomic cl_uint', 'runs', '0');
    const object = body.declare('void *', 'callback_object', 'NULL');
    const status = body.declare('cl_int', 'callback_status', '0');
    const failed = body.declare('int', 'callback_failed', '0');
    this.callbacks.set(key, { runs, object, status, failed });
    this.args.results.set(CALLBACK_OBJECT, object);

    const inside = [...new Set(this.citations.map(({ step: cited }) => cited))].filter((cited) => {
      const asked = this.step(cited);
      return 'inCallback' in asked && asked.inCallback && this.awaitedBy(asked.inCallback.wait) === key;
    });
    const asker = this.functionName('ask_in_callback');
    body.addFunction(`static int ${asker}(void)`, () => {
      inside.forEach((cited) => this.ask(cited));
      // If none of its queries is cited, any of them may be why it crashes or hangs.
      for (const query of inside.length > 0 ? [] : step.callback!)
        body.add(`${new Query(this, key, query).call('4096', '(cl_ulong[512]){0}')};`);
      body.add('return 0;');
    });

    const name = this.functionName('callback');
    const { parameters } = parsePrototype(prototype);
    const names = parameters.map((kind, at) =>
      at === 0 ? 'object' : kind === 'i32' ? 'given' : `unused${at}`,
    );
    const list = parameters.map((kind, at) => declarator(PARAMETER_TYPES[kind], names[at]!));
    body.addFunction(`static void ${this.c.convention}${name}(${list.join(', ')})`, () =>
      body.add(
        ...names.filter((one) => one.startsWith('unused')).map((one) => `(void)${one};`),
        `if (${runs} == 0) {`,
        `  ${object} = object;`,
        ...(names.includes('given') ? [`  ${status} = given;`] : []),
        `  ${failed} = ${asker}();`,
        '}',
        `${runs}++;`,
      ),
    );
    // A native kernel gets a copy of its data, which must therefore be there.
    const own = step.call === 'clEnqueueNativeKernel' ? [name, '(char[8]){0}', '8'] : [name, 'NULL'];
    return given.toSpliced(position, own.length, ...own);
  }

  private awaitedBy(wait: string): string {
    return (this.step(wait).args[0] as Reference).ref;
  }

  /** A citation's call names a field of the wait's `calledBack`. */
  private awaitCallback(key: string, { args: [, milliseconds], calledBack, death }: Evidence): void {
    const callback = this.callbacks.get(this.awaitedBy(key));
    if (!callback) throw new UserError(`the report's evidence ${key} waits for no callback`);
    const { runs, failed } = callback;
    const wait = `for (int i = 0; i < ${Number(milliseconds)} && !${runs}; i++) usleep(1000);`;
    if (death) {
      // A callback that hangs on another thread must keep this one waiting until the deadline.
      const until = death.cause === 'timeout' ? `while (!${runs}) usleep(1000);` : wait;
      return this.body.add(...watched('The callback', death, [until, `REQUIRE(${runs} > 0);`]));
    }
    this.body.add(wait);
    this.requirements.set(key, [`REQUIRE(${runs} > 0 && !${failed});`]);
    this.read(key, ({ call: part }) => {
      if (part !== 'object' && part !== 'status')
        return this.scalar('How often the callback ran', runs, 'cl_uint', calledBack?.runs);
      this.require(key);
      const type = part === 'object' ? 'pointer' : 'cl_int';
      return this.scalar(`The ${part} that the callback was given`, callback[part], type, calledBack?.[part]);
    });
  }
}
