/** Which platforms and devices the user asked for. */
import type { Subject } from '../core/subject.ts';
import type { DeviceIdentity, DeviceType } from '../report/model.ts';
import { identityOf } from '../report/results.ts';

export interface DeviceFilters {
  platform: string[];
  device: string[];
  type: DeviceType[];
}

export interface Selected {
  subjects: Subject[];
  leftOut: DeviceIdentity[];
  /** The filters that gave no device. */
  shortfalls: string[];
}

function mentions(name: string, text: string): boolean {
  return name.toLowerCase().includes(text.toLowerCase());
}

function isDevice({ record }: Subject): boolean {
  return record.kind === 'device';
}

const MATCHERS: { [Flag in keyof DeviceFilters]: (subject: Subject, wanted: string) => boolean } = {
  platform: (subject, text) => mentions((subject.platform ?? subject).record.name, text),
  device: ({ record }, text) =>
    /^\d+:\d+$/.test(text) ? record.index === text : mentions(record.name, text),
  type: ({ features }, type) => features.has(type) === true,
};

export function select(all: Subject[], filters: DeviceFilters): Selected {
  const flags = Object.keys(MATCHERS) as (keyof DeviceFilters)[];
  const passes = (subject: Subject, flag: keyof DeviceFilters): boolean =>
    filters[flag].length === 0 || filters[flag].some((wanted) => MATCHERS[flag](subject, wanted));
  const devices = new Set(all.filter((one) => isDevice(one) && flags.every((flag) => passes(one, flag))));
  const owners = new Set([...devices].map(({ platform }) => platform));
  const picksDevices = filters.device.length + filters.type.length > 0;
  // A driver that did not start may have had a device of any type.
  const mayHideDevice = ({ startFailure }: Subject): boolean =>
    startFailure !== undefined && filters.device.length === 0;
  const isKept = (subject: Subject): boolean =>
    isDevice(subject)
      ? devices.has(subject)
      : owners.has(subject) || ((!picksDevices || mayHideDevice(subject)) && passes(subject, 'platform'));
  return {
    subjects: all.filter(isKept),
    leftOut: all
      .filter((one) => isDevice(one) && !devices.has(one))
      .map((one) => identityOf(one.record, one.platform?.record)),
    shortfalls: flags.flatMap((flag) =>
      filters[flag]
        .filter((wanted) => ![...devices].some((device) => MATCHERS[flag](device, wanted)))
        .map((wanted) => `--${flag} ${JSON.stringify(wanted)} matches no device`),
    ),
  };
}
