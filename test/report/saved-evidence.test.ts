import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { readInputFile } from '../../runner/report/input-file.ts';
import { restoreEvidence, shortEvidence } from '../../runner/report/saved-evidence.ts';
import { scratchDir } from '../support/paths.ts';

const facts = { call: 'clGetMemObjectInfo', paramName: 1, type: 'size_t' };
const queries = { CL_A: facts, CL_B: { ...facts, volatile: true }, CL_C: facts };
const sized = { status: 0, size: 1 };
const asked = (query: string, exact: object, more = {}) => ({
  ...queries[query],
  args: [{ ref: 'buffer' }],
  ask: 'value',
  query,
  after: ['map'],
  calls: { 'size-only': sized, exact: { ...sized, ...exact } },
  ...more,
});

describe('saved evidence', () => {
  const whole = {
    'buffer/CL_A-0a': asked('CL_A', { bytes: '01' }),
    'buffer/CL_B-0b': asked('CL_B', { bytes: '00', symbols: { 0: 'context' } }),
    'buffer/CL_C-0c': asked('CL_C', { bytes: '01', overrun: 3 }),
    'buffer/CL_A-0d': asked('CL_A', { bytes: '02' }, { after: ['unmap'] }),
    'buffer/CL_A': asked('CL_A', { bytes: '03' }),
    map: { call: 'clEnqueueMapBuffer', args: [], status: 0 },
  };
  const saved = () => JSON.parse(JSON.stringify(shortEvidence(whole, queries)));

  it('holds the answers of an object in one state in one entry', () => {
    expect(saved()).to.have.keys('buffer/CL_A-0a', 'buffer/CL_A-0d', 'buffer/CL_A', 'map');
    expect(saved()['buffer/CL_A-0a'].answers).to.deep.include({
      'CL_A-0a': '01',
      'CL_B-0b': ['00', { 0: 'context' }],
    });
  });

  it('is whole again once it is read', () => {
    const evidence = saved();
    restoreEvidence(evidence, queries);
    expect(evidence).to.eql(whole);
  });
});

describe('a file whose name ends in .gz', () => {
  const read = (bytes: Buffer | string) => () => {
    const file = join(scratchDir(), 'report.json.gz');
    writeFileSync(file, bytes);
    return readInputFile(file);
  };

  it('is unpacked', () => expect(read(gzipSync('{"größe": 1}'))()).to.equal('{"größe": 1}'));

  it('is refused with the cause if it is plain or cut short', () => {
    expect(read('{"format": 3}')).to.throw('it is not a whole gzip file');
    expect(read(gzipSync('{"format": 3}').subarray(0, 14))).to.throw('the gzip file is truncated');
  });
});
