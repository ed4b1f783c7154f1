import { expect as chaiExpect } from 'chai';
import { expect } from '../../runner/core/suite/expect.ts';
import { Fact } from '../../runner/core/suite/fact.ts';
import { show } from '../../runner/core/suite/show.ts';
import { describeStep } from '../../runner/opencl/describe.ts';
import { inWords } from '../../runner/opencl/in-words.ts';

const list = new Fact('the list', ['a', 'b'], [{ step: 'list', facet: 'value' }]);

function thrownBy(assert: () => unknown) {
  try {
    assert();
  } catch (error) {
    return error;
  }
}

describe('messages', () => {
  for (const [assert, wording, expected] of [
    [() => expect(list).to.have.members(['a', 'c']), '[a, c], in any order', { members: ['a', 'c'] }],
    [() => expect(list).to.include('c'), 'it to include c', { includes: ['c'] }],
    [() => expect(list).to.contain.members(['c', 'd']), 'it to include c, d', { includes: ['c', 'd'] }],
    [() => expect(list).not.to.include('a'), 'it not to include a', { excludes: ['a'] }],
    [() => expect(list).to.be.empty, 'an empty list', { oneOf: [[]] }],
    [() => expect(list).to.have.length(3), 'it to have a length of 3 but got 2', undefined],
  ] as const) {
    it(`say that a list was expected as: ${wording}`, () => {
      const { message, citations } = thrownBy(assert);
      chaiExpect([message, citations[0].expected]).to.eql([
        `the list is [a, b]; expected ${wording}`,
        expected,
      ]);
    });
  }

  it('cut a long list between its members, and say how many are left', () => {
    chaiExpect(show([...Array(4096).keys()])).to.match(/^\[0, 1, .*, \d+, and 40\d\d more\]$/);
  });

  it('name a query that is asked by its number', () => {
    const args = [{ ref: 'program' }, 0x1166, 0, null, null];
    chaiExpect(describeStep({ call: 'clGetProgramInfo', args })).to.equal(
      'clGetProgramInfo(program, CL_PROGRAM_BINARIES, 0, NULL, NULL)',
    );
  });

  it('give two like objects two names, and stand when the evidence is damaged', () => {
    const [one, two] = ['used-0123456789', 'used-abcdef0123'];
    const queue = { call: 'clCreateCommandQueue', args: [], status: 0 };
    const evidence = { [one]: { ...queue, returned: one }, [two]: { ...queue, returned: two } };
    const result = { message: `${one} is not ${two}`, citations: [{ step: one, facet: 'status' }] };
    const message = 'queue_used is not queue_used_2';
    const worded = inWords(result, { evidence });
    chaiExpect([worded.message, worded.calls.map(({ makes }) => makes)]).to.eql([
      message,
      ['queue_used_2', 'queue_used'],
    ]);
    evidence[one].args = 5;
    chaiExpect(inWords(result, { evidence })).to.eql({ message });
  });
});
