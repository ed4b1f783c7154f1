/** Specimens: objects of one kind that are made in several ways, each with what it must answer. */
import { expect, unresolved, unsupported } from 'infocheck';
import type { Answer, Call, Handle, OpenclDevice, QueryName } from 'infocheck';

/** The query must fail, with one of these errors; with none, with any error. */
export class Refusal {
  constructor(readonly statuses: string[]) {}
}

export const refused = (...statuses: string[]): Refusal => new Refusal(statuses);

/** The specification leaves open what this specimen answers, or whether it does. */
export const NOT_ASKED = Symbol('not asked');

/** The value itself (a handle, a number, a name, flags joined by `|`, a list), or a function that judges it. */
export type Expected =
  ((answer: Answer) => unknown) | object | string | number | boolean | null | typeof NOT_ASKED;

export interface Made {
  handle: Handle;
  /** The call that must succeed for there to be a specimen, where that is not the handle itself. */
  madeBy?: Call;
  /** A query that is not named here must succeed, with any value of its type. */
  answers?: Partial<Record<QueryName, Expected>>;
}

export interface Specimen {
  /** How it is made, as a part of an id. */
  name: string;
  when?: string;
  /** The requirements that say it can be made. */
  covers?: string[];
  /** The specification leaves a doubt whether it can be made, so a refusal is a warning. */
  advisory?: true;
  /** Called only where `when` holds, so it may read the device's values. */
  make(name: string): Made | Promise<Made>;
}

async function make(specimen: Specimen): Promise<Made> {
  const made = await specimen.make(specimen.name);
  const call = made.madeBy ?? ('result' in made.handle ? (made.handle as Call) : undefined);
  const result = await call?.result();
  if (result && !result.succeeded) {
    expect(result.status).to.equal('CL_SUCCESS');
    expect(result.returned).not.to.equal(null);
  }
  return made;
}

/** The specimens of one device, each made at most once. */
export class Collection {
  private readonly made = new Map<Specimen, Promise<Made>>();
  private ready?: Promise<Made[]>;

  constructor(
    private readonly device: OpenclDevice,
    private readonly specimens: Specimen[],
  ) {}

  one(specimen: Specimen): Promise<Made> {
    if (!this.made.has(specimen)) this.made.set(specimen, make(specimen));
    return this.made.get(specimen) as Promise<Made>;
  }

  /** Those that could be made. One that could not is its own check's failure, and costs no other. */
  all(): Promise<Made[]> {
    return (this.ready ??= this.makeAll());
  }

  private async makeAll(): Promise<Made[]> {
    const applicable = this.specimens.filter(({ when }) => !when || this.device.has(when));
    const endings = await Promise.allSettled(applicable.map((specimen) => this.one(specimen)));
    const made = endings.flatMap((ending) => (ending.status === 'fulfilled' ? ending.value : []));
    if (made.length > 0) return made;
    const reasons = endings.flatMap((ending) => (ending.status === 'rejected' ? ending.reason : []));
    const failure = reasons.find(({ status }) => status !== 'UNSUPPORTED');
    if (failure) unresolved(`no such object could be made: ${failure.message}`);
    return unsupported(reasons[0]?.message ?? 'the device can make no such object');
  }
}
