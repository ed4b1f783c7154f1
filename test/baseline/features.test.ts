import { expect } from 'chai';
import { parseBaseline } from '../../runner/report/baseline/file.ts';
import { applyBaseline, updatedBaseline } from '../../runner/report/baseline/index.ts';
import { sample } from '../report/samples.ts';

const parse = (text) => parseBaseline(text, 'known.txt');
const having = (names, features = {}, device = {}) => ({
  features: { present: names.split(' '), ...features },
  ...device,
});
const lostIn = (text, report) =>
  applyBaseline(parse(text), report).report.results.map(({ lostFeature }) => lostFeature);
const lost = (text, device, fields?) => lostIn(text, sample([device], fields));
const update = (text, devices, fields?) => updatedBaseline(parse(text), sample(devices, fields));

describe('expected features', () => {
  it('fail once each when they are lost, however often they are listed', () => {
    const text =
      'features: cl_a images\n[opencl PoCL]\nfeatures: cl_a platform-cl_a svm\n[opencl Other]\nfeatures: cl_b';
    expect(lost(text, having('images'))).to.deep.equal(['cl_a', 'svm']);
  });

  it('hold at a later version, and not at an earlier one', () => {
    const text = 'features: opencl-2.1+ cl_a-0.9.6+ cl_b-0.9.6+ cl_c';
    expect(lost(text, having('opencl-3.0+ cl_a-0.9.10+ cl_b cl_c-0.1.0+'))).to.deep.equal([]);
    expect(lost(text, having('opencl-2.0+ cl_a-0.9.5+ cl_b cl_c'))).to.deep.equal([
      'cl_a-0.9.6+',
      'opencl-2.1+',
    ]);
  });

  it('are not lost where a dump cannot tell, and are where a filter hides the failed query', () => {
    const filtered = { selection: { params: {}, filter: 'x' } };
    const unsure = (device) => having('cpu', { unknown: ['cl_*'] }, device);
    expect(lost('features: cl_a', unsure({ importedFrom: 'clinfo' }), filtered)).to.deep.equal([]);
    expect(lost('features: cl_a', unsure({ errors: { Q: 'CRASH' } }), filtered)).to.deep.equal(['cl_a']);
  });

  it('are judged afresh in a report that another baseline has judged, and can be waived', () => {
    const { report } = applyBaseline(parse('features: cl_a'), sample([having('cpu')]));
    expect(lostIn('', report)).to.deep.equal([]);
    expect(lostIn('features: cl_a\nopencl/expected-feature/cl_a,Skip', report)).to.deep.equal([]);
  });

  it("are recorded as the devices have them in common, but for the host's", () => {
    const cpu = having('cpu images opencl-3.0+ partitions', { fromHost: ['partitions'] });
    const gpu = having('gpu images opencl-2.0+ partitions', { fromHost: ['partitions'] }, { type: 'gpu' });
    expect(update('', [cpu, gpu]).split('\n\n')).to.deep.equal([
      '[opencl "PoCL"]\nfeatures: images opencl-2.0+',
      '[opencl "PoCL" type=cpu]\nfeatures: cpu opencl-3.0+',
      '[opencl "PoCL" type=gpu]\nfeatures: gpu partitions\n',
    ]);
  });

  it('are not put on a device that was left out', () => {
    const leftOut = [{ backend: 'opencl', platform: 'PoCL', name: 'cuda', type: 'gpu' }];
    expect(update('', [having('cpu')], { selection: { params: {}, leftOut } })).to.equal(
      '[opencl "PoCL" type=cpu]\nfeatures: cpu\n',
    );
  });

  it('follow the driver in an update, and a hostile name writes nothing', () => {
    const text = '[opencl PoCL]\nfeatures: cl_a cl_b opencl-2.0+ # why\na,Fail\n';
    expect(update(text, [having('cl_b cl_c opencl-3.0+ x\na,Skip')])).to.equal(
      '[opencl PoCL]\nfeatures: cl_b # why\nfeatures: cl_c opencl-3.0+\na,Fail\n',
    );
  });
});
