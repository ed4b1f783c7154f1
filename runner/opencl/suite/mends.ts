/** Citations that say what a right answer would be, so that a reproducer can tell a fix from another change. */
import type { Fact } from '../../core/suite/fact.ts';
import type { Citable } from '../../core/suite/verdict.ts';
import type { Expectation, Value } from '../../report/model.ts';
import { ANY_ABI, answerType } from '../catalogue/c-types.ts';
import type { Query } from '../catalogue/model.ts';
import { features, queryNamed, satisfies } from '../catalogue/queries.ts';
import type { OpenclRoot } from './roots.ts';

const LISTED_BY_NAME = /^(cl_|__opencl_c_)\w+$/;

const namesIn = ({ type }: Query): string[] => [...answerType(type, ANY_ABI).element.members.values()];

/** Cites the answer behind a feature, for a fault that would end if the device gained or lost that feature. */
export function flipping(root: OpenclRoot, feature: string, answer: Fact<unknown>): Citable {
  const holds = root.has(feature);
  const toggling = (members: Value[]): Citable =>
    answer.expecting(holds ? { excludes: members } : { includes: members });
  if (LISTED_BY_NAME.test(feature)) return toggling([feature]);
  if (typeof answer.value === 'boolean') return answer.expecting({ oneOf: [!answer.value] });
  const { query, validator = -1 } = features[feature] ?? {};
  if (!query || answerType(queryNamed(query).type, ANY_ABI).element.form !== 'flags') return answer;
  const bits = namesIn(queryNamed(query)).filter((bit) => satisfies(validator, [bit]));
  return bits.length === 1 ? toggling(bits) : answer;
}

/** What the catalogue allows in place of a constant, a boolean or a bit field, where that can be listed. */
export function allowedFor(query: Query, value: Value, owner: OpenclRoot): Expectation | undefined {
  const constraints = [query.schema, ...query.limits.filter(({ when = 'true' }) => owner.has(when))];
  const isAllowed = (candidate: Value): boolean =>
    constraints.every(({ validator }) => satisfies(validator, candidate));
  const { element, isArray } = answerType(query.type, ANY_ABI);
  const names = namesIn(query);
  if (isArray) return undefined;
  if (element.form === 'bool') return { oneOf: [false, true].filter(isAllowed) };
  if (element.form === 'enum') return { oneOf: names.filter(isAllowed) };
  if (element.form !== 'flags' || !Array.isArray(value)) return undefined;
  const unknown = value.filter((bit) => !names.includes(bit as string));
  if (isAllowed(value)) return unknown.length > 0 ? { excludes: unknown } : undefined;
  const all = [...new Set([...value, ...names])];
  const needed = isAllowed(all)
    ? names.filter((bit) => !isAllowed(all.filter((other) => other !== bit)))
    : [];
  return isAllowed([...new Set([...value, ...needed])]) ? { includes: needed } : undefined;
}
