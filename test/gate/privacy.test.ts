import { homedir, tmpdir } from 'node:os';
import { expect } from 'chai';
import { loadJudgedReport } from '../../runner/cli/load-report.ts';
import {
  addPrivateFolder,
  addPrivateName,
  privateFolders,
  privateNames,
} from '../../runner/private-names.ts';
import { concealMachine } from '../../runner/report/identifiers.ts';
import { sample } from '../report/samples.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile } from '../support/replay.ts';

const UUID = '0123456789abcdef0fedcba987654321';
const DASHED = '01234567-89ab-cdef-0fed-cba987654321';

const hex = (text) => Buffer.from(text).toString('hex');
const asked = (query, bytes) => ({ query, calls: { exact: { size: bytes.length / 2, bytes } } });

function reportOf(uuid) {
  const citations = [{ step: 'uuid', facet: 'value' as const, expected: { noneOf: [uuid] } }];
  const device = {
    values: { UUID: uuid, SERIAL: 'SN-4711-XQ', BUS: 0x3b },
    evidence: { uuid: asked('UUID', uuid), log: asked('LOG', hex(`on SN-4711-XQ, ${DASHED}`)) },
    output: `GPU-${DASHED.toUpperCase()}`,
    checks: { a: { status: 'FAIL' as const, message: `it is ${uuid.slice(0, 20)}...`, citations } },
  };
  const opaque = { identifier: 'opaque' as const };
  return concealMachine(
    sample([device], { queries: { UUID: opaque, SERIAL: opaque, BUS: { identifier: 'address' } } }),
  );
}

describe('identifiers in a report', () => {
  it('become one digest of the same length wherever they stand, while a PCI address stays', () => {
    const report = reportOf(UUID);
    const { values, evidence } = report.devices[1];
    for (const text of ['01234567', '4711-xq', hex('01234567'), hex('4711-XQ')])
      expect(JSON.stringify(report).toLowerCase()).not.to.include(text);
    expect(values.UUID)
      .to.match(/^[\da-f]{32}$/)
      .and.equal(evidence.uuid.calls.exact.bytes);
    expect(report.results[0].message).to.include(values.UUID.slice(0, 20));
    expect(report.results[0].citations[0].expected).to.deep.equal({ noneOf: [values.UUID] });
    expect(values.BUS).to.equal(0x3b);
  });

  it('are digested once, the same in every run, and stay zero', () => {
    expect(concealMachine(reportOf(UUID))).to.deep.equal(reportOf(UUID));
    expect(reportOf('0'.repeat(32)).devices[1].values.UUID).to.equal('0'.repeat(32));
  });

  it('are digested in a dump as in a run', async () => {
    const dump = `Number of platforms  1\n  Platform Name  P\nNumber of devices  1\n  Device Name  D\n  Device UUID  ${DASHED}\n  Device Type  GPU\n`;
    const { devices } = await loadJudgedReport(`${folderOf({ 'clinfo.txt': dump })}/clinfo.txt`);
    expect(devices.at(-1).values.CL_DEVICE_UUID).to.equal(reportOf(UUID).devices[1].values.UUID);
  });
});

describe('private folders and names', () => {
  const own = [privateFolders, privateNames].map((set) => [set, [...set]] as const);
  afterEach(() => {
    for (const [set, members] of own) {
      set.clear();
      for (const member of members) set.add(member);
    }
  });

  it('are in no string or key of a report, whatever its field', () => {
    const path = `${homedir()}/build/lib.so`;
    const report = sample([{}], { problems: [path], unheardOf: [{ deep: path, [path]: 1 }] });
    const text = JSON.stringify(concealMachine(report));
    expect(text).not.to.include(path);
    expect(text.match(/~\/build\/lib.so/g)).to.have.length(2);
  });

  it('are masked at their own length in evidence, and nothing else is', () => {
    addPrivateFolder('/zoë/');
    addPrivateName('bench-07.lab.example');
    addPrivateName('alice');
    const harmless = asked('LOG', hex(`/mnt/zoë/x /zoë2/x ${tmpdir()}/x bench-070 malice`));
    const evidence = { log: asked('LOG', hex('-I/zoë/x on bench-07, /tmp/alice/y\0')), harmless };
    const report = concealMachine(sample([{ evidence, output: 'alice is on bench-07.lab.example.' }]));
    expect(report.devices[1].evidence).to.deep.include({
      log: { ...asked('LOG', hex('-I*****/x on ********, /tmp/*****/y\0')), masked: true },
      harmless,
    });
    expect(report.devices[1].output).to.equal('<hidden> is on <hidden>.');
  });

  it('leave a real report as it is where they are ordinary words, and are still hidden in an address', async () => {
    const report = await loadJudgedReport(recordingFile('nvidia-h100'));
    const before = JSON.stringify(report);
    const words =
      'root gpu cpu nvidia NVIDIA debian H100 device kernel linux x64 little value a vm fp64 opencl';
    words.split(' ').forEach((name) => addPrivateName(name));
    expect(JSON.stringify(concealMachine(report)) === before).to.equal(true);
    report.problems.push('nvidia@gpu: Permission denied');
    expect(concealMachine(report).problems).to.deep.equal(['<hidden>@<hidden>: Permission denied']);
  });
});
