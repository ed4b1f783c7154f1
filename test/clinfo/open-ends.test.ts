import { join } from 'node:path';
import { expect } from 'chai';
import { loadJudgedReport } from '../../runner/cli/load-report.ts';
import { folderOf } from '../support/files.ts';
import { plainDump } from './dumps.ts';

const CLOSING = '\nNULL platform behavior\n';
const DEPENDENCY = 'dependency/cl_khr_external_semaphore';
const AGREEMENT = 'agrees/CL_DEVICE_EXTENSIONS_WITH_VERSION';
const WITHOUT_SEMAPHORE = ['cl_khr_icd', 'cl_khr_external_semaphore', 'cl_lab_tools'];

function paste(written: string[], versioned: string[] = [], rows = []) {
  const lines = versioned.map(
    (name, at) => `${(at ? '' : '  Device Extensions with Version').padEnd(50)}${name} 0x400000 (1.0.0)\n`,
  );
  const dump = plainDump(
    [['Device Version', 'OpenCL 3.0 x'], ['Device Type', 'GPU'], ['Device Profile', 'FULL_PROFILE'], ...rows],
    written.join(' '),
  );
  const platform = `${'  Platform Extensions'.padEnd(50)}cl_khr_icd\n`;
  const listing = `${platform}${'  Platform Extensions with Version'.padEnd(50)}cl_khr_icd 0x400000 (1.0.0)\n`;
  return `${dump.replace('  Platform Version', `${listing}$&`).trimEnd()}\n${lines.join('')}${CLOSING}`;
}

async function statusOf(check: string, text: string) {
  const { results } = await loadJudgedReport(join(folderOf({ paste: text }), 'paste'));
  return results.find(({ id }) => id === `opencl/device/${check}`).status;
}

describe('a name that a pasted list lacks', () => {
  it('is a warning where that is the only list', async () => {
    expect(await statusOf(DEPENDENCY, paste(WITHOUT_SEMAPHORE))).to.equal('WARN');
  });

  it('is a failure where the list is given twice', async () => {
    expect(await statusOf(DEPENDENCY, paste(WITHOUT_SEMAPHORE, WITHOUT_SEMAPHORE))).to.equal('FAIL');
  });

  it('counts as there if the list with versions has it', async () => {
    const text = paste(WITHOUT_SEMAPHORE, [...WITHOUT_SEMAPHORE, 'cl_khr_semaphore']);
    expect([await statusOf(DEPENDENCY, text), await statusOf(AGREEMENT, text)]).to.deep.equal([
      'PASS',
      'WARN',
    ]);
  });

  it('is a failure where the two lists differ before their common end', async () => {
    expect(await statusOf(AGREEMENT, paste(WITHOUT_SEMAPHORE.slice(1), WITHOUT_SEMAPHORE))).to.equal('FAIL');
  });

  it('is a warning in a line of flags too', async () => {
    const text = paste(['cl_khr_icd'], [], [['Atomic memory capabilities', 'relaxed']]);
    expect(await statusOf('value/CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES', text)).to.equal('WARN');
  });
});

describe('a name that a pasted list has', () => {
  it('still proves a failure', async () => {
    const text = paste(['cl_khr_subgroups'], [], [['Max sub-groups per work group', '0']]);
    expect(await statusOf('needs/cl_khr_subgroups', text)).to.equal('FAIL');
  });
});
