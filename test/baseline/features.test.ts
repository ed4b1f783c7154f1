import { expect } from 'chai';
import { diffOf, judge, runOf as sample, update as updated } from '../gate/baselines.ts';

const having = (names, features = {}, device = {}) => ({
  features: { present: names.split(' '), ...features },
  ...device,
});
const lostIn = (text, report) => judge(text, report).report.results.map(({ lostFeature }) => lostFeature);
const lost = (text, device, fields?) => lostIn(text, sample([device], fields));
const update = (text, devices, fields?) => updated(text, sample(devices, fields));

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

  it('are read in any letter case, and are not lost where the run cannot tell', () => {
    expect(lost('features: CL_A Images', having('cl_a images'))).to.deep.equal([]);
    expect(lost('features: cl_a', having('cpu', { unknown: ['cl_*'] }))).to.deep.equal([]);
  });

  it('are judged afresh in a report that another baseline has judged, and can be waived', () => {
    const { report } = judge('features: cl_a', sample([having('cpu')]));
    expect(lostIn('', report)).to.deep.equal([]);
    expect(lostIn('features: cl_a\nopencl/expected-feature/cl_a,Skip', report)).to.deep.equal([]);
  });

  it("are recorded for each device that has them, but for the host's", () => {
    const cpu = having('cpu images opencl-3.0+ partitions', { fromHost: ['partitions'] }, { index: '0:0' });
    const gpu = having('gpu images opencl-2.0+', {}, { type: 'gpu', index: '0:1' });
    expect(update('', [cpu, gpu])).to.include(
      'devices: 2\nfeatures: images opencl-2.0+\nfeatures of device-0: cpu opencl-3.0+\nfeatures of device-1: gpu\n',
    );
  });

  it('are not put on a device that was left out', () => {
    const leftOut = [{ backend: 'opencl', platform: 'PoCL', name: 'cuda', type: 'gpu' }];
    const text = update('', [having('cpu', {}, { index: '0:0' })], { selection: { params: {}, leftOut } });
    expect(text).to.include('devices: 2\nfeatures of device-0: cpu\n');
  });

  it('follow the driver in an update, and a hostile name writes nothing', () => {
    const text = update('[opencl PoCL]\nfeatures: cl_a CL_B opencl-2.0+', [
      having('cl_b cl_c opencl-3.0+ x\na,Skip'),
    ]);
    expect(text.toLowerCase()).to.match(/devices: 1\nfeatures: cl_b cl_c opencl-3.0\+\n$/);
  });
});

describe('a loss', () => {
  function verdicts(old, next) {
    const [before, now] = [sample(old), sample(next)];
    return [lostIn(updated('', before), now), diffOf(before, now).regressions];
  }

  it('of one of two devices fails the gate and diff', () => {
    const two = ['0:0', '0:1'].map((index) => having('cpu', {}, { index }));
    expect(verdicts(two, two.slice(0, 1))).to.deep.equal([['devices'], 1]);
    expect(verdicts(two.slice(0, 1), two)).to.deep.equal([[], 0]);
  });

  it('of image formats fails the gate and diff', () => {
    const listing = (names) => [having('images', { formats: { 'read-only/2d': names } })];
    expect(verdicts(listing('R/FLOAT RG/FLOAT RGBA/FLOAT'), listing('RGBA/FLOAT'))).to.deep.equal([
      ['image-formats'],
      1,
    ]);
    expect(verdicts(listing('RGBA/FLOAT'), listing('R/FLOAT RGBA/FLOAT'))).to.deep.equal([[], 0]);
  });

  it('is none where the claim was false', () => {
    const claiming = (disproved) => [having('cpu aspect-fp16', { disproved })];
    expect(verdicts(claiming(['aspect-fp16']), [having('cpu')])).to.deep.equal([[], 0]);
    expect(verdicts(claiming([]), [having('cpu')])).to.deep.equal([['aspect-fp16'], 1]);
  });
});
