/** What `--require` asks of a device, and which of its needs a device does not meet. */
import type { Features, Subject } from '../core/subject.ts';
import { refuseUnknownFeatures } from '../core/suite/features.ts';
import { messageOf, UserError } from '../errors.ts';
import { comparisonsIn, conjunctsOf, evaluate, featuresIn } from '../lit/expression.ts';
import type { QueryValue } from '../lit/needs/comparison.ts';
import { inputName, readWrittenFile } from '../report/input-file.ts';
import type { Value } from '../report/model.ts';
import { measuredText } from '../report/values.ts';
import { featuresOfAnyBackend } from './file-features.ts';
import { blankSubjects } from './saved.ts';

export interface Need {
  expression: string;
  /** `--require`, or a file and a line. */
  place: string;
}

interface UnmetNeed {
  need: string;
  /** The device may meet it, since the values that would decide are missing. */
  isUnknown: boolean;
  /** The values that decide it, in words. */
  reasons: string[];
}

const MOST_NEEDS = 10_000;
const LONGEST_VALUE = 200;
/** Features that stand by their own names in a long list. */
const LISTED_NAME = /^(platform-)?(cl(es)?_|__)/;
/** A `#` outside quotes, and the rest of its line. */
const COMMENT = /("[^"]*"|'[^']*')|#.*/g;

function needsInFile(path: string): Need[] {
  const lines = readWrittenFile(path).split(/\r*\n|\r/);
  const needs = lines
    .map((line, index) => ({
      expression: line.replace(/[“”]/g, '"').replace(COMMENT, '$1').trim(),
      place: `${inputName(path)}:${index + 1}`,
    }))
    .filter(({ expression }) => expression !== '');
  if (needs.length === 0) throw new UserError(`${inputName(path)} holds no need`);
  if (needs.length > MOST_NEEDS)
    throw new UserError(`${inputName(path)} holds more needs than the limit of ${MOST_NEEDS}`);
  return needs;
}

function at({ place }: Need, check: () => unknown): void {
  try {
    check();
  } catch (error) {
    throw new UserError(`${place}: ${messageOf(error)}`, { cause: error });
  }
}

/** Takes the arguments of `--require`: each an expression, or `@FILE` with one to a line. */
export function readNeeds(args: string[] = []): Need[] {
  const needs = args.flatMap((text) =>
    text.startsWith('@') ? needsInFile(text.slice(1)) : [{ expression: text, place: '--require' }],
  );
  for (const need of needs) at(need, () => featuresIn(need.expression));
  return needs;
}

/** A misspelt need would never be met, or under `!` always. */
export function refuseMistakenNeed(need: Need, subjects: Subject[]): void {
  at(need, () => refuseUnknownFeatures(need.expression, featuresOfAnyBackend(subjects), []));
}

function reasonOf({ query, value, error, needs, unit, hidden, isDigest }: QueryValue): string {
  if (isDigest) return `${query} is hidden in the report`;
  if (needs) return `${query} needs ${needs}`;
  if (value === undefined) return error ? `${query} gave no value: ${error}` : `${query} was not captured`;
  const text = measuredText(value as Value, unit);
  const shown = text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}...` : text;
  return `${query} is ${shown}${hidden ? ', of the bits that clinfo shows' : ''}`;
}

function reasonsBehind(need: string, features: Features): string[] {
  const compared = comparisonsIn(need).map(
    ({ query }) => features.queryValue?.(query) ?? `${query} is not a query of this device`,
  );
  const behind = featuresIn(need).flatMap((name) =>
    (features.queriesBehind?.(name) ?? []).map((query) => {
      const reading = features.queryValue?.(query);
      const isListOfNames = reading?.value !== undefined && LISTED_NAME.test(name);
      return isListOfNames ? `${query} ${features.has(name) ? 'has' : 'lacks'} ${name}` : reading;
    }),
  );
  const reasons = [...compared, ...behind].flatMap((reason) =>
    typeof reason === 'object' ? reasonOf(reason) : (reason ?? []),
  );
  return [...new Set(reasons)];
}

/** A SYCL device says nothing of `cl_khr_fp64`, whether or not it has doubles. */
function isForAnotherBackend(need: string, { features }: { features: Features }): boolean {
  const isForeign = (name: string): boolean =>
    !features.knows(name) && blankSubjects().some((blank) => blank.features.knows(name));
  const [names, comparisons] = [featuresIn(need), comparisonsIn(need)];
  return (
    names.length + comparisons.length > 0 &&
    names.every(isForeign) &&
    comparisons.every(({ query }) => !features.queryValue?.(query))
  );
}

/** Empty if the device meets every need. */
export function unmetNeeds(needs: Need[], device: Subject): UnmetNeed[] {
  return needs
    .flatMap(({ expression }) => conjunctsOf(expression))
    .flatMap((need) => {
      const truth = evaluate(need, device.features);
      if (truth) return [];
      if (isForAnotherBackend(need, device))
        return {
          need,
          isUnknown: true,
          reasons: [`the ${device.record.backend} backend has no such feature or query`],
        };
      return { need, isUnknown: truth === undefined, reasons: reasonsBehind(need, device.features) };
    });
}

export function describeUnmet({ need, isUnknown, reasons }: UnmetNeed): string {
  return `${isUnknown ? 'unknown' : 'not met'}: ${need}${reasons.length > 0 ? `; ${reasons.join('; ')}` : ''}`;
}

/** One message for each need of `--require` that a selected device does not meet. */
export function unmetNeedMessages(args: string[], subjects: Subject[]): string[] {
  const needs = readNeeds(args);
  for (const need of needs) refuseMistakenNeed(need, subjects);
  return subjects
    .filter(({ record }) => record.kind === 'device')
    .flatMap((device) =>
      unmetNeeds(needs, device).map(({ need, isUnknown, reasons }) => {
        const ending = isUnknown ? 'is not known to hold' : 'does not hold';
        return [`--require ${need} ${ending} on ${device.record.name}`, ...reasons].join('; ');
      }),
    );
}
