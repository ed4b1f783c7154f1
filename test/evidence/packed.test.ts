import { expect } from 'chai';
import fc from 'fast-check';
import { readReport } from '../../runner/cli/recording.ts';
import { mergeReports } from '../../runner/report/merge.ts';
import { packedText } from '../../runner/report/packed-evidence.ts';
import { renderJson } from '../../runner/report/render-json.ts';
import { damaged, fullSample, HOSTILE, sample, SEEDED } from '../report/samples.ts';

const UUID = '0123456789abcdef0123456789abcdef';

const read = (text, packsEvidence) => readReport(text, 'a.json', { packsEvidence });

async function merged(texts, packsEvidence) {
  const reports = await Promise.all(texts.map((text) => read(text, packsEvidence)));
  return renderJson(mergeReports(reports.map((report, index) => ({ name: `${index}`, report }))));
}

function asking(facts, fields = {}) {
  const evidence = {
    asked: { query: 'Q', ...facts, calls: { exact: { status: 0, bytes: UUID } } },
    fatal: { death: { cause: 'crash', detail: 'SIGSEGV' } },
  };
  return renderJson(sample([{ evidence, checks: { a: 'PASS' } }], { queries: { Q: facts }, ...fields }));
}

describe('packed evidence', () => {
  it('is kept as text, apart from the deaths that findings read', async () => {
    const [, device] = (await read(asking({ type: 'uuid' }), true)).devices;
    expect(Object.keys(device.evidence)).to.deep.equal(['fatal']);
    expect(packedText(device)).to.include(UUID);
  });

  const shard = (index) => asking({}, { selection: { params: {}, shard: { index, count: 2 } } });
  for (const [what, texts] of Object.entries({
    'two machines': [renderJson(fullSample(HOSTILE)), asking({ type: 'uuid' })],
    'reports that disagree about a query': [asking({ type: 'uuid' }), asking({ type: 'string' })],
    'an identifier in the clear': [asking({ identifier: 'opaque' })],
    shards: [shard(1), shard(2)],
    'other layouts': [1, 2, 3].map((indent) => JSON.stringify(JSON.parse(asking({})), null, indent)),
  })) {
    it(`merges ${what} as whole evidence does`, async () => {
      expect(JSON.parse(await merged(texts, true))).to.deep.equal(JSON.parse(await merged(texts, false)));
    });
  }

  it('refuses the same damage, in the same words', () =>
    fc.assert(
      fc.asyncProperty(damaged(asking({ type: 'uuid' })), async (text) => {
        const ending = (packsEvidence) => merged([text], packsEvidence).then(JSON.parse, String);
        expect(await ending(true)).to.deep.equal(await ending(false));
      }),
      SEEDED,
    ));
});
