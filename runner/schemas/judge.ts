/** Holds a value to its entry in a catalogue, and says what that demands. */
import { forEvery, together } from '../core/suite/cases.ts';
import type { Rule } from '../core/suite/checks.ts';
import type { Fact } from '../core/suite/fact.ts';
import { show } from '../core/suite/show.ts';
import { fail, warn, type Citable } from '../core/suite/verdict.ts';
import type { Truth } from '../lit/expression.ts';
import type { Expectation } from '../report/model.ts';
import { allOf, withCondition } from '../report/wording/conditions.ts';
import type { Entry, Limit } from './entries.ts';
import { satisfies } from './validators.ts';

/** What a backend knows of the platform or device behind an answer. */
export interface Circumstances {
  has(expression: string): Truth;
  /** The answers that may be what is wrong, when a limit with this condition is broken. */
  suspects?(condition: string): Citable[];
  /** Ends the message of a broken limit. */
  note?: string;
}

/** That the device is not custom, and not a dump, goes without saying. */
const conditionOf = ({ when = 'true' }: Limit): string => when.replace(/!(custom|imported)\b/g, 'true');

function describeLimit(limit: Limit): string {
  const revision = limit.revision && `in revision ${limit.revision}`;
  const condition = [withCondition(conditionOf(limit)), revision].filter(Boolean).join(', ');
  return condition ? `${limit.allowed} (${condition})` : limit.allowed;
}

/** The value is of its type, has only known members, and is within the limits that apply. */
export function judgeEntry(
  fact: Fact,
  entry: Entry,
  { has, suspects, note = '' }: Circumstances,
): Promise<void> | void {
  const { value } = fact;
  const { schema, member, limits } = entry;
  const cite = (expected?: Expectation, when?: string): Citable => ({
    citations: fact.citations.map((one) => ({
      ...one,
      ...(expected && { expected }),
      ...(when && { when }),
    })),
  });
  const fault = (allowed: string): string => `${fact.description} is ${show(value)}; expected ${allowed}`;
  const breach = (limit: Limit): Parameters<typeof fail> => [
    fault(describeLimit(limit)) + note,
    cite(limit.expected, limit.when),
    ...(suspects?.(conditionOf(limit)) ?? []),
  ];

  const unknown = member ? [value].flat(2).filter((one) => !satisfies(member.validator, one)) : [];
  const known = Array.isArray(value) ? { excludes: unknown } : member?.expected;
  if (!satisfies(schema.validator, value))
    fail(fault(schema.allowed), cite(unknown.length > 0 ? known : schema.expected));
  const broken = limits.filter(({ when = 'true', validator }) => !satisfies(validator, value) && has(when));
  if (broken.length + unknown.length === 0) return;
  const isBinding = ({ advisory = 'false' }: Limit): boolean => has(advisory) === false;
  const holdsUnknown = `${fact.description} holds ${unknown.join(', ')}, which no known extension defines`;
  return together([
    ...(unknown.length > 0 ? [() => warn(holdsUnknown, cite(known))] : []),
    () =>
      forEvery(
        limits,
        (limit) => (broken.includes(limit) ? (isBinding(limit) ? fail : warn)(...breach(limit)) : undefined),
        (limit) => (limits.length > 1 ? limit.allowed : undefined),
      ),
  ]);
}

function limitInWords(limit: Limit, { advisory }: Entry): string {
  if (limit.advisory === 'true' || advisory === 'true') return `It should be ${describeLimit(limit)}.`;
  const exception = limit.advisory ? `; a warning ${withCondition(limit.advisory)}` : '';
  return `It must be ${describeLimit(limit)}${exception}.`;
}

/** The rule of an entry's value check. `opening` states its type, and `more` adds a sentence and a condition. */
export function ruleOfEntry(entry: Entry, opening: string, more: Partial<Rule>): Rule {
  return {
    spec: entry.link,
    advisory: entry.advisory,
    ...more,
    // Only a failure and `explain` read it.
    get rule() {
      const limits = entry.limits.map((limit) => [limitInWords(limit, entry), limit.why].join(' ').trim());
      return [opening, ...limits, more.rule].filter(Boolean).join('\n');
    },
    when: allOf(entry.when, more.when),
    covers: [more, entry, ...entry.limits].flatMap(({ covers }) => covers ?? []),
  };
}
