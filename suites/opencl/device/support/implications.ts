/** Turns rows of "this feature needs that one" into checks. schemas/opencl/features.json has the names. */
import { allOf, catalogue, check, conditionInWords, fail, forEvery, show, warn } from 'infocheck';
import type { Citable, OpenclDevice, QueryName, Rule } from 'infocheck';

/** A device with `given` also has all of `needs`. The check's title is `given`, unless `more` has another. */
export type Implication = [given: string, needs: string[], covers: string, more?: Details];
export type Details = Partial<Rule> & {
  id?: string;
  /** Gives the feature expression that meets a need, where more than the need itself will do. */
  reading?: (need: string) => string;
};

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
  const isInDoubt = device.restsOnOpenEnd(expression);
  for (const name of catalogue.queriesBehind(expression)) {
    const isOwn = catalogue.query(name).object === 'device';
    if (!isOwn) evidence.push(await device.evidenceOf(device.platformHandle, name));
    if (!isOwn || !device.has(catalogue.query(name).when)) continue;
    const answer = device.reported(name as QueryName, null);
    // A query without an answer has left it to the others to decide the feature.
    if (answer.value === null) continue;
    // Citing a pasted list that may be cut makes a failure a warning, which is wrong if no missing name matters.
    if (isInDoubt || !device.isOpenEnded(name)) evidence.push(answer);
    const shown = show(answer.value);
    sources.push(shown.length > LONGEST_QUOTED ? name : `${name} = ${shown}`);
  }
  const explained = `${message} (from ${sources.join('; ')})`;
  if (isInDoubt) warn(`${explained}; but the paste may have cut a list short`, ...evidence);
  return fail(explained, ...evidence);
}

export const featureHolds = (device: OpenclDevice, feature: string): boolean =>
  device.has(feature) ?? device.needs(feature);

const inWords = (features: string[]): string => conditionInWords(allOf(...features) ?? 'true');

/** `common` is what the rules of all rows share. */
export function checkImplications(device: OpenclDevice, common: Partial<Rule>, rows: Implication[]): void {
  for (const [given, needs, covers, details = {}] of rows) {
    const { id = given, reading = (need: string) => need, ...more } = details;
    const having = conditionInWords(given);
    const rule = {
      titles: {
        'wrong-value': `The device has ${having} without ${needs.length > 1 ? 'all of ' : ''}${inWords(needs)}`,
      },
      ...common,
      ...more,
      rule: `A device with ${having} also has ${inWords(needs)}.`,
      when: allOf(common.when, more.when, given, '!custom'),
      covers: covers.split(' ').filter(Boolean),
    };
    check(id, rule, () =>
      forEvery(needs, (need) => {
        if (featureHolds(device, reading(need))) return;
        const message = `the device has ${having}, so it needs ${inWords([need])}`;
        return failOnFeatures(device, message, `${reading(need)} && ${given}`);
      }),
    );
  }
}

/** The check's title is `one`. */
export function checkEquivalence(
  device: OpenclDevice,
  one: string,
  other: string,
  more: Partial<Rule>,
): void {
  const [first, second] = [conditionInWords(one), conditionInWords(other)];
  const rule = `A device has ${first} exactly when it has ${second}.`;
  const titles = { 'wrong-value': `The device has only one of ${first} and ${second}` };
  check(one, { titles, ...more, rule, when: allOf(more.when, '!custom') }, async () => {
    if (featureHolds(device, one) === featureHolds(device, other)) return;
    const [present, absent] = featureHolds(device, one) ? [first, second] : [second, first];
    const message = `the device has ${present} but not ${absent}; they go together`;
    await failOnFeatures(device, message, `${one} && ${other}`);
  });
}
