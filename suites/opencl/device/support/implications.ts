/** Turns rows of "this feature needs that one" into checks. schemas/opencl/features.json has the names. */
import { allOf, check, fail, queriesBehind, queryNamed, show, unsupported } from 'infocheck';
import type { Citable, OpenclDevice, Rule } from 'infocheck';

/** A device with `given` also has all of `needs`. The check's title is `given`, unless `more` has another. */
export type Implication = [given: string, needs: string[], covers: string, more?: Details];
export type Details = Partial<Rule> & { id?: string };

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
    if (!isOwn) evidence.push(await device.evidenceOf(device.platformHandle, name));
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

export const featureHolds = (device: OpenclDevice, feature: string): boolean =>
  device.has(feature) ?? unsupported(`cannot tell whether ${feature} holds`);

/** `common` is what the rules of all rows share. */
export function checkImplications(device: OpenclDevice, common: Partial<Rule>, rows: Implication[]): void {
  for (const [given, needs, covers, { id = given, ...more } = {}] of rows) {
    const rule = `A device with ${given} also has ${needs.join(', ')}.`;
    const when = allOf(common.when, more.when, given, '!custom');
    check(id, { ...common, ...more, rule, when, covers: covers.split(' ') }, async () => {
      const lacking = needs.filter((need) => device.has(need) === false);
      if (lacking.length === 0) return needs.every((need) => featureHolds(device, need));
      const message = `the device has ${given}, so it needs ${lacking.join(', ')}`;
      return failOnFeatures(device, message, [...lacking, given].join(' && '));
    });
  }
}

/** The check's title is `one`. */
export function checkEquivalence(
  device: OpenclDevice,
  one: string,
  other: string,
  more: Partial<Rule>,
): void {
  const rule = `A device has ${one} exactly when it has ${other}.`;
  check(one, { ...more, rule, when: allOf(more.when, '!custom') }, async () => {
    if (featureHolds(device, one) === featureHolds(device, other)) return;
    const [present, absent] = featureHolds(device, one) ? [one, other] : [other, one];
    const message = `the device has ${present} but not ${absent}; they go together`;
    await failOnFeatures(device, message, `${one} && ${other}`);
  });
}
