/** Turns rows of "this feature needs that one" into checks. schemas/opencl/features.json has the names. */
import { check, fail, queriesBehind, queryNamed, show, unsupported } from 'infocheck';
import type { Citable, OpenclDevice, Rule } from 'infocheck';
import { platformEvidence } from './reported.ts';

interface Row extends Omit<Rule, 'rule'> {
  id: string;
}

export interface Implication extends Row {
  given: string;
  needs: string[];
}

export interface Equivalence extends Row {
  one: string;
  other: string;
}

const LONGEST_QUOTED = 200;

/** Fails, with the answers that settle the features in `expression`. */
export async function failOnFeatures(
  device: OpenclDevice,
  message: string,
  expression: string,
  more: Citable[] = [],
): Promise<never> {
  const evidence = [...more];
  const sources: string[] = [];
  for (const name of queriesBehind(expression)) {
    const isOwn = queryNamed(name).object === 'device';
    if (!isOwn) evidence.push(await platformEvidence(device, name));
    if (!isOwn || !device.has(queryNamed(name).when)) continue;
    try {
      const answer = device.answer(name);
      const shown = show(answer.value);
      evidence.push(answer);
      sources.push(shown.length > LONGEST_QUOTED ? name : `${name} = ${shown}`);
    } catch {
      // The other answers settled it.
    }
  }
  return fail(`${message} (from ${sources.join('; ')})`, ...evidence);
}

/** Custom devices are excused from what other devices must support. */
function gate(...conditions: (string | undefined)[]): string {
  const grouped = conditions.flatMap((one) => (one?.includes('||') ? `(${one})` : (one ?? [])));
  return [...grouped, '!custom'].join(' && ');
}

export function checkImplications(device: OpenclDevice, rows: Implication[]): void {
  for (const { id, given, needs, when, ...rest } of rows) {
    const rule = `A device with ${given} also has ${needs.join(', ')}.`;
    check(id, { ...rest, rule, when: gate(when, given) }, async () => {
      const lacking = needs.filter((need) => device.has(need) === false);
      if (lacking.length > 0) {
        const message = `the device has ${given}, so it needs ${lacking.join(', ')}`;
        await failOnFeatures(device, message, [given, ...lacking].join(' && '));
      }
      const unknown = needs.find((need) => device.has(need) === undefined);
      if (unknown) unsupported(`cannot tell whether ${unknown} holds`);
    });
  }
}

export function checkEquivalences(device: OpenclDevice, rows: Equivalence[]): void {
  for (const { id, one, other, when, ...rest } of rows) {
    check(
      id,
      { ...rest, rule: `A device has ${one} exactly when it has ${other}.`, when: gate(when) },
      async () => {
        const [hasOne, hasOther] = [one, other].map(
          (side) => device.has(side) ?? unsupported(`cannot tell whether ${side} holds`),
        );
        if (hasOne === hasOther) return;
        const [present, absent] = hasOne ? [one, other] : [other, one];
        await failOnFeatures(
          device,
          `the device has ${present} but not ${absent}; they go together`,
          `${one} && ${other}`,
        );
      },
    );
  }
}
