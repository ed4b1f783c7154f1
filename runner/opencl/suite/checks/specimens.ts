/** Specimens: objects of one kind that are made in several ways, each with what it must answer. */
import { asItsCase, forEvery } from '../../../core/suite/cases.ts';
import { currentDeclarations, type Rule } from '../../../core/suite/checks.ts';
import { expect } from '../../../core/suite/expect.ts';
import { fieldsOf, refuseUnknownFields } from '../../../core/suite/names.ts';
import {
  blocked,
  ignoreVerdict,
  isMistake,
  unresolved,
  unsupported,
  type Departure,
  type Verdict,
} from '../../../core/suite/verdict.ts';
import type { Query } from '../../catalogue/model.ts';
import type { QueryName } from '../../catalogue/queries.ts';
import type { Answer } from '../answer.ts';
import { checkedStatus } from '../evidence.ts';
import { Call, type Handle } from '../handle.ts';
import type { OpenclDevice } from '../roots.ts';
import { ANY_ERROR, expectStatus } from '../status.ts';

/** The query must fail with this status. */
export class Refusal {
  constructor(readonly status: string) {}
}

export const refused = (status: string): Refusal =>
  new Refusal(status === ANY_ERROR ? status : checkedStatus(status));

/** The call would be undefined, or another check makes it. */
export const NOT_ASKED = Symbol('not asked');

/** The specification leaves open what it answers, and whether it does. Only the laws of every call apply. */
export const ANY_ANSWER = Symbol('any answer');

/** The value itself (a handle, a number, a name, flags joined by `|`, a list), or a function that judges it. */
export type Expected =
  | ((answer: Answer) => unknown)
  | object
  | string
  | number
  | boolean
  | null
  | typeof NOT_ASKED
  | typeof ANY_ANSWER;

/** A query that is not named must succeed, with any value of its type. */
export type Answers = Partial<Record<QueryName, Expected>>;

export const anyOf =
  (...allowed: unknown[]): Expected =>
  (answer: Answer) =>
    expect(answer).to.be.oneOf(allowed);

/** An answer that is only advice where the features of `when` hold. */
export class Advice {
  constructor(
    readonly expected: Expected,
    readonly when: string,
    readonly errorsToo: boolean,
  ) {}
}

/** Another answer is only a warning: always, or where these features hold. So is an error, with `errorsToo`. */
export function advised(expected: Expected, when = 'true', settings: { errorsToo?: boolean } = {}): Advice {
  refuseUnknownFields('setting of advised()', settings, ['errorsToo']);
  return new Advice(expected, when, settings.errorsToo ?? false);
}

export interface Made {
  handle: Handle;
  /** The call that must succeed for there to be a specimen, where that is not the handle itself. */
  madeBy?: Call;
  answers?: Answers;
  /** By the titles in the setting `also`: how it is judged there. */
  also?: Record<string, () => unknown>;
  /** @internal Its answers before an operation that must change none. */
  earlier?: Answer[];
}

/** @internal Lets a sweep ask an object on its way to a state. */
export interface Asker {
  readonly object: string;
  askEveryQuery(made: Made, how?: 'protocol'): Promise<Answer[]>;
}

/** Its `when`, `tries`, `mustSince` and other fields of a rule are those of the check that it can be made. */
export interface Specimen extends Omit<Rule, 'rule' | 'spec'> {
  /** How it is made, as a part of an id. */
  name: string;
  /** The values of its dimensions. By default, its name is the one value. */
  case?: string[];
  /** @internal Only a sweep's specimens have one. */
  departure?: Departure;
  /** What it is, for messages, such as `a queue with profiling`. By default, the words of its name. */
  description?: string;
  /** An anchor for the function that makes it, in place of the one for its whole kind. */
  creation?: string;
  /** Queries whose answer for this specimen is a rule of its own, and so gets a result of its own. */
  separately?: QueryName[];
  /** More for the rules of those results. By default, they try the query's function on its `description`. */
  separateRule?: Partial<Rule>;
  /** Called only where `when` holds, so it may read the device's values. */
  make(name: string, asker: Asker): Made | Promise<Made>;
}

export interface ReadySpecimen extends Made {
  case: string[];
  departure?: Departure;
  description: string;
  separately?: string[];
  /** The checks of a query's value and of its protocol share one answer. */
  answerTo(query: Query): Promise<Answer>;
}

export const caseOf = (specimen: Specimen): string[] => specimen.case ?? [specimen.name];

/** The one check that the specimens without a check of their own can be made. */
export const OTHER_CREATIONS = 'create/every-way';

/** The specimens of one kind on one device, each made at most once. */
export class SpecimenSet implements Asker {
  readonly prefix = currentDeclarations('checkObjects').prefix;
  readonly object: string;
  readonly planned: Specimen[];
  readonly applicable: Specimen[];
  readonly creation?: string;
  private readonly titles: string[];
  private readonly made = new Map<Specimen, Promise<ReadySpecimen>>();
  private ready?: Promise<ReadySpecimen[]>;

  constructor(
    private readonly device: OpenclDevice,
    checks: { object: string; specimens: Specimen[]; creation?: string; also?: object },
    /** The names of the queries that they can be asked. */
    private readonly queries: string[],
    /** Those that their checks ask. */
    private readonly asked: Query[],
  ) {
    ({ object: this.object, specimens: this.planned, creation: this.creation } = checks);
    this.applicable = this.planned.filter(({ when }) => !when || device.has(when) !== false);
    this.titles = Object.keys(checks.also ?? {});
  }

  /** The title of the check that it can be made. */
  creationOf({ name, creation = this.creation }: Specimen): string {
    return creation ? `create/${name}` : OTHER_CREATIONS;
  }

  describe({ name, description }: Specimen): string {
    const words = /^(with|without|from|in|for)-/.test(name) ? `${this.object} made ${name}` : name;
    return description ?? `${/^[aeiou]/.test(words) ? 'an' : 'a'} ${words.replace(/(?<!sub)-/g, ' ')}`;
  }

  one(specimen: Specimen): Promise<ReadySpecimen> {
    if (!this.made.has(specimen)) this.made.set(specimen, this.make(specimen));
    return this.made.get(specimen) as Promise<ReadySpecimen>;
  }

  /** Those that could be made. One that could not is its own check's failure, and costs no other. */
  all(): Promise<ReadySpecimen[]> {
    return (this.ready ??= this.makeAll());
  }

  /** The first that can be made. The others are made only if the plain one cannot be. */
  async first(): Promise<ReadySpecimen> {
    const [plain] = this.applicable;
    const made = plain && (await this.one(plain).catch(ignoreVerdict));
    return made ?? ((await this.all())[0] as ReadySpecimen);
  }

  /** Judges each specimen as a case. One that could not be made is blocked by the check of its creation. */
  async forEach(judge: (specimen: ReadySpecimen) => unknown): Promise<void> {
    await this.all();
    const judgeMade = async (specimen: Specimen): Promise<unknown> => {
      const ready = await this.one(specimen).catch((verdict: Verdict) => {
        if (verdict.status === 'UNSUPPORTED') throw verdict;
        return blocked(verdict.message, `${this.prefix}/${this.creationOf(specimen)}`);
      });
      return asItsCase(specimen, () => judge(ready));
    };
    return forEvery(this.applicable, judgeMade, caseOf);
  }

  /** Where a specimen cannot be made: a wanted one that departs from the plain one in a part of its ways, and fails too. */
  async simplerFailure(
    specimen: Specimen,
    isWanted: (other: Specimen) => boolean,
  ): Promise<Specimen | undefined> {
    const fails = (one: Specimen): Promise<boolean> =>
      this.one(one).then(
        () => false,
        ({ status }: Verdict) => status !== 'UNSUPPORTED',
      );
    if (!(await fails(specimen))) return undefined;
    for (const other of this.applicable.filter(isWanted)) {
      const isSimpler = other.departure?.rows.every((one) => specimen.departure?.rows.includes(one));
      if (isSimpler && (await fails(other))) return other;
    }
    return undefined;
  }

  async askEveryQuery({ handle, answers = {} }: Made, how?: 'protocol'): Promise<Answer[]> {
    const due = this.asked.filter(
      ({ name, when, unaskable }) =>
        !unaskable && this.device.has(when) && answers[name as QueryName] !== NOT_ASKED,
    );
    const given = await Promise.all(due.map(({ name }) => handle.ask(name, how).catch(ignoreVerdict)));
    return given.filter((answer) => answer !== undefined);
  }

  private async make(specimen: Specimen): Promise<ReadySpecimen> {
    this.device.needs(specimen.when ?? 'true');
    const made = await specimen.make(specimen.name, this);
    refuseUnknownFields(
      'field of what make() gives',
      made,
      fieldsOf<Made>({ handle: 0, madeBy: 0, answers: 0, also: 0, earlier: 0 }),
    );
    refuseUnknownFields('title in the setting `also`', made.also ?? {}, this.titles);
    refuseUnknownFields('query of this kind of object', made.answers ?? {}, this.queries);
    const result = await (made.madeBy ?? (made.handle instanceof Call ? made.handle : undefined))?.result();
    if (result && !result.succeeded) {
      await expectStatus(result, 'CL_SUCCESS');
      expect(result.returned).not.to.equal(null);
    }
    const asked: Record<string, Promise<Answer>> = {};
    return {
      ...made,
      case: caseOf(specimen),
      departure: specimen.departure,
      description: this.describe(specimen),
      separately: specimen.separately,
      answerTo: ({ name }) => (asked[name] ??= made.handle.ask(name)),
    };
  }

  private async makeAll(): Promise<ReadySpecimen[]> {
    const endings = await Promise.allSettled(this.applicable.map((specimen) => this.one(specimen)));
    const made = endings.flatMap((ending) => (ending.status === 'fulfilled' ? ending.value : []));
    const reasons = endings.flatMap((ending) => (ending.status === 'rejected' ? ending.reason : []));
    if (reasons.some(isMistake)) throw reasons.find(isMistake);
    if (made.length > 0) return made;
    const failure = reasons.find(({ status }) => status !== 'UNSUPPORTED');
    if (!failure && reasons[0]) throw reasons[0];
    if (!failure) return unsupported('the device can make no such object');
    const prefix = failure.status === 'UNRESOLVED' ? '' : 'no such object could be made: ';
    return unresolved(prefix + failure.message, failure);
  }
}
