/** The C++ conditions under which an implementation still claims what makes a rule apply. */
import { claimsBehind } from '../../core/repro/claims.ts';
import type { DeviceRecord } from '../../report/model.ts';
import { descriptorsOf, fullName } from '../catalogue/descriptors.ts';
import { keyOf, type Outcome } from '../evidence.ts';
import { MACRO } from '../features/index.ts';
import { SyclSubject } from '../subject.ts';
import { Replay } from './replay.ts';

/** The keys of the answers that a feature follows from, found by watching which of them it reads. */
function answersBehind(feature: string, record: DeviceRecord, platform?: SyclSubject): string[] {
  const read = new Set<string | symbol>();
  const watched = <T extends object>(part: T): T =>
    new Proxy(part, { get: (target, key) => read.add(key) && Reflect.get(target, key) });
  const spy = { ...record, values: watched(record.values), evidence: watched(record.evidence) };
  new SyclSubject(spy, platform).features.has(feature);
  const aspects = [...read].map(String).filter((key) => key.startsWith(keyOf(record.kind, 'has(')));
  return [...aspects, ...[...read].flatMap((name) => keyOfValue(name, record))];
}

function keyOfValue(name: string | symbol, { kind }: DeviceRecord): string[] {
  return descriptorsOf(kind)
    .filter((descriptor) => descriptor.name === name)
    .map((descriptor) => keyOf(kind, fullName(descriptor)));
}

export function claimsOf(when: string, { record, platform, features }: SyclSubject): string[] {
  const claims = claimsBehind(when, features);
  const keys = [
    ...claims.features.flatMap(([name]) => answersBehind(name, record, platform)),
    ...claims.queries.flatMap((name) => keyOfValue(name, record)),
  ];
  const answers = [...new Set(keys)]
    .filter((key) => (record.evidence[key] as Outcome | undefined)?.value !== undefined)
    .flatMap((key) => new Replay(record).inline(key).isAsRecorded?.() ?? []);
  const macros = claims.features.flatMap(([name, isPresent]) => {
    const [, macro, least = 1] = MACRO.exec(name) ?? [];
    return macro ? `VALUE_OF(${macro}) ${isPresent ? '>=' : '<'} ${least}` : [];
  });
  return [...macros, ...answers];
}
