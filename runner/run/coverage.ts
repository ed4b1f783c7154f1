/** Coverage is part of the verdict: what the user said must be there. */
import type { Subject } from '../core/subject.ts';
import { messageOf, UserError } from '../errors.ts';
import { evaluate } from '../lit/expression.ts';
import { refuseUnknownFeatures } from './file-features.ts';

/** One message for each `--require` that a selected device does not meet. */
export function unmetRequirements(expressions: string[], subjects: Subject[]): string[] {
  try {
    refuseUnknownFeatures(expressions, subjects);
  } catch (error) {
    throw new UserError(`--require: ${messageOf(error).replace(/; declare.*/, '')}`);
  }
  const devices = subjects.filter(({ record }) => record.kind === 'device');
  return expressions.flatMap((expression) =>
    devices
      .filter(({ features }) => !evaluate(expression, features))
      .map(({ record }) => `--require ${expression} does not hold on ${record.name}`),
  );
}
