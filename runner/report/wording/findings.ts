/** Words about findings that the console and the HTML report share. */
import { SEVERITIES, type Finding, type Severity } from '../findings/model.ts';
import { START_UP_KEY, type DeviceRecord, type Report, type Result } from '../model.ts';
import { counted, groupBy } from '../results.ts';

const NOUNS: Record<Severity, [one: string, many: string]> = {
  crash: ['crash', 'crashes'],
  'wrong-answer': ['wrong answer', 'wrong answers'],
  'wrong-error': ['wrong error', 'wrong errors'],
  warning: ['warning', 'warnings'],
};

export const SEVERITY_MEANINGS: Record<Severity, string> = {
  crash: 'a crash, a hang, or a write outside the buffer',
  'wrong-answer': 'a valid call gets a wrong value, size or error, or a claim is untrue',
  'wrong-error': 'an invalid call is accepted, or gets another code',
  warning: 'disputed, only advised against, or merely odd',
};

const DRIVERS_SHOWN = 6;

type Labelled = Pick<Finding, 'severity' | 'state'>;

export function severityNoun(severity: Severity, count = 1): string {
  return NOUNS[severity][count === 1 ? 0 : 1];
}

/** A finding that shows no fault of its own is not called by its severity. */
export function labelOf({ severity, state }: Labelled): string {
  if (state === 'fixed') return 'unexpected pass';
  return state === 'unresolved' && severity === 'warning' ? 'unresolved' : severityNoun(severity);
}

/** Such as `1 crash, 2 wrong answers`. */
export function countsByLabel(findings: Labelled[]): string {
  const kinds = [
    ...SEVERITIES.map((severity) => NOUNS[severity]),
    ['unresolved', 'unresolved'],
    ['unexpected pass', 'unexpected passes'],
  ];
  return kinds
    .flatMap(([one = '', many]) => {
      const count = findings.filter((finding) => labelOf(finding) === one).length;
      return count > 0 ? counted(count, one, many) : [];
    })
    .join(', ');
}

export function programFileFor({ id }: Result): string {
  return id.startsWith('sycl/') ? 'bug.cpp' : 'bug.c';
}

export function platformsWithoutDevice({ devices }: Report): DeviceRecord[] {
  const owners = new Set(devices.map(({ platform }) => platform));
  return devices.filter(({ kind, id }) => kind === 'platform' && !owners.has(id));
}

/** The platform and the driver's version, such as `NVIDIA CUDA 580.178.04`, after a SYCL implementation's. */
export function driverOf(record: DeviceRecord, { devices }: Report): string {
  const platform = devices.find(({ id }) => id === record.platform);
  const { version = '(version unknown)', backend, importedFrom } = record;
  const driver = version.startsWith(platform?.name ?? '') ? version : `${platform?.name} ${version}`;
  const implementation = backend === 'sycl' && platform ? `${platform.version ?? 'SYCL'}: ` : '';
  return `${implementation}${driver}${importedFrom ? `, from a ${importedFrom} dump` : ''}`;
}

/** A line for each driver, with its devices. */
export function driversTested(report: Report): string[] {
  const devices = report.devices.filter(({ kind }) => kind === 'device');
  const lines = [...groupBy(devices, (record) => driverOf(record, report))].map(([driver, own]) => {
    const [name, other] = new Set(own.map((record) => record.name));
    if (other !== undefined) return `${driver}, on ${counted(own.length, 'device')}`;
    return `${driver}, on ${own.length > 1 ? `${own.length} x ` : ''}${name}`;
  });
  const more = lines.length - DRIVERS_SHOWN;
  const drivers = more > 1 ? [...lines.slice(0, DRIVERS_SHOWN), `and ${more} more drivers`] : lines;
  const layers = [...new Set(report.devices.flatMap(layersOf))];
  return layers.length > 0 ? [...drivers, `through the loader's layers ${layers.join(', ')}`] : drivers;
}

/** A layer can change any answer, so a fault seen through one may not be the driver's. */
function layersOf({ evidence }: DeviceRecord): string[] {
  const { layers } = (evidence[START_UP_KEY] ?? {}) as { layers?: unknown };
  return Array.isArray(layers) ? layers.map(String) : [];
}
