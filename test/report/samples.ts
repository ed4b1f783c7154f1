import fc from 'fast-check';
import {
  REPORT_FORMAT,
  type DeviceRecord,
  type Report,
  type Result,
  type Status,
} from '../../runner/report/model.ts';

export const BACKENDS = ['opencl', 'sycl'];

export const HOST = { os: 'linux', arch: 'x64', cpu: 'Zen', cores: 8, memoryBytes: 2 ** 34 };

export const HOSTILE =
  '</script><img src=x onerror="window.hacked=1"> &amp; \'"`|\\ ]]> --> # SKIP @all [a](b) *c*' +
  '\u0000\u001b[2J\r\nnot ok 9\u0085\u2028\u202e\ud800\uffff';

type DeviceSample = Partial<DeviceRecord> & {
  /** The platform's name. */
  on?: string;
  checks?: Record<string, Status | Partial<Result>>;
  platformChecks?: Record<string, Status>;
};

/** A report of these devices, each with a platform record. Devices on one platform and version share it. */
export function sample(devices: DeviceSample[], fields: Partial<Report> = {}): Report {
  const report: Report = {
    format: REPORT_FORMAT,
    version: '0.1.0',
    complete: true,
    problems: [],
    selection: { params: {} },
    seconds: 1,
    queries: {},
    devices: [],
    results: [],
    ...fields,
  };
  const add = (record: Partial<DeviceRecord>, checks: DeviceSample['checks'] = {}) => {
    const twins = report.devices.filter(({ id }) => id.replace(/~\d+$/, '') === record.id).length;
    const id = twins ? `${record.id}~${twins + 1}` : record.id;
    const whole = { backend: 'opencl', values: {}, errors: {}, evidence: {}, ...record, id } as DeviceRecord;
    report.devices.push(whole);
    for (const [check, result] of Object.entries(checks)) {
      report.results.push({
        id: check,
        device: id,
        ...(typeof result === 'string' ? { status: result } : result),
      } as Result);
    }
    return id;
  };
  const platforms = new Map();
  for (const {
    on = 'PoCL',
    name = 'cpu',
    backend = 'opencl',
    checks,
    platformChecks,
    ...device
  } of devices) {
    const [stem, key] = [`${backend}/${on}`, `${backend} ${on} ${device.version}`];
    if (!platforms.has(key))
      platforms.set(key, add({ id: stem, kind: 'platform', backend, name: on }, platformChecks));
    add(
      {
        id: `${stem}/${name}`,
        kind: 'device',
        backend,
        name,
        type: 'cpu',
        platform: platforms.get(key),
        host: HOST,
        ...device,
      },
      checks,
    );
  }
  return report;
}

/** A report with something in every field, and `text` wherever a driver or a user chooses the text. */
export function fullSample(text = 'text', status: Status = 'FAIL'): Report {
  const device = (name: string, samplers: number): DeviceSample => ({
    on: `Platform ${text}`,
    name,
    version: text,
    output: text,
    values: {
      CL_DEVICE_MAX_SAMPLERS: samplers,
      CL_DEVICE_NAME: name,
      BIG: '18446744073709551615',
      [text]: [{ name: text, version: '1.0.0' }, { [text]: text }],
    },
    errors: { CL_DEVICE_UUID: text },
    evidence: { step: { size: 4, text } },
    measurements: [
      { name: `stream/${text}`, unit: text, better: 'higher', value: 90, min: 50, max: 100, mean: 80 },
    ],
    checks: {
      'opencl/device/crash': 'CRASH',
      'opencl/device/known': { status: 'XFAIL', actual: 'FAIL', listed: 'FAIL' },
      'opencl/device/odd': { status: 'WARN', message: text, link: 'javascript:alert(1)' },
      'opencl/device/pass': 'PASS',
      'opencl/device/skip': { status: 'UNSUPPORTED', message: text },
      'opencl/device/wrong': {
        status,
        message: `saw ${text}`,
        link: 'https://example.org/spec#size',
        output: text,
        citations: [{ step: 'step', call: text, facet: 'size', expected: { oneOf: [8] } }],
      },
    },
  });
  return sample([device(`First ${text}`, 16), device('Second', 32)], {
    selection: { params: { key: text } },
  });
}

export const SEEDED = { seed: 5, numRuns: 300 };

/** The text with a piece cut out and something else put in its place. */
export function damaged(text: string): fc.Arbitrary<string> {
  const piece = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 4 }),
    fc.constantFrom('', '"', '\\', '[', ']', '\n', ',', '='),
  );
  return fc
    .tuple(fc.nat(text.length), fc.nat(12), piece)
    .map(([at, length, inserted]) => text.slice(0, at) + inserted + text.slice(at + length));
}

/** The report as JSON, with one field somewhere in it replaced by any value. */
export function mistyped(report: Report): fc.Arbitrary<string> {
  let fields = 0;
  JSON.stringify(report, (_, value) => (fields++, value));
  const anything = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, '__proto__', 'constructor', '', -1, {}, []),
  );
  return fc.tuple(fc.integer({ min: 1, max: fields }), anything).map(([target, replacement]) => {
    let seen = 0;
    return JSON.stringify(report, (_, value) => (seen++ === target ? replacement : value));
  });
}
