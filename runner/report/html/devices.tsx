/** How the page names devices, so that like ones can be told apart, and ties its parts to them for the filter. */
import type { JSX } from 'preact';
import { printable } from '../../terminal.ts';
import type { DeviceRecord, Report } from '../model.ts';
import { counted, groupBy } from '../results.ts';
import { shownValueOf } from '../hidden.ts';
import { ownField, valueText } from '../values.ts';
import { driverOf } from '../wording/findings.ts';

const MODELS_NAMED = 4;
const DIFFERENCES_SHOWN = 2;
const LONGEST_DIFFERENCE = 40;

/** A platform's version is a paragraph, of which the first words are enough. */
function modelOf({ backend, name, version = '' }: DeviceRecord): string {
  const short = version.split(' ').slice(0, 4).join(' ');
  return printable(`${backend === 'sycl' ? 'SYCL ' : ''}${name} ${short}`.trimEnd());
}

export class DeviceNames {
  private readonly places: Map<string, number>;
  private readonly tags = new Map<DeviceRecord, string>();
  private readonly details = new Map<DeviceRecord, string>();
  private readonly models: Map<string, DeviceRecord[]>;
  /** With one device and its platform, nothing needs to say which it is about. */
  readonly areSeveral: boolean;

  constructor(readonly report: Report) {
    this.places = new Map(report.devices.map(({ id }, place) => [id, place]));
    this.models = groupBy(report.devices, modelOf);
    const kinds = groupBy(report.devices, ({ kind }) => kind);
    for (const [kind, records] of kinds)
      records.forEach((record, at) =>
        this.tags.set(record, `${kind === 'device' ? '#' : kind.charAt(0).toUpperCase()}${at + 1}`),
      );
    this.areSeveral = [...kinds.values()].some((records) => records.length > 1);
    const drivers = groupBy(
      report.devices,
      (record) => `${record.backend} ${record.name} ${driverOf(record, report)}`,
    );
    for (const alike of drivers.values()) {
      const traits = this.differences(alike);
      for (const record of alike) {
        const driver = record.kind === 'device' ? driverOf(record, report) : (record.version ?? record.kind);
        this.details.set(
          record,
          printable([driver, ...traits.flatMap((trait) => trait(record) || [])].join(' · ')),
        );
      }
    }
  }

  /** The first few traits in which records of one name and driver differ. */
  private differences(alike: DeviceRecord[]): ((record: DeviceRecord) => string | undefined)[] {
    const steady = Object.keys(alike[1]?.values ?? {}).filter(
      (query) => !ownField(this.report.queries, query)?.volatile,
    );
    const traits = [
      ({ index }: DeviceRecord) => index && `index ${index}`,
      ({ abi }: DeviceRecord) => abi?.arch,
      ({ host }: DeviceRecord) => host && `on ${host.cpu}, ${counted(host.cores, 'core')}`,
      ...steady.map((query) => (record: DeviceRecord) => {
        const text = valueText(shownValueOf(record, query) ?? null);
        return text.length <= LONGEST_DIFFERENCE ? `${query.replace('CL_DEVICE_', '')} ${text}` : undefined;
      }),
    ];
    const differing: typeof traits = [];
    for (const trait of traits) {
      if (differing.length < DIFFERENCES_SHOWN && new Set(alike.map(trait)).size > 1) differing.push(trait);
    }
    return differing;
  }

  recordOf(id: string): DeviceRecord {
    return this.report.devices[this.places.get(id) ?? -1] as DeviceRecord;
  }

  /** Such as `#2 NVIDIA H100`. */
  name(record: DeviceRecord): string {
    return printable(this.areSeveral ? `${this.tags.get(record)} ${record.name}` : record.name);
  }

  detail(record: DeviceRecord): string {
    return this.details.get(record) ?? '';
  }

  label(record: DeviceRecord): JSX.Element {
    return (
      <>
        {this.name(record)} <small>{this.detail(record)}</small>
      </>
    );
  }

  /** Such as `#1 to #8, #12`. */
  private numbers(records: DeviceRecord[]): string {
    const runs: string[][] = [];
    for (const record of records) {
      const [tag, run] = [this.tags.get(record) ?? '', runs.at(-1)];
      if (run && tag === `${run.at(-1)?.charAt(0)}${Number(run.at(-1)?.slice(1)) + 1}`) run.push(tag);
      else runs.push([tag]);
    }
    return runs.map((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run.join(', '))).join(', ');
  }

  /** By name where the records are of a few models, with their numbers unless it is all of a model. */
  list(records: DeviceRecord[]): string {
    const models = [...groupBy(records, modelOf)];
    if (models.length > MODELS_NAMED)
      return `${counted(records.length, records[0]?.kind ?? 'device')}: ${this.numbers(records)}`;
    const texts = models.map(([model, own]) => {
      if (own.length === 1) return this.areSeveral ? `${this.numbers(own)} ${model}` : model;
      return own.length === this.models.get(model)?.length
        ? `all ${own.length} of ${model}`
        : `${model} (${this.numbers(own)})`;
    });
    return texts.join('; ');
  }

  /** For an element's `data-records`: it is hidden while none of these is chosen. */
  keys(records: (DeviceRecord | undefined)[]): string {
    return records.flatMap((record) => (record ? (this.places.get(record.id) ?? []) : [])).join(' ');
  }
}
