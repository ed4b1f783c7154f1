import { expect } from 'chai';
import fc from 'fast-check';
import { FAULTS } from '../../runner/report/failure.ts';
import { findingsOf } from '../../runner/report/findings/index.ts';
import { STATUSES } from '../../runner/report/model.ts';
import { sample, SEEDED } from '../report/samples.ts';

const value = (query: string) => ({ step: `device/${query}`, facet: 'value' });
const failing = (failure, citations = [], status = 'FAIL') => ({ status, failures: [failure], citations });
const wrong = (query: string, ...others: string[]) =>
  failing({ fault: 'wrong-value', call: 'clGetDeviceInfo', query }, [query, ...others].map(value));
const short = (call: string, query: string, shape = 'one-short') =>
  failing({ fault: 'accepted', call, query, shape });

function found(checks, queries = {}) {
  return findingsOf(sample([{ checks }], { queries }));
}
const titles = (checks, queries?) => found(checks, queries).map(({ title }) => title);

describe('grouping results into findings', () => {
  it('joins the queries of one function that accept a short buffer, under an id that a filter keeps', () => {
    const checks = {
      'opencl/queue/protocol/CL_A': short('clGetCommandQueueInfo', 'CL_A'),
      'opencl/queue/protocol/CL_B': short('clGetCommandQueueInfo', 'CL_B', 'half'),
    };
    const [finding, other] = found(checks);
    expect([finding.title, finding.severity, other]).to.eql([
      'clGetCommandQueueInfo accepts a buffer that is too short (2 queries)',
      'wrong-error',
      undefined,
    ]);
    const [alone] = found({ 'opencl/queue/protocol/CL_B': checks['opencl/queue/protocol/CL_B'] });
    expect(alone.id).to.equal(finding.id);
  });

  it('keeps two functions apart, and takes three for a mistake in code that they share', () => {
    const checks = (...calls: string[]) =>
      Object.fromEntries(
        calls.map((call) => [`opencl/${call}/protocol/CL_${call}`, short(call, `CL_${call}`)]),
      );
    expect(found(checks('clGetAInfo', 'clGetBInfo'))).to.have.length(2);
    expect(titles(checks('clGetAInfo', 'clGetBInfo', 'clGetCInfo'))).to.eql([
      'clGet*Info accepts a buffer that is too short (3 functions)',
    ]);
  });

  it('keeps the wrong values of two queries apart, and joins one query on a device and its sub-devices', () => {
    const findings = found({
      'opencl/device/value/CL_A': wrong('CL_A'),
      'opencl/device/value/CL_B': wrong('CL_B'),
      'opencl/sub-device/value/CL_A': wrong('CL_A'),
    });
    expect(findings.map(({ results }) => results.length)).to.eql([2, 1]);
  });

  it('blames the one answer that several broken relations share', () => {
    const relations = {
      'opencl/device/at-most/CL_A': wrong('CL_A', 'CL_TOTAL'),
      'opencl/device/at-most/CL_B': wrong('CL_B', 'CL_TOTAL'),
    };
    expect(titles(relations)).to.eql([
      'CL_TOTAL contradicts what the driver says or does elsewhere (2 checks)',
    ]);
    const [finding, other] = found({ ...relations, 'opencl/device/value/CL_TOTAL': wrong('CL_TOTAL') });
    expect([finding.results[0], finding.results.length, other]).to.eql([
      'opencl/device/value/CL_TOTAL',
      3,
      undefined,
    ]);
  });

  it('does not join two wrong answers through a relation that cites both', () => {
    const checks = {
      'opencl/device/at-most/CL_A': wrong('CL_A', 'CL_B'),
      'opencl/device/value/CL_A': wrong('CL_A'),
      'opencl/device/value/CL_B': wrong('CL_B'),
    };
    expect(found(checks)).to.have.length(2);
  });

  it('takes each name in a list for a bug of its own, and joins the checks of one name', () => {
    const checks = {
      'opencl/device/dependency/cl_khr_one': wrong('CL_LIST'),
      'opencl/device/dependency/cl_khr_two': wrong('CL_LIST'),
      'opencl/compiler/macro/cl_khr_two': failing({ fault: 'refused', call: 'clCreateKernel' }),
    };
    const [joined, alone] = found(checks, { CL_LIST: { separator: ' ' } });
    expect(joined.title).to.equal('The driver contradicts itself about whether it has cl_khr_two (2 checks)');
    expect(alone.results).to.eql(['opencl/device/dependency/cl_khr_one']);
  });

  it('titles a call by what its check tries, and tells two situations apart', () => {
    const accepts = (situation: string) => failing({ fault: 'accepted', call: 'clCreateImage', situation });
    const checks = { a: accepts('a wide image'), b: accepts('a wide image'), c: accepts('a bad format') };
    expect(titles(checks)).to.eql([
      'clCreateImage accepts a wide image (2 checks)',
      'clCreateImage accepts a bad format',
    ]);
  });

  it("lets a check's own title overrule evidence that looks like an invalid call", () => {
    const [finding] = found({
      a: failing({ fault: 'accepted', call: 'clCreateKernel', title: 'A macro is defined' }),
    });
    expect(finding).to.include({ title: 'A macro is defined', severity: 'wrong-answer' });
  });

  it('names the object in the title of a value that is wrong for it alone', () => {
    const on = (object: string) =>
      failing({ fault: 'wrong-value', call: 'clGetAInfo', query: 'CL_A', object });
    expect(titles({ a: on('a pipe') })).to.eql(['clGetAInfo gives a wrong CL_A for a pipe']);
    expect(titles({ a: on('a pipe'), b: on('an image') })).to.eql([
      'clGetAInfo gives a wrong CL_A (2 checks)',
    ]);
  });

  it('joins answers that are wrong for one and the same object alone', () => {
    const on = (query: string) =>
      failing({ fault: 'wrong-value', call: 'clGetAInfo', query, object: 'a twin' });
    expect(titles({ 'a/CL_A': on('CL_A'), 'a/CL_B': on('CL_B') })).to.eql([
      'clGetAInfo gives wrong answers for a twin (2 queries)',
    ]);
  });

  it('blames a missing function, and not the queries that it was to answer', () => {
    const missing = (query: string) => failing({ fault: 'missing', call: 'clGetPipeInfo', query });
    expect(titles({ a: missing('CL_A'), b: missing('CL_B') })).to.eql([
      'clGetPipeInfo is missing (2 checks)',
    ]);
  });

  it('takes many missing core functions for one bug', () => {
    const checks = ['clCreatePipe', 'clSVMAlloc', 'clCloneKernel'].map((call) => [
      call,
      failing({ fault: 'missing', call }),
    ]);
    expect(titles(Object.fromEntries(checks))).to.eql([
      'clCloneKernel and other functions are missing (3 functions)',
    ]);
  });

  it('joins the queries that answer in several states in which they must give one error', () => {
    const answers = (query: string, situation: string) =>
      failing({ fault: 'accepted', call: 'clGetAInfo', query, situation }, [
        { step: query + situation, facet: 'status', expected: { oneOf: ['CL_NOT_YET'] } },
      ]);
    expect(
      titles({ 'new/CL_A': answers('CL_A', 'a new one'), 'failed/CL_B': answers('CL_B', 'a failed one') }),
    ).to.eql(['clGetAInfo succeeds where it must give CL_NOT_YET (2 queries)']);
  });

  describe('checks that could not be set up', () => {
    const step = [{ step: 'clBuildProgram-0123456789', facet: 'survival' }];
    const blocked = failing({ fault: 'blocked', cause: 'crash', call: 'clBuildProgram' }, step, 'UNRESOLVED');

    it('go with the call that failed', () => {
      const crash = failing({ fault: 'crash', call: 'clBuildProgram', situation: 'a struct' }, step, 'CRASH');
      const [finding, other] = found({ a: blocked, b: blocked, z: crash });
      expect([finding.title, finding.results[0], other]).to.eql([
        'clBuildProgram crashes on a struct (blocks 2 checks)',
        'z',
        undefined,
      ]);
    });

    it('show the crash even when no check of that call was run', () => {
      expect(found({ a: blocked, b: blocked })[0]).to.include({
        title: 'clBuildProgram crashes (blocks 2 checks)',
        severity: 'crash',
        state: 'unresolved',
      });
    });

    it('accuse the driver of nothing when they cite nothing', () => {
      const lost = { status: 'UNRESOLVED', message: 'no room' };
      expect(found({ a: lost, b: lost })[0]).to.include({
        title: '2 checks could not be carried out: no room',
        severity: 'warning',
      });
    });
  });

  it('keeps the id and severity of a known crash, and counts a finding with one new result as new', () => {
    const crash = failing({ fault: 'crash', call: 'clFinish' }, [], 'CRASH');
    const known = { ...crash, status: 'XFAIL', actual: 'CRASH' };
    expect(found({ a: known })[0]).to.include({
      id: found({ a: crash })[0].id,
      severity: 'crash',
      state: 'known',
    });
    expect(found({ a: known, b: crash })[0]).not.to.have.property('state');
  });

  it('gives each failing shell test a finding, and the unexpected passes one together', () => {
    const shell = { ...failing({ fault: 'assertion' }), message: 'RUN at line 1 ended with exit status 3' };
    const fixed = { status: 'XPASS', actual: 'PASS' };
    expect(titles({ 'my/a.c': shell, 'my/b.c': shell, c: fixed, d: fixed })).to.eql([
      'my/a.c: RUN at line 1 ended with exit status 3',
      'my/b.c: RUN at line 1 ended with exit status 3',
      '2 checks no longer fail',
    ]);
  });

  it('puts every failing or warning result in exactly one finding, whatever the order of the results', () => {
    const name = fc.constantFrom('CL_A', 'CL_B', 'cl_khr_a', 'constructor', 'device::a');
    const failure = fc.record(
      {
        fault: fc.constantFrom(...FAULTS),
        call: fc.constantFrom('clGetAInfo', 'clGetBInfo', 'clFinish', 'device::a'),
        query: name,
        shape: fc.constantFrom('half', 'size-only', 'toString'),
        situation: fc.constantFrom('one', 'two'),
        title: fc.constantFrom('A title'),
      },
      { requiredKeys: ['fault'] },
    );
    const result = fc.record(
      {
        status: fc.constantFrom(...STATUSES),
        failures: fc.array(failure, { maxLength: 1 }),
        citations: fc.array(name.map(value), { maxLength: 2 }),
      },
      { requiredKeys: ['status'] },
    );
    const id = fc.tuple(fc.constantFrom('a', 'b', 'c'), name).map((parts) => parts.join('/'));
    fc.assert(
      fc.property(fc.dictionary(id, result), (checks) => {
        const findings = found(checks);
        const due = Object.keys(checks).filter(
          (key) => !['PASS', 'UNSUPPORTED'].includes(checks[key].status),
        );
        expect(findings.flatMap(({ results }) => results)).to.have.members(due);
        expect(new Set(findings.map((one) => one.id)).size).to.equal(findings.length);
        expect(findings.map(({ title }) => title).join()).not.to.include('undefined');
        expect(found(Object.fromEntries(Object.entries(checks).reverse()))).to.eql(findings);
      }),
      SEEDED,
    );
  });
});
