import { expect } from 'chai';
import { join } from 'node:path';
import { loadRecording } from '../../runner/cli/recording.ts';
import { ROOT } from '../support/paths.ts';

describe('the recordings of foreign targets', () => {
  it('hold big-endian bytes for s390x, and four-byte sizes for i386', async () => {
    const exactOf = async (name: string, query: string) => {
      const { values, evidence } = (await loadRecording(join(ROOT, `fixtures/recordings/${name}.json.gz`)))
        .devices[1]!;
      return [values[query], evidence[`device/${query}`].calls.exact.bytes];
    };
    expect(await exactOf('s390x-clover', 'CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS')).to.deep.equal([
      3,
      '00000003',
    ]);
    expect(await exactOf('i386-pocl-3.1', 'CL_DEVICE_MAX_WORK_GROUP_SIZE')).to.deep.equal([4096, '00100000']);
  });
});
