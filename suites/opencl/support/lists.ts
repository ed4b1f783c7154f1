/** Reads and compares the lists and versions that a platform or device reports. */
import { catalogue, fail, show, unsupported } from 'infocheck';
import type { Citable, Fact, OpenclRoot, QueryName, Value } from 'infocheck';

export interface NameVersion {
  name: string;
  version: string;
}

/** The members of a list, which may be written as text. Runs of separators and spaces mean nothing. */
export function membersOf(root: OpenclRoot, name: QueryName): Fact<Value[]> {
  const { separator } = catalogue.query(name);
  const split = (text: string): string[] => text.split(separator === ' ' ? /\s+/ : (separator as string));
  return root.reported(name).as('the members of', (value) =>
    typeof value === 'string'
      ? split(value)
          .map((member) => member.trim())
          .filter(Boolean)
      : (value as Value[]),
  );
}

/** The `major.minor` in a version's text. Text without one is its own query's failure. */
export function releaseIn(version: string): string {
  return /\d+\.\d+/.exec(version)?.[0] ?? unsupported(`${show(version)} holds no version`);
}

export function repeatedIn<T>(members: T[]): T[] {
  return [...new Set(members.filter((member, index) => members.indexOf(member) !== index))];
}

export function lackingFrom<T>(members: T[], wanted: T[]): T[] {
  return [...new Set(wanted)].filter((member) => !members.includes(member));
}

/** Fails if there are any offenders, and names them after `message`. */
export function expectNone(offenders: unknown[], message: string, ...evidence: Citable[]): void {
  if (offenders.length > 0) fail(`${message}: ${offenders.map(show).join(', ')}`, ...evidence);
}
