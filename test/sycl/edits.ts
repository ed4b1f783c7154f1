/** Plants a fault or a legal oddity in the recording of a real implementation, and judges it again. */
import { expect } from 'chai';
import type { DeviceRecord, Status, Value } from '../../runner/report/model.ts';
import { replay, type Editable } from '../support/replay.ts';
import { needJudged, wasJudged } from '../support/skips.ts';
import { recording } from './support.ts';

export type Edit = (records: Editable) => void;

export const base = await recording('icpx-2025.3');
/** The checks that have been seen to fail. */
export const seen = new Set<string>();

export const all =
  (...edits: Edit[]): Edit =>
  (records) =>
    edits.forEach((edit) => edit(records));
export const values =
  (changes: Record<string, Value>): Edit =>
  ({ device }) => {
    for (const name of Object.keys(changes)) delete device.errors[name];
    Object.assign(device.values, changes);
  };
export const outcome =
  (key: string, replacement: object): Edit =>
  ({ device }) =>
    void (device.evidence[key] = replacement);
export const says = (key: string, value: Value) => outcome(key, { value });
export const throws = (key: string, thrown = 'errc::runtime') => outcome(key, { thrown });
export const has = (aspect: string, value: boolean) => says(`device/has(${aspect})`, value);
export const startUp =
  (changes: object): Edit =>
  ({ platform }) =>
    void Object.assign(platform.evidence['start-up']!, changes);
export const eachEvidence =
  (pattern: RegExp, change: (value: Value) => object): Edit =>
  (records) => {
    for (const { evidence } of Object.values(records))
      for (const key of Object.keys(evidence).filter((one) => pattern.test(one)))
        evidence[key] = change((evidence[key] as { value: Value }).value);
  };
export const fails = (record: DeviceRecord, name: string, error: string) => {
  delete record.values[name];
  record.errors[name] = error;
};

export function other(value: Value): Value {
  if (Array.isArray(value)) return value.length > 0 ? [] : ['CL_DEVICE_AFFINITY_DOMAIN_NUMA'];
  if (typeof value === 'string') return `cl_other;${value.slice(20)}`;
  return typeof value === 'number' ? value + 2 : !value;
}

/** Every check that the pattern matches is broken by the edit. */
export function breaksAll(title: string, pattern: string, edit: Edit) {
  it(title, async function () {
    const matched = (await replay(base, edit, pattern)).results.filter(({ id }) => id.match(pattern));
    expect(matched).not.to.be.empty;
    needJudged(this, ...matched);
    const results = matched.filter(wasJudged);
    const unbroken = results.filter(
      ({ status, citations }) => !['FAIL', 'WARN'].includes(status) || !citations,
    );
    expect(unbroken).to.eql([]);
    results.forEach(({ id }) => seen.add(id));
  });
}

export function gives(status: Status, id: string, message: string | undefined, ...edits: Edit[]) {
  it(`${id}: ${status} ${message ?? ''}`, async function () {
    const { results } = await replay(base, all(...edits), `^sycl/${id.replace(/[^\w/-]/g, '\\$&')}$`);
    const result = results.find((one) => one.id === `sycl/${id}`)!;
    if (status !== 'UNSUPPORTED') needJudged(this, result);
    if (status !== 'PASS' && status !== 'UNSUPPORTED') seen.add(result.id);
    expect(result.status, result.message).to.equal(status);
    const messages = [result, ...(result.failures ?? [])].map((one) => one.message);
    if (message) expect(messages.join('\n')).to.include(message);
  });
}

export const breaks = (id: string, message: string, ...edits: Edit[]) => gives('FAIL', id, message, ...edits);
export const allows = (id: string, ...edits: Edit[]) => gives('PASS', id, undefined, ...edits);
