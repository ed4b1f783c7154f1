/** Asks again, in C++, the questions behind some citations. */
import { Body } from '../../core/repro/body.ts';
import { cString, indented } from '../../core/repro/c-text.ts';
import { watched, type Observation } from '../../core/repro/expectations.ts';
import { UserError } from '../../errors.ts';
import type { Citation, DeviceRecord, Value } from '../../report/model.ts';
import { cppType, isWord } from '../catalogue/functions.ts';
import type { SyclFunction } from '../catalogue/model.ts';
import { describeMaking, MAKERS, OTHER_ROOT, withObjects } from '../cpp/objects.ts';
import { callOf, describe, functionTypedBy, withoutLabels, type Call } from '../cpp/questions.ts';
import {
  DECLARES_BACKEND_INFO,
  keyOf,
  MAKE,
  OPENCL,
  splitKey,
  typeAskedBy,
  type Outcome,
} from '../evidence.ts';
import { literal, observationOf } from './values.ts';

interface Question {
  what: string;
  /** Makes the objects that it needs, and gives its expression. */
  write(replay: Replay): string;
  type: string;
}

/** The answers that are recorded, and so compared, as texts. */
const AS_TEXT: Record<string, (code: string) => string> = {
  text: (code) => `std::string(${code})`,
  'error_category&': (code) => `std::string(${code}.name())`,
};

const expression = (code: string | string[]): string =>
  Array.isArray(code) ? `[&] {\n${indented(code)}\n}()` : code;

const withArguments = (code: SyclFunction['code'], args: string[]): string =>
  expression(code)
    .replaceAll('.template ', '.')
    .replace(/\$(\d)/g, (_, place) => args[Number(place)] as string);

/** A type needs no object. */
function typeQuestion({
  key,
  code,
  parameters,
  returns,
  descriptor,
  isConst,
  isNoexcept,
}: SyclFunction): Question {
  const operand = (type: string): string => `std::declval<${cppType(type)}${isConst ? ' const' : ''} &>()`;
  const call = withObjects(withArguments(code, parameters.map(operand)), (name) =>
    operand(name === 'peer' ? 'device' : name),
  );
  const type = descriptor?.type ?? cppType(returns);
  const conditions = [
    ...(descriptor ? [`std::is_same_v<${descriptor.cpp}::return_type, ${type}>`] : []),
    `std::is_same_v<std::remove_const_t<decltype(${call})>, ${type}>`,
    ...(isNoexcept ? [`noexcept(${call})`] : []),
  ];
  const what = `Whether ${descriptor?.cpp ?? key} gives a ${type}${isNoexcept ? ' and is noexcept' : ''}`;
  return { what, write: () => conditions.join(' && '), type: 'bool' };
}

export class Replay {
  readonly body = new Body();
  private readonly objects = new Map<string, string>();
  private readonly observations = new Map<string, Observation>();

  constructor(private readonly record: DeviceRecord) {}

  readonly observe = (citation: Citation): Observation => {
    const key = `${citation.step} ${citation.facet}`;
    if (!this.observations.has(key)) this.observations.set(key, this.read(citation));
    return this.observations.get(key)!;
  };

  /** Makes a call that crashed, hung or did not build. */
  survive(key: string): void {
    const [, owner] = new RegExp(`${DECLARES_BACKEND_INFO}(\\w+)$`).exec(key) ?? [];
    if (owner)
      return this.body.add(`struct Derived : sycl::${owner} { using sycl::${owner}::get_backend_info; };`);
    const question = this.questionAt(key);
    this.body.add(...watched(question.what, this.outcomeAt(key).death, this.statementsOf(key, question)));
  }

  /** The answer as one expression, which needs no variable. */
  inline(key: string): Observation {
    const { what, write, type } = this.questionAt(key);
    const recorded = this.outcomeAt(key).value;
    return observationOf(this.body, this.spell, { what, name: write(this), type, recorded });
  }

  private callAt(key: string): Call | undefined {
    const [object, question] = splitKey(key);
    return callOf({ ...this.outcomeAt(key), object, question });
  }

  private questionAt(key: string): Question {
    const [object, question] = splitKey(key);
    const [call, typed] = [this.callAt(key), functionTypedBy(question)];
    if (typed) return typeQuestion(typed);
    if (question === MAKE) {
      const write = (replay: Replay): string => (call ? replay.codeOf(call) : replay.spell(object));
      return { what: withoutLabels(describeMaking(object)), write, type: 'bool' };
    }
    if (!call) throw new UserError(`a program cannot ask ${key} again`);
    return { what: describe(call), write: (replay) => replay.codeOf(call), type: call.callee.returns };
  }

  private codeOf({ callee, args }: Call): string {
    const written = callee.parameters.map((type, at) => this.argument(args[at] ?? null, type));
    const peer = `${args[0]}-device` in MAKERS ? `${args[0]}-device` : 'device';
    const code = withObjects(expression(callee.code), (name) => this.spell(name === 'peer' ? peer : name));
    return withArguments(code, written);
  }

  private argument(value: Value, type: string): string {
    if (Array.isArray(value) && !isWord(type))
      return `${cppType(type)}{${value.map((name) => this.spell(String(name))).join(', ')}}`;
    if (!isWord(type)) return this.spell(String(value));
    const word = literal(value, type, this.spell);
    if (!word) throw new UserError(`a program cannot pass ${JSON.stringify(value)}`);
    return type === 'string' ? `std::string(${word})` : word;
  }

  private outcomeAt(key: string): Outcome {
    return this.record.evidence[key] ?? {};
  }

  private readonly spell = (name: string): string => {
    const [, kind, first, second] = OTHER_ROOT.exec(name) ?? [];
    const listed = `sycl::platform::get_platforms().at(${first})`;
    if (kind === 'platform') return listed;
    if (kind) return `${second ? listed : 'platform'}.get_devices().at(${second ?? first})`;
    if (name === 'platform' || name === 'device') return name;
    if (!this.objects.has(name)) this.objects.set(name, this.declare(name));
    return this.objects.get(name)!;
  };

  private declare(name: string): string {
    const call = this.callAt(keyOf(name, MAKE));
    // A report could name an object among its own arguments.
    if (call && call.args.flat().every((one) => String(one).length < name.length)) {
      const { returns } = call.callee;
      const wanted = returns.replace(/<.*/, '').replace('[]', 's');
      return this.body.declare(cppType(returns), `the_${wanted}`, this.codeOf(call));
    }
    if (!Object.hasOwn(MAKERS, name)) throw new UserError(`a program cannot make the object ${name}`);
    const { type, code } = MAKERS[name]!;
    return this.body.declare(cppType(type), name, withObjects(expression(code), this.spell));
  }

  /** The objects that a call needs are made beforehand, since a fault there proves nothing. A named object's making is all its own. */
  private statementsOf(key: string, { write }: Question): string[] {
    if (splitKey(key)[1] !== MAKE || this.callAt(key)) return [`(void)(${write(this)});`];
    const making = new Replay(this.record);
    making.body.add(`(void)${write(making)};`);
    return [making.body.render().code.replace(/^ {2}/gm, '')];
  }

  private read({ step: key, facet, expected }: Citation): Observation {
    const { body } = this;
    const { value: recorded, thrown } = this.outcomeAt(key);
    const [object, question] = splitKey(key);
    if (object === OPENCL) {
      // It did not come through SYCL, so the program takes it as it was recorded.
      const number = typeof recorded === 'number' ? `${recorded}u` : undefined;
      const print = (label: string): void => body.add(`puts(${cString(label + JSON.stringify(recorded))});`);
      return { what: `OpenCL's ${question}`, print, number };
    }
    const asked = this.questionAt(key);
    const { what, write, type } = asked;
    if (facet === 'status')
      return this.ending(what, this.statementsOf(key, asked), Boolean(thrown && !expected));
    const code = question === MAKE ? `((void)${this.spell(object)}, true)` : write(this);
    const name = body.declare('auto', 'answer', AS_TEXT[type]?.(code) ?? code);
    const observation = observationOf(body, this.spell, { what, name, type, recorded });
    return typeAskedBy(question) ? { ...observation, law: name } : observation;
  }

  private ending(what: string, statements: string[], mustReturn: boolean): Observation {
    const name = this.body.declare('Ending', 'ending', `ending_of([&] {\n${indented(statements)}\n})`);
    return {
      what,
      print: (label) => this.body.add(`std::cout << ${cString(label)} << ${name}.words << '\\n';`),
      equals: (code) => (/^errc::\w+$/.test(String(code)) ? `${name}.code == sycl::${code}` : undefined),
      isAsRecorded: () => `${mustReturn ? '!' : ''}${name}.returned`,
      law: mustReturn ? `${name}.returned` : undefined,
    };
  }
}
