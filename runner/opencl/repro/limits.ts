/** Finds the limit that a call tries, so that a reproducer can ask for it where a recipe has only its number. */
import { argumentsOf, type Argument, type Evidence } from '../recipe.ts';
import { readAnswer } from '../answers.ts';
import type { Abi, Citation, DeviceRecord } from '../../report/model.ts';

/** A smaller number could be among the arguments by chance. */
const LEAST_LIMIT = 256;

function numbersIn(argument: Argument): number[] {
  if (typeof argument !== 'object' || argument === null) return Number(argument) ? [Number(argument)] : [];
  if ('of' in argument) return argument.of.flatMap(numbersIn);
  return 'struct' in argument ? argument.struct.flatMap(([, value]) => numbersIn(value)) : [];
}

/**
 * `recipe` ends with the call of the first citation. It tries a limit if the case cites one answer
 * beside it, and its only large number is that answer or one more.
 */
export function limitBehind(
  [tried, limit, ...others]: Citation[],
  record: DeviceRecord,
  abi: Abi,
  recipe: Evidence[],
): Citation | undefined {
  if (!tried?.expected || limit?.facet !== 'value' || limit.expected || others.length > 0) return undefined;
  const asked = record.evidence[limit.step] as Evidence | undefined;
  const answer = asked && 'ask' in asked ? readAnswer(asked, asked.type, abi) : {};
  const value = 'value' in answer ? answer.value : undefined;
  if (typeof value !== 'number' || value < LEAST_LIMIT) return undefined;
  const large = recipe.map((step) =>
    argumentsOf(step)
      .flatMap(numbersIn)
      .filter((number) => number >= LEAST_LIMIT / 2),
  );
  const inCall = new Set('ask' in (recipe.at(-1) ?? {}) ? [] : large.pop());
  const isOnlyOne = inCall.size === 1 && large.flat().length === 0;
  return isOnlyOne && (inCall.has(value) || inCall.has(value + 1)) ? limit : undefined;
}
