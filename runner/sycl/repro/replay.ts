/** Asks again, in C++, the questions behind some citations. */
import { Body } from '../../core/repro/body.ts';
import { cString, indented } from '../../core/repro/c-text.ts';
import { watched, type Observation } from '../../core/repro/expectations.ts';
import { UserError } from '../../errors.ts';
import type { Citation, DeviceRecord } from '../../report/model.ts';
import { describeMaking, MAKERS, typeOfObject, withObjects } from '../cpp/objects.ts';
import { allCalls, describeCall } from '../cpp/questions.ts';
import { DECLARES_BACKEND_INFO, MAKE, OPENCL, splitKey, typeAskedBy, type Outcome } from '../evidence.ts';
import { observationOf, scalar, type Shape } from './values.ts';

interface Question {
  what: string;
  /** An expression, in which `@name` stands for an object. */
  code: string;
  shape: Shape;
}

const expression = (code: string | string[]): string =>
  Array.isArray(code) ? `[&] {\n${indented(code)}\n}()` : code;

function shapeOfCall(question: string): Shape {
  if (question === 'get_backend()') return scalar('backend');
  return scalar(
    question.startsWith('get_backend_info') ? 'string' : question.startsWith(OPENCL) ? 'size_t' : 'bool',
  );
}

function questionAt(key: string): Question {
  const [object, question] = splitKey(key);
  const [, aspect] = /^has\((\w+)\)$/.exec(question) ?? [];
  if (question === MAKE) return { what: describeMaking(object), code: `@${object}`, shape: scalar('bool') };
  if (aspect)
    return {
      what: `${object}.${question}`,
      code: `@${object}.has(sycl::aspect::${aspect})`,
      shape: scalar('bool'),
    };
  const typed = typeAskedBy(question);
  const call = allCalls().find(
    (one) => one.question === (typed ?? question) && (typed ?? `sycl::${one.owner}` === typeOfObject(object)),
  );
  if (!call) throw new UserError(`a program cannot ask ${key} again`);
  const { owner, descriptor } = call;
  const code = expression(call.code)
    .replace('.template ', '.')
    .replace(/\bone\b/g, `@${typed ? owner : object}`)
    .replaceAll('@peer', `${object}-device` in MAKERS ? `@${object}-device` : '@device');
  if (!descriptor) return { what: `${object}.${question}`, code, shape: shapeOfCall(question) };
  const { cpp, type, element } = descriptor;
  if (!typed)
    return {
      what: describeCall(object, descriptor),
      code,
      shape: { element, isVector: type.startsWith('std::vector') },
    };
  // A type needs no object.
  const returned = `decltype(${withObjects(code, (name) => `std::declval<sycl::${name}>()`)})`;
  const isRight = `std::is_same_v<${cpp}::return_type, ${type}> && std::is_same_v<${returned}, ${type}>`;
  return { what: `Whether ${cpp} gives a ${type}`, code: isRight, shape: scalar('bool') };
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
    const { what, code } = questionAt(key);
    this.body.add(...watched(what, this.outcomeAt(key).death, this.statementsOf(key, code)));
  }

  /** The answer as one expression, which needs no variable. */
  inline(key: string): Observation {
    const { what, code, shape } = questionAt(key);
    const name = withObjects(code, this.spell);
    return observationOf(this.body, this.spell, { what, name, shape, recorded: this.outcomeAt(key).value });
  }

  private outcomeAt(key: string): Outcome {
    return this.record.evidence[key] ?? {};
  }

  private readonly spell = (name: string): string => {
    const [, index] = /^device-(\d+)$/.exec(name) ?? [];
    if (index) return `platform.get_devices().at(${index})`;
    if (name === 'platform' || name === 'device') return name;
    if (!Object.hasOwn(MAKERS, name)) throw new UserError(`a program cannot make the object ${name}`);
    const { type, code } = MAKERS[name]!;
    if (!this.objects.has(name))
      this.objects.set(name, this.body.declare(type, name, withObjects(expression(code), this.spell)));
    return this.objects.get(name)!;
  };

  /** A question's object is made beforehand, since a fault there proves nothing. A making is all its own. */
  private statementsOf(key: string, code: string): string[] {
    if (splitKey(key)[1] !== MAKE) return [`(void)${withObjects(code, this.spell)};`];
    const making = new Replay(this.record);
    making.body.add(`(void)${withObjects(code, making.spell)};`);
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
    const { what, code, shape } = questionAt(key);
    if (facet === 'status')
      return this.ending(what, this.statementsOf(key, code), Boolean(thrown && !expected));
    const isMaking = question === MAKE;
    const name = body.declare(
      'auto',
      'answer',
      withObjects(isMaking ? `((void)${code}, true)` : code, this.spell),
    );
    const observation = observationOf(body, this.spell, { what, name, shape, recorded });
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
