/** Expectations as C conditions on what a program has read, with the words for them. */
import type { Expectation, Value } from '../../report/model.ts';
import { beforeNul } from '../catalogue/decode.ts';
import { cString } from './c-text.ts';
import { integerLiteral } from './declarations.ts';
import { isBytes, isSigned, isText } from './forms.ts';
import { checksumOf } from './helpers.ts';
import type { Listing } from './listing.ts';
import { all, any, not } from './logic.ts';
import { joined, words, type Condition, type Printed, type Reading } from './reading.ts';
import { isRepeatable, type ValueWriter } from './values.ts';

const FEW_ELEMENTS = 8;
const SHORT_TEXT = 100;
const RELATIONS = {
  '==': 'equal to',
  '!=': 'other than',
  '>=': 'at least',
  '<=': 'at most',
  '>': 'more than',
  '<': 'less than',
};

type Relation = keyof typeof RELATIONS;

/** With what to print as actual, where the whole answer would hide the point. */
export interface Test extends Condition {
  actual?: Printed;
}

const isString = ({ type, count }: Reading): boolean => isText(type) && count === undefined;

/** Whether the answer is too long to be printed or spelled out. */
export function isLong(reading: Reading): boolean {
  const { recorded } = reading;
  if (reading.count && Array.isArray(recorded)) return recorded.length > FEW_ELEMENTS;
  return typeof recorded === 'string' && recorded.length > SHORT_TEXT;
}

export class ConditionWriter {
  private readonly longAnswers = new Map<Reading, string>();

  constructor(
    private readonly listing: Listing,
    private readonly values: ValueWriter,
  ) {}

  of(reading: Reading, expected: Exclude<Expectation, { relation: unknown }>): Test {
    const { expression } = reading;
    const limit = (number: number): string => integerLiteral(BigInt(Math.ceil(number)));
    if ('oneOf' in expected) return this.among(reading, expected.oneOf);
    if ('noneOf' in expected) {
      const { holds, words: wrong } = this.among(reading, expected.noneOf);
      return { holds: not(holds), words: joined(['anything but ', wrong]) };
    }
    if ('atLeast' in expected)
      return {
        holds: `${expression} >= ${limit(expected.atLeast)}`,
        words: words(`at least ${limit(expected.atLeast)}`),
      };
    if ('atMost' in expected)
      return {
        holds: `${expression} <= ${limit(Math.floor(expected.atMost))}`,
        words: words(`at most ${limit(Math.floor(expected.atMost))}`),
      };
    if ('multipleOf' in expected)
      return {
        holds: `${expression} % ${limit(expected.multipleOf)} == 0`,
        words: words(`a multiple of ${limit(expected.multipleOf)}`),
      };
    if ('members' in expected) return this.members(reading, expected.members);
    const [members, isWanted] =
      'includes' in expected ? [expected.includes, true] : [expected.excludes, false];
    const found = members.map((member) => this.occurrences(reading, member));
    const names = members.map((member) => this.values.describe(member, reading.type));
    const states = names.map((name, index) =>
      joined([{ format: 'it %s ', args: [`${found[index]} ? "has" : "lacks"`] }, name]),
    );
    return {
      holds: all(found.map((one) => (isWanted ? one : `!${one}`))),
      words: joined([`it ${isWanted ? 'has' : 'lacks'} `, joined(names, ', ')]),
      actual: joined(states, ', '),
    };
  }

  related(reading: Reading, relation: Relation, other: Reading, plus = 0): Condition {
    const [left, right] = [reading.expression, other.expression];
    const said = `${RELATIONS[relation]} ${other.what}`;
    if (reading.count && other.count) {
      const same = `${reading.count} == ${other.count} && memcmp(${left}, ${right}, ${reading.count} * sizeof *${left}) == 0`;
      return { holds: relation === '!=' ? not(same) : same, words: words(said) };
    }
    if (plus) {
      const margin = integerLiteral(BigInt(Math.round(plus)));
      return {
        holds: `(long long)(${left} - (cl_ulong)${right}) ${relation} ${margin}`,
        words: joined([
          `${RELATIONS[relation]} ${margin} more than ${other.what}, which is `,
          this.values.print(right, other.type),
        ]),
      };
    }
    const cast = isSigned(reading.type) === isSigned(other.type) ? '' : '(long long)';
    return {
      holds: isString(reading)
        ? `strcmp(${left}, ${right}) ${relation} 0`
        : `${cast}${left} ${relation} ${cast}${right}`,
      words: joined([`${said}, which is `, this.values.print(right, other.type)]),
    };
  }

  /** That the answer is still the one that the check saw. Undefined where there is no telling. */
  unchanged(reading: Reading): Condition | undefined {
    const { recorded } = reading;
    if (!isRepeatable(recorded)) return undefined;
    if (!isLong(reading)) return this.among(reading, [recorded]);
    const variable =
      this.longAnswers.get(reading) ??
      this.listing.declare('int', 'is_unchanged', this.isAsBefore(reading, recorded));
    this.longAnswers.set(reading, variable);
    return { holds: variable, words: words('the one that the check saw') };
  }

  private isAsBefore(reading: Reading, recorded: Value): string {
    const { recordedBytes, expression, count } = reading;
    if (!recordedBytes) {
      // A dump shows a list in its own way.
      const members = isString(reading) ? String(recorded).split(/\s+/) : (recorded as Value[]);
      return this.members(reading, members).holds;
    }
    reading.clearPadding?.();
    const [size, bytes] = count
      ? [`${count} * sizeof *${expression}`, recordedBytes]
      : [`strlen(${expression})`, beforeNul(recordedBytes)];
    return `checksum(${expression}, ${size}) == ${integerLiteral(BigInt(checksumOf(bytes)), true)}`;
  }

  private among(reading: Reading, values: Value[]): Condition {
    const conditions = values.map((value) => this.equal(reading, value));
    return {
      holds: any(conditions.map(({ holds }) => holds)),
      words: joined(
        conditions.map((one) => one.words),
        ' or ',
      ),
    };
  }

  private equal(
    { expression, type, count, isSingle, recorded, recordedBytes }: Reading,
    value: Value,
  ): Condition {
    if (count === undefined || isBytes(type)) {
      // Decoding loses the bytes that are not UTF-8.
      const exact = isText(type) && recordedBytes && value === recorded ? beforeNul(recordedBytes) : value;
      const size = count ? [`${count} == ${String(value).length / 2}`] : [];
      return {
        holds: all([...size, this.values.equals(expression, exact, type)]),
        words: this.values.describe(exact, type),
      };
    }
    const elements = !isSingle && Array.isArray(value) ? value : [value];
    const tests = elements.map((element, index) =>
      this.values.equals(`${expression}[${index}]`, element, type),
    );
    return {
      holds: all(count === String(elements.length) ? tests : [`${count} == ${elements.length}`, ...tests]),
      words: joined([
        '{',
        joined(
          elements.map((element) => this.values.describe(element, type)),
          ', ',
        ),
        '}',
      ]),
    };
  }

  private members(reading: Reading, members: Value[]): Condition {
    const { expression, count, type, gaps = ' ' } = reading;
    const said = joined([
      'in any order, ',
      joined(
        members.map((member) => this.values.describe(member, reading.type)),
        ', ',
      ),
    ]);
    if (isString(reading)) {
      const wanted = this.listing.declare('const char *', 'expected', cString(members.join(' ')));
      const has = (list: string, some: string): string => `has_words(${list}, ${some}, ${cString(gaps)})`;
      return { holds: `${has(expression, wanted)} && ${has(wanted, expression)}`, words: said };
    }
    if (count === undefined) return { holds: this.values.equals(expression, members, type), words: said };
    const times = (member: Value): number =>
      members.filter((one) => JSON.stringify(one) === JSON.stringify(member)).length;
    const tests = members.map((member) => `${this.occurrences(reading, member)} == ${times(member)}`);
    return { holds: all([`${count} == ${members.length}`, ...tests]), words: said };
  }

  /** Gives an expression that is 0 when the list lacks the member. */
  private occurrences(reading: Reading, member: Value): string {
    const { expression, count, type, gaps = ' ' } = reading;
    if (isString(reading))
      return this.listing.declare(
        'int',
        'is_listed',
        `has_words(${expression}, ${cString(String(member))}, ${cString(gaps)})`,
      );
    if (count === undefined) return `(${expression} & ${this.values.literal(member, type)})`;
    const isMember = this.values.equals(`${expression}[i]`, member, type);
    const found = this.listing.declare('int', 'found', '0');
    this.listing.add(`for (size_t i = 0; i < ${count}; i++) ${found} += ${isMember};`);
    return found;
  }
}
