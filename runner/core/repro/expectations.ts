/** Ends a case: prints what was expected and what came, and returns whether the fault is still there. */
import type { Citation, Expectation, Value } from '../../report/model.ts';
import type { Death } from '../evidence.ts';
import type { Body } from './body.ts';
import { cString, joined } from './c-text.ts';

/** What a case has read for one citation. A condition is undefined where the language cannot state it. */
export interface Observation {
  /** Such as `clGetDeviceInfo(device, CL_DEVICE_NAME)`. */
  what: string;
  /** Adds the statements that print it after a label. */
  print(label: string): void;
  /** Its expression, if it is a number. */
  number?: string;
  isSigned?: boolean;
  equals?(value: Value): string | undefined;
  /** How often a list, a bit field or a text's words have the member. */
  count?(member: Value): string | undefined;
  /** Whether a list has nothing but these members, in any order. */
  hasExactly?(members: Value[]): string | undefined;
  /** For a comparison with another observation, where they are not numbers. */
  text?: string;
  comparable?: string;
  bytes?: [address: string, size: string];
  isAsRecorded?(): string | undefined;
  /** What is right, where that follows from the call alone. It comes before the citation's expectation. */
  law?: string;
}

/** A call that did not return has nothing more to show once it does. */
export const RETURNED: Observation = { what: '', print: () => undefined };

const USUAL_SECONDS = 10;

/** The statements of a call that did not return, so that a crash or a hang there means that the fault is present. */
export function watched(what: string, death: Death | undefined, statements: string[]): string[] {
  if (!death) return statements;
  const seconds = Math.ceil(Number(/([\d.]+) s\b/.exec(death.detail)?.[1]) || USUAL_SECONDS);
  const timed =
    death.cause === 'timeout' ? [`set_deadline(${seconds});`, ...statements, 'set_deadline(0);'] : statements;
  const expected = `puts(${cString(`${what}\n  expected: it returns`)});`;
  return [expected, 'catch_crashes();', ...timed, 'puts("  actual:   it returns");'];
}

export type Observe = (citation: Citation) => Observation;
type Relation = Extract<Expectation, { relation: unknown }>;

const numeral = (number: number): string => (number < 2 ** 63 ? String(number) : number.toExponential());
const negated = (condition?: string): string | undefined =>
  condition && (/^\w+$/.test(condition) ? `!${condition}` : `!(${condition})`);

function related(own: Observation, { relation, plus }: Relation, other: Observation): string | undefined {
  if (own.text && other.text) return `strcmp(${own.text}, ${other.text}) ${relation} 0`;
  if (own.comparable && other.comparable) return `${own.comparable} ${relation} ${other.comparable}`;
  if (own.bytes && other.bytes) {
    const [[left, size], [right, otherSize]] = [own.bytes, other.bytes];
    const same = `${size} == ${otherSize} && memcmp(${left}, ${right}, ${size}) == 0`;
    return relation === '!=' ? negated(same) : same;
  }
  if (!own.number || !other.number) return undefined;
  if (plus) return `(long long)(${own.number} - ${other.number}) ${relation} ${Math.round(plus)}`;
  const cast = Boolean(own.isSigned) === Boolean(other.isSigned) ? '' : '(long long)';
  return `${cast}${own.number} ${relation} ${cast}${other.number}`;
}

function bounds({ number, isSigned }: Observation, least?: number, most?: number): string | undefined {
  // A compiler warns of a comparison that cannot fail.
  const hasMinimum = least !== undefined && (least > 0 || isSigned);
  const conditions = [
    ...(hasMinimum ? [`${number} >= ${numeral(least)}`] : []),
    ...(most === undefined ? [] : [`${number} <= ${numeral(most)}`]),
  ];
  return number && joined('&&', conditions);
}

/** The condition under which a citation's expectation holds. */
export function meets(citation: Citation, observe: Observe): string | undefined {
  const { expected } = citation;
  const own = observe(citation);
  const among = (values: Value[]): string | undefined =>
    joined(
      '||',
      values.map((value) => own.equals?.(value)),
    );
  const counts = (members: Value[]): (string | undefined)[] => members.map((member) => own.count?.(member));
  if (!expected) return undefined;
  if ('relation' in expected) return related(own, expected, observe(expected.other));
  if ('oneOf' in expected) return among(expected.oneOf);
  if ('noneOf' in expected) return negated(among(expected.noneOf));
  if ('includes' in expected) return joined('&&', counts(expected.includes));
  if ('excludes' in expected) return joined('&&', counts(expected.excludes).map(negated));
  if ('members' in expected) return own.hasExactly?.(expected.members);
  if ('multipleOf' in expected) return own.number && `${own.number} % ${expected.multipleOf} == 0`;
  return bounds(own, 'atLeast' in expected ? expected.atLeast : undefined, expected.atMost);
}

/** The first citation shows the fault. The others are what it rests on, or with an expectation another way to mend it. */
export function conclude(body: Body, [first, ...others]: [Citation, ...Citation[]], observe: Observe): void {
  const expect = (observation: Observation, name: string, condition: string): string => {
    const holds = body.declare('int', name, `EXPECT(${cString(observation.what)}, ${condition})`);
    observation.print('  actual:   ');
    return holds;
  };
  const own = observe(first);
  if (own === RETURNED) return body.add('return GONE;');
  const right = own.law ?? meets(first, observe);
  const premises: string[] = [];
  if (right) {
    const isRight = expect(own, 'is_right', right);
    const compared = first.expected && 'other' in first.expected && observe(first.expected.other);
    if (compared) compared.print(`  against:  ${compared.what} = `);
    body.add(`if (${isRight}) return GONE;`);
  } else {
    const recorded = own.isAsRecorded?.();
    body.add(`puts(${cString(`${own.what}\n  expected: another answer; the source's comment says which`)});`);
    own.print('  actual:   ');
    if (!recorded) return body.add('return cannot_tell("this answer can be shown, but not compared");');
    premises.push(recorded);
  }
  const remedies: string[] = [];
  for (const other of others) {
    const condition = meets(other, observe);
    if (condition) remedies.push(expect(observe(other), 'is_right_instead', condition));
    else premises.push(observe(other).isAsRecorded?.() ?? '');
  }
  if (remedies.length > 0) body.add(`if (${joined('&&', remedies)}) return GONE;`);
  if (remedies.length > 1) premises.push(...remedies.map((remedy) => `!${remedy}`));
  body.add(...[...new Set(premises)].filter(Boolean).map((one) => `REQUIRE(${one});`), 'return PRESENT;');
}
