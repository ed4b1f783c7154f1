import { expect } from 'chai';
import { resultOf, runReport } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile } from '../support/replay.ts';

const SUITE = `// RUN: %{run} %s
  import { about, check, eachDevice, fail, forEvery, together, unsupported, untested, warn } from 'infocheck';
  eachDevice('opencl/own', () => {
    const pause = (ms) => new Promise((end) => setTimeout(end, ms));
    check('grid', { rule: '' }, () =>
      forEvery(['buffer', 'image', 'pipe'], (kind) =>
        forEvery(['small', 'large'], async (size) => {
          // The earlier a case, the later it ends.
          await pause(kind === 'buffer' ? 30 : 0);
          if (kind === 'pipe' || (kind === 'buffer' && size === 'large')) fail(size + ' ' + kind + ' is wrong');
        }),
      ),
    );
    check('mixed', { rule: '' }, () =>
      together({
        odd: () => warn('odd'),
        absent: () => unsupported('not claimed'),
        costly: () => untested('too large'),
        wrong: () => about('a sub-buffer', () => fail('wrong')),
      }),
    );
    check('partly', { rule: '' }, () => together({ sound: () => {}, costly: () => untested('too large') }));
  });`;

describe('a check of several cases', () => {
  let report;
  const result = (title) => resultOf(report, `opencl/own/own/${title}`);
  const failuresOf = (title) => result(title).failures.map((one) => [one.case, one.status, one.message]);

  before(async () => {
    ({ report } = await runReport([folderOf({ 'own.ts': SUITE }), '--from', recordingFile('pocl-3.1')]));
  });

  it('lists each that fails, under the values of its dimensions and in the order of their tables', () => {
    expect(failuresOf('grid')).to.eql([
      ['buffer.large', 'FAIL', 'large buffer is wrong'],
      ['pipe.small', 'FAIL', 'small pipe is wrong'],
      ['pipe.large', 'FAIL', 'large pipe is wrong'],
    ]);
    expect(result('grid')).to.include({ status: 'FAIL', message: 'large buffer is wrong' });
  });

  it('ends as its worst case does, and keeps the others', () => {
    expect(result('mixed').status).to.equal('FAIL');
    expect(failuresOf('mixed')).to.eql([
      ['wrong.sub-buffer', 'FAIL', 'on a sub-buffer: wrong'],
      ['odd', 'WARN', 'odd'],
    ]);
  });

  it('names those that were left out, and not those that the device does not claim', () => {
    expect(result('mixed').unjudged).to.eql(['costly']);
    expect(result('partly')).to.deep.include({ status: 'PASS', unjudged: ['costly'] });
  });
});
