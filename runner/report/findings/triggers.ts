/** Tells apart the bugs behind one cause: those that unrelated things set off, and that never look alike. */
import { compareText, groupBy } from '../results.ts';
import { FIXED, SET_OFF_BY, type Causes } from './causes.ts';
import { isBlocked, isSourceLine, type Symptom } from './symptoms.ts';

/** A fault that more things set off depends on none of them, as a stray value does. */
const MOST_BUGS = 5;

const CALL = /\bcl\w+\(.*?\)(?=[ ;,.]|$)/g;

/** What two symptoms of one bug may share: what sets them off, a call, or what came and what was due. */
function signsOf({ trigger, result }: Symptom): string[] {
  if (trigger && isSourceLine(trigger)) return [trigger];
  const ofCases = (result.failures ?? []).flatMap(({ message = '', object, citations }) => [
    message.replace(`on ${object}: `, '').replace(CALL, ''),
    citations?.[0]?.step ?? '',
  ]);
  return [...ofCases.filter(Boolean), ...(trigger === undefined ? [] : [`set off by ${trigger}`])];
}

/** The groups that shared signs connect. */
function connected(symptoms: Symptom[]): Symptom[][] {
  let groups: { members: Symptom[]; signs: Set<string> }[] = [];
  for (const symptom of symptoms) {
    const signs = signsOf(symptom);
    const near = groups.filter((group) => signs.some((sign) => group.signs.has(sign)));
    const joined = {
      members: [...near.flatMap(({ members }) => members), symptom],
      signs: new Set([...near.flatMap((group) => [...group.signs]), ...signs]),
    };
    groups = [...groups.filter((group) => !near.includes(group)), joined];
  }
  return groups.map(({ members }) => members);
}

const bySimplicity = (a: string, b: string): number => a.length - b.length || compareText(a, b);

/**
 * The simplest bug keeps the cause's name. A symptom of which no trigger is known goes with that bug if both are about
 * one answer. Otherwise it keeps the name for itself, since a function can fail in many ways.
 */
export function splitByTrigger(causes: Causes): void {
  const failed = [...causes.keys()].filter((one) => !isBlocked(one) && causes.get(one) !== FIXED);
  for (const [cause, symptoms] of groupBy(failed, (one) => causes.get(one))) {
    const bugs = connected(symptoms).flatMap((members) => {
      const [name = members[0]?.answer ? undefined : ''] = members
        .flatMap(({ trigger }) => trigger ?? [])
        .sort(bySimplicity);
      return name === undefined ? [] : { name, members };
    });
    const [simplest, ...others] = [...new Set(bugs.map(({ name }) => name))].sort(bySimplicity);
    if (others.length >= MOST_BUGS) continue;
    for (const { name, members } of bugs.filter((bug) => bug.name !== simplest))
      for (const symptom of members) causes.set(symptom, cause + SET_OFF_BY + name);
  }
}
