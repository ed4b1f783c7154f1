import { expect } from 'chai';
import { readReport } from '../../runner/cli/recording.ts';
import { mergeReports } from '../../runner/report/merge.ts';
import { fullSample, HOST, sample } from './samples.ts';
import { jsonOf } from '../support/reports.ts';

const merge = (...reports) =>
  mergeReports(reports.map((report, index) => ({ name: `${index}.json`, report })));

function shard(index, count, device = {}) {
  return sample([{ checks: { [`check${index}`]: 'PASS' }, ...device }], {
    selection: { params: {}, shard: { index, count } },
  });
}

describe('merging', () => {
  it('makes the whole run out of its shards, in any order', () => {
    const whole = fullSample();
    const shards = [3, 1, 2].map((index) => ({
      ...whole,
      selection: { ...whole.selection, shard: { index, count: 3 } },
      devices: whole.devices.map((record) =>
        index === 2 ? record : { ...record, values: {}, errors: {}, evidence: {} },
      ),
      results: whole.results.filter((_, position) => position % 3 === index - 1),
    }));
    expect(merge(...shards)).to.deep.equal({ ...whole, merged: true, seconds: 3 });
  });

  it('keeps the devices of each machine apart, under ids that do not repeat', async () => {
    const merged = await readReport(jsonOf(merge(merge(fullSample(), fullSample()), fullSample())), 'merged');
    const seconds = merged.devices.filter(({ name }) => name === 'Second');
    expect(seconds.map(({ id, platform }) => [id, platform])).to.deep.equal(
      ['', '~2', '~3'].map((suffix) => [
        `opencl/Platform text/Second${suffix}`,
        `opencl/Platform text${suffix}`,
      ]),
    );
    expect(merged.results).to.have.length(36);
  });

  it('names the shards that are missing', () => {
    expect(merge(shard(2, 4), shard(4, 4))).to.deep.include({
      complete: false,
      problems: ['shards 1, 3 of 4 are missing from the run of 0.json'],
    });
    expect(merge(shard(1, 2 ** 40)).problems[0]).to.include('21, ... of');
  });

  it("does not let one machine's shard stand in for another's", () => {
    const gpu = (name) => ({ name, type: 'gpu' });
    expect(merge(shard(1, 2, gpu('A')), shard(2, 2, gpu('B'))).problems).to.have.length(2);
    expect(merge(shard(1, 2, { version: '5' }), shard(2, 2, { version: '6' })).problems).to.have.length(2);
    expect(merge(shard(1, 2), shard(2, 2), shard(1, 2)).problems[0]).to.include(
      'shard 2 of 2 is missing from one of the runs of 0.json, 2.json',
    );
  });

  it('joins the shards of two machines of one kind into two runs', () => {
    const merged = merge(shard(1, 2), shard(1, 2), shard(2, 2), shard(2, 2));
    expect(merged.complete).to.equal(true);
    expect(merged.results.map(({ device, id }) => `${device} ${id}`)).to.deep.equal([
      'opencl/PoCL/cpu check1',
      'opencl/PoCL/cpu check2',
      'opencl/PoCL/cpu~2 check1',
      'opencl/PoCL/cpu~2 check2',
    ]);
  });

  it('accepts shards from workers with different CPUs, without mixing their answers', () => {
    const merged = merge(shard(1, 2), shard(2, 2, { name: 'other', host: { ...HOST, cpu: 'Xeon' } }));
    expect(merged.devices.every(({ partial }) => partial)).to.equal(true);
    expect(merged.complete).to.equal(true);
    expect(merged.results.map(({ device }) => device)).to.deep.equal([
      'opencl/PoCL/cpu',
      'opencl/PoCL/other',
    ]);
  });

  it('keeps the failure where two shards ran one check', () => {
    const merged = merge(
      shard(1, 2, { checks: { a: 'PASS' } }),
      shard(2, 2, { checks: { a: 'UNRESOLVED' } }),
    );
    expect(merged.results.map(({ status }) => status)).to.deep.equal(['UNRESOLVED']);
  });

  it('has a problem with shards that contradict each other, in a value or only in its size', () => {
    const answering = (index, Q, size = 4, traits = {}) => ({
      ...shard(index, 2, { values: { Q }, evidence: { step: { query: 'Q', calls: { exact: { size } } } } }),
      queries: { Q: traits },
    });
    for (const stale of [answering(2, 9), answering(2, 8, 8)])
      expect(merge(answering(1, 8), stale).problems[0]).to.match(
        /0.json and 1.json are not shards of one run.* Q$/,
      );
    for (const traits of [{ volatile: true }, { identifier: 'opaque' }])
      expect(merge(answering(1, 8), answering(2, 9, 4, traits)).problems).to.deep.equal([]);
  });

  it('has a problem when nothing was checked', () => {
    expect(merge(sample([{}])).problems).to.deep.equal(['no report holds a result']);
  });

  it("carries over each report's problems and interruption", () => {
    const merged = merge(
      sample([], { problems: ['no device'] }),
      sample([{ checks: { a: 'PASS' } }], { complete: false }),
    );
    expect(merged).to.deep.include({
      complete: false,
      problems: ['0.json: no device', '1.json: the run is incomplete'],
    });
  });
});
