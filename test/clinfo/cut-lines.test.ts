import { expect } from 'chai';
import { plainDump, read } from './dumps.ts';

const NAMES = [
  'cl_khr_icd',
  'cl_khr_byte_addressable_store',
  'cl_lab_bench_tools',
  'cl_khr_fp16',
  'cl_khr_fp64',
];
const CLOSING = '\nNULL platform behavior\n';

function withVersions(listed: string) {
  const lines = NAMES.map(
    (name, at) => `${(at ? '' : '  Device Extensions with Version').padEnd(50)}${name} 0x400000 (1.0.0)`,
  );
  return `${plainDump([], listed).trimEnd()}\n${lines.join('\n')}\n${CLOSING}`;
}

function extensionsIn(text: string) {
  const { devices, problems } = read(text);
  return devices[1]!.values.CL_DEVICE_EXTENSIONS ?? problems.join();
}

describe('an extension line that a terminal cut short', () => {
  const isCut = /^line \d+: CL_DEVICE_EXTENSIONS is cut short, and was not read$/;

  it('is not read where it ends in part of a known name', () => {
    expect(extensionsIn(plainDump([], 'cl_khr_icd cl_khr_byte_add') + CLOSING)).to.match(isCut);
  });

  it('is not read where it ends at the usual width of a terminal', () => {
    expect(extensionsIn(plainDump([], 'cl_khr_icd cl_lab_bench_tools1') + CLOSING)).to.match(isCut);
  });

  it('is not read where other lines end in the same column', () => {
    const text = plainDump(
      [['Device Vendor', 'The Laboratory for Long Names, of Somewhere Far Away']],
      NAMES.join(' '),
    );
    expect(extensionsIn(text.replace(/^(.{90}).+/gm, '$1') + CLOSING)).to.match(isCut);
  });

  it('is not read where the list with versions goes on', () => {
    for (const listed of ['cl_khr_icd cl_khr_byte_addressable_store cl_lab_be', NAMES.slice(0, 2).join(' ')])
      expect(extensionsIn(withVersions(listed)), listed).to.match(isCut);
  });

  it("is not read where its platform's list goes on", () => {
    const platform = `  Platform Extensions  ${NAMES.join(' ')}\n  Platform Version`;
    const text = plainDump([], NAMES.slice(0, 2).join(' ')).replace('  Platform Version', platform);
    expect(extensionsIn(text + CLOSING)).to.match(isCut);
  });

  it("is told from a driver's list that lacks a name, or ends in an unknown one", () => {
    for (const listed of [NAMES.slice(0, -1).join(' '), NAMES.slice(1).join(' ')])
      expect(extensionsIn(withVersions(listed))).to.equal(listed);
    expect(extensionsIn(plainDump([], 'cl_khr_icd cl_lab_tools') + CLOSING)).to.equal(
      'cl_khr_icd cl_lab_tools',
    );
  });
});
