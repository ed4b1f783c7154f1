/** The C conditions under which a driver still claims what makes a rule apply. */
import { cString, identifier } from '../../core/repro/c-text.ts';
import { claimsBehind } from '../../core/repro/claims.ts';
import type { DeviceRecord, Expectation, Value } from '../../report/model.ts';
import { ANY_ABI, answerType } from '../catalogue/c-types.ts';
import { features, queryNamed } from '../catalogue/queries.ts';
import { OpenclFeatures, queriesBehind } from '../features.ts';

/** Writes a function that asks one query, and gives the condition that it meets `expected`, or is as recorded. */
export type AskAgain = (name: string, owner: DeviceRecord, query: string, expected?: Expectation) => string;

export class Claims {
  constructor(
    private readonly record: DeviceRecord,
    private readonly platform: DeviceRecord,
    private readonly askAgain: AskAgain,
  ) {}

  features(record = this.record): OpenclFeatures {
    return new OpenclFeatures(
      record,
      record.kind === 'device' ? new OpenclFeatures(this.platform) : undefined,
    );
  }

  behind(when: string, owner = this.record): string[] {
    const claims = claimsBehind(when, this.features(owner));
    const conditions = [
      ...claims.features.flatMap(([name, isPresent]) => this.ofFeature(name, isPresent, owner)),
      ...claims.queries.flatMap((query) => this.ofAnswer(query, query)),
    ];
    return [...new Set(conditions)];
  }

  private ofFeature(name: string, isPresent: boolean, owner: DeviceRecord): string[] {
    if (name.startsWith('platform-'))
      return this.ofFeature(name.replace('platform-', ''), isPresent, this.platform);
    const prefix = `CL_${owner.kind.toUpperCase()}`;
    const claim = `${isPresent ? '' : 'no_'}${name}`;
    const [query = ''] = queriesBehind(name, prefix);
    const value = this.ownerOf(query)?.values[query];
    const text = `${owner.kind}_text(${owner.kind}, ${query})`;
    if (Object.hasOwn(features, name)) {
      const { query: own, otherwise = 'false' } = features[name]!;
      if (own && value !== undefined) return this.ofAnswer(claim, own, this.decisive(name, own, value));
      return this.behind(isPresent ? otherwise : `!(${otherwise})`, owner);
    }
    if (value === undefined || name === 'opencl-1.0+') return [];
    if (query === `${prefix}_EXTENSIONS`)
      return [`${isPresent ? '' : '!'}has_words(${text}, ${cString(name)})`];
    if (query === `${prefix}_VERSION`) {
      const [present, absent] = name.endsWith('+') ? ['>=', '<'] : ['==', '!='];
      const [major = 0, minor = 0] = name.match(/\d+/g)!.map(Number);
      return [`version_in(${text}) ${isPresent ? present : absent} ${100 * major + 10 * minor}`];
    }
    // A feature of OpenCL C, or an extension with its revision.
    const stem = name.replace(/-[\d.]+\+$/, '');
    const entry = (value as { name: string }[]).find((one) => one.name === stem);
    const listed = entry
      ? this.ofAnswer(claim, query, { includes: [stem === name ? name : entry] })
      : undefined;
    if (stem === name) return listed ?? this.ofAnswer(claim, query, { excludes: [name] });
    return [...this.ofFeature(stem, Boolean(entry), owner), ...(listed ?? [])];
  }

  private ownerOf(query: string): DeviceRecord | undefined {
    return [this.record, this.platform].find(({ values }) => Object.hasOwn(values, query));
  }

  private ofAnswer(name: string, query: string, expected?: Expectation): string[] {
    const owner = this.ownerOf(query);
    return owner
      ? [this.askAgain(`claim_of_${identifier(name).replace(/_$/, '')}`, owner, query, expected)]
      : [];
  }

  /** The part of an answer on which a feature depends, found by trying others. Undefined stands for all of it. */
  private decisive(feature: string, query: string, value: Value): Expectation | undefined {
    const owner = this.ownerOf(query)!;
    const holdsWith = (other: Value): boolean | undefined =>
      this.features({ ...owner, values: { ...owner.values, [query]: other } }).has(feature);
    const isPresent = holdsWith(value);
    if (typeof value === 'number')
      return isPresent && holdsWith(1) && holdsWith(value + 1) ? { atLeast: 1 } : undefined;
    if (!Array.isArray(value)) return undefined;
    const enough = isPresent && !holdsWith([]) ? value.find((member) => holdsWith([member])) : undefined;
    if (enough !== undefined) return { includes: [enough] };
    const members = [...answerType(queryNamed(query).type, ANY_ABI).element.members.values()];
    const excludes = members.filter((member) => !isPresent && holdsWith([...value, member]));
    return excludes.length > 0 ? { excludes } : undefined;
  }
}
