/** Reads and compares the lists and versions that a platform or device reports. */
import { catalogue, fail, forEvery, show, unsupported } from 'infocheck';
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

/** Judges each member as a case. One that is not right is named after `message`, and the first names them all. */
export function expectEach<T>(
  members: T[],
  isRight: (member: T) => unknown,
  message: string,
  ...evidence: Citable[]
): Promise<void> | void {
  const all = [...new Set(members)];
  const wrong = all.filter((one) => !isRight(one));
  if (all.length === 0) return;
  return forEvery(all, (one) => {
    const named = one === wrong[0] ? wrong : [one];
    if (wrong.includes(one)) fail(`${message}: ${named.map(show).join(', ')}`, ...evidence);
  });
}

export const expectAllIn = <T>(list: T[], wanted: T[], message: string, ...evidence: Citable[]): unknown =>
  expectEach(wanted, (one) => list.includes(one), message, ...evidence);

export const expectNoRepeats = <T>(list: T[], message: string, ...evidence: Citable[]): unknown =>
  expectEach(list, (one) => list.indexOf(one) === list.lastIndexOf(one), message, ...evidence);

export function lackingFrom<T>(members: T[], wanted: T[]): T[] {
  return [...new Set(wanted)].filter((member) => !members.includes(member));
}
