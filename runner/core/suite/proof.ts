/** Keeps a verdict on a saved report or a paste from claiming more than the file can show. */
import { judgesHidden } from '../../report/hidden.ts';
import type { Subject } from '../subject.ts';
import type { Rule } from './checks.ts';
import { uncaptured, type Ending } from './verdict.ts';

export function asFarAsProven(ending: Ending, subject: Subject, rule?: Rule): Ending {
  const { status, message, citations = [] } = ending;
  if (judgesHidden(subject.record, citations)) return { ...uncaptured('a hidden value'), case: ending.case };
  const conditions = [rule?.when, rule?.advisory].filter((condition) => typeof condition === 'string');
  if (status !== 'FAIL' || !subject.restsOnOpenEnd?.(citations, conditions)) return ending;
  return { ...ending, status: 'WARN', message: `${message}; but the paste may have cut a list short` };
}
