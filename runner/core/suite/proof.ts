/** Keeps a verdict on a saved report or a paste from claiming more than the file can show. */
import { judgesHidden } from '../../report/hidden.ts';
import type { Subject } from '../subject.ts';
import type { Rule } from './checks.ts';
import { conclusionOf, NotCaptured, type Conclusion } from './verdict.ts';

export function asFarAsProven(conclusion: Conclusion, subject: Subject, rule?: Rule): Conclusion {
  const { status, message, citations = [] } = conclusion;
  if (judgesHidden(subject.record, citations)) return conclusionOf(new NotCaptured('a hidden value'));
  const conditions = [rule?.when, rule?.advisory].filter((condition) => typeof condition === 'string');
  if (status !== 'FAIL' || !subject.restsOnOpenEnd?.(citations, conditions)) return conclusion;
  return { ...conclusion, status: 'WARN', message: `${message}; but the paste may have cut a list short` };
}
