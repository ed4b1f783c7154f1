import { expect } from 'chai';
import { infocheck, resultOf, runReport } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';

describe("a user's schema for SYCL", () => {
  it('tightens a descriptor, and travels in the report', async () => {
    const schema = {
      'x-entry-point': 'sycl::info::device',
      properties: { local_mem_size: { minimum: 2 ** 40 } },
    };
    const file = `${folderOf({ 'mine.json': JSON.stringify(schema) })}/mine.json`;
    const id = 'sycl/device/value/local_mem_size';
    const from = ['--from', 'fixtures/recordings/sycl-icpx-2025.3.json.gz', '--filter', id];
    expect(await infocheck(from)).to.include({ status: 0 });
    const { reportFile } = await runReport([...from, '--schema', file]);
    const again = resultOf((await runReport(['--from', reportFile])).report, id);
    expect(again.message).to.include('at least 1099511627776, according to mine.json');
    expect(again).to.include({ status: 'FAIL' }).and.not.have.property('notJudgedAgain');
  });
});
