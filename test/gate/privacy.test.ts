import { homedir, tmpdir } from 'node:os';
import { expect } from 'chai';
import { loadRecording } from '../../runner/cli/recording.ts';
import { hidePrivateFolder, maskPrivatePaths, withoutHome } from '../../runner/private-paths.ts';
import { concealMachine } from '../../runner/report/identifiers.ts';
import { sample } from '../report/samples.ts';
import { folderOf } from '../support/files.ts';

const UUID = '0123456789abcdef0fedcba987654321';
const DASHED = '01234567-89ab-cdef-0fed-cba987654321';

function reportOf(uuid, bus = 0x3b) {
  const asked = (query, bytes) => ({ query, calls: { exact: { size: bytes.length / 2, bytes } } });
  const citations = [{ step: 'uuid', facet: 'value' as const, expected: { noneOf: [uuid] } }];
  const device = {
    values: { UUID: uuid, BUS: bus, PCI: { bus, device: 0 } },
    evidence: { uuid: asked('UUID', uuid), bus: asked('BUS', `${bus.toString(16).padStart(2, '0')}000000`) },
    output: `GPU-${DASHED.toUpperCase()}`,
    checks: { a: { status: 'FAIL' as const, message: `it is ${uuid.slice(0, 20)}...`, citations } },
  };
  const address = { identifier: 'address' as const };
  return concealMachine(
    sample([device], { queries: { UUID: { identifier: 'opaque' }, BUS: address, PCI: address } }),
  );
}

describe('identifiers in a report', () => {
  it('become one digest of the same length in values, evidence, messages and citations', () => {
    const report = reportOf(UUID);
    const { values, evidence } = report.devices[1];
    expect(JSON.stringify(report).toLowerCase()).not.to.include('01234567');
    expect(values.UUID)
      .to.match(/^[\da-f]{32}$/)
      .and.equal(evidence.uuid.calls.exact.bytes);
    expect(report.results[0].message).to.include(values.UUID.slice(0, 20));
    expect(report.results[0].citations[0].expected).to.deep.equal({ noneOf: [values.UUID] });
    expect(values.BUS).to.equal(values.PCI.bus).and.not.equal(0x3b);
    expect(Buffer.from(evidence.bus.calls.exact.bytes, 'hex').readUInt32LE()).to.equal(values.BUS);
  });

  it('are digested once, the same in every run, and stay zero or distinct', () => {
    expect(concealMachine(reportOf(UUID))).to.deep.equal(reportOf(UUID));
    expect(reportOf('0'.repeat(32)).devices[1].values.UUID).to.equal('0'.repeat(32));
    const buses = Array.from({ length: 256 }, (_, bus) => reportOf(UUID, bus).devices[1].values.BUS);
    expect(new Set(buses).size).to.equal(256);
  });

  it('are digested in a dump as in a run', async () => {
    const dump = `Number of platforms  1\n  Platform Name  P\nNumber of devices  1\n  Device Name  D\n  Device UUID  ${DASHED}\n  Device Type  GPU\n`;
    const { devices } = await loadRecording(`${folderOf({ 'clinfo.txt': dump })}/clinfo.txt`);
    expect(devices.at(-1).values.CL_DEVICE_UUID).to.equal(reportOf(UUID).devices[1].values.UUID);
  });
});

describe('the home folder', () => {
  it('is in no problem, message or parameter', () => {
    const path = `${homedir()}/build/lib.so`;
    const checks = { a: { status: 'FAIL' as const, message: `cannot open ${path}` } };
    const report = sample([{ checks }], { problems: [path], selection: { params: { path } } });
    expect(JSON.stringify(concealMachine(report)).match(/~\/build\/lib.so/g)).to.have.length(3);
  });

  it('is masked at its own length, and no other folder is', () => {
    hidePrivateFolder('/zoë/');
    expect(maskPrivatePaths('-I/zoë/x /zoë.')).to.equal('-I****/x ****.');
    const harmless = `/mnt/zoë/x /zoë2/x ${tmpdir()}/x`;
    expect(withoutHome(harmless)).to.equal(harmless);
  });
});
