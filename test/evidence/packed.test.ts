import { expect } from 'chai';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { loadPacked, loadRecording, loadReplayable } from '../../runner/cli/recording.ts';
import { runOptions } from '../../runner/cli/run-options.ts';
import { concealMachine } from '../../runner/report/identifiers.ts';
import { mergeReports } from '../../runner/report/merge.ts';
import { evidenceAt, packedText, unpackEvidence } from '../../runner/report/packed-evidence.ts';
import { countEntries } from '../../runner/report/results.ts';
import { runTests } from '../../runner/run/run.ts';
import { damaged, fullSample, HOSTILE, sample, SEEDED } from '../report/samples.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile } from '../support/replay.ts';
import { jsonOf } from '../support/reports.ts';

const UUID = '0123456789abcdef0123456789abcdef';
const FATAL = { death: { cause: 'crash', detail: 'SIGSEGV' } };

const saved = (text) => join(folderOf({ 'a.json': text }), 'a.json');

async function merged(paths, load) {
  const reports = await Promise.all(paths.map((path) => load(path)));
  const report = JSON.parse(jsonOf(mergeReports(reports.map((report, at) => ({ name: `${at}`, report })))));
  return { ...report, devices: report.devices.map((record) => ({ ...record, evidenceChecksum: 0 })) };
}

function asking(facts, fields = {}) {
  const evidence = {
    asked: { query: 'Q', ...facts, calls: { exact: { status: 0, bytes: UUID } } },
    fatal: FATAL,
    'naïve "key"': 1,
  };
  return jsonOf(sample([{ evidence, checks: { a: 'PASS' } }], { queries: { Q: facts }, ...fields }));
}

describe('packed evidence', () => {
  it('is kept as it was saved, and can be counted, looked into and unpacked', async () => {
    const path = saved(asking({ type: 'uuid' }));
    const [[, packed], [, whole]] = [(await loadPacked(path)).devices, (await loadRecording(path)).devices];
    expect(String(packedText(packed))).to.include(UUID);
    expect(countEntries(packed)).to.equal(countEntries(whole));
    expect(['fatal', 'naïve "key"', 'calls'].map((key) => evidenceAt(packed, key))).to.eql([
      FATAL,
      1,
      undefined,
    ]);
    expect(unpackEvidence(packed)).to.eql(whole);
  });

  it('is parsed at once where it was edited, and stays packed in the other records', async () => {
    const text = readFileSync(recordingFile('pocl-3.1'), 'utf8').replace(
      '"deviceCount":1',
      '"deviceCount":2',
    );
    const [platform, device] = (await loadPacked(saved(text))).devices;
    expect([platform, device].map((record) => Boolean(packedText(record)))).to.eql([false, true]);
  });

  it('hides no lost citation, even after a merge', async () => {
    const report = JSON.parse(asking({}));
    report.results[0].citations = [{ step: 'lost', facet: 'value' }];
    const path = saved(JSON.stringify(await merged([saved(JSON.stringify(report))], loadPacked)));
    const again = saved(jsonOf(await loadPacked(path)));
    expect(await loadReplayable(again).catch(String)).to.include('it lacks the evidence lost');
  });

  it('hides no citation that was edited beside it', async () => {
    const report = JSON.parse(asking({}));
    report.results[0].citations = ['naïve "key"', 'asked', 'fatal'].map((step) => ({ step, facet: 'value' }));
    const text = jsonOf(await loadPacked(saved(JSON.stringify(report))));
    expect(packedText((await loadReplayable(saved(text))).devices[1])).not.to.equal(undefined);
    const edited = saved(text.replace('"step":"fatal"', '"step":"calls"'));
    expect(await loadReplayable(edited).catch(String)).to.include('it lacks the evidence calls');
  });

  it('hides no answer that another report of a merge calls an identifier', async () => {
    const paths = [asking({}, { queries: {} }), asking({ identifier: 'opaque' })].map(saved);
    const inputs = await Promise.all(paths.map(async (name) => ({ name, report: await loadPacked(name) })));
    expect(jsonOf(concealMachine(mergeReports(inputs)))).not.to.include(UUID);
  });

  it('hides no answer that an edit calls an identifier', async () => {
    const edited = asking({}).replace('"Q": {}', '"Q": {"identifier":"opaque"}');
    expect(jsonOf(await loadPacked(saved(edited)))).not.to.include(UUID);
  });

  for (const name of ['rusticl', 'sycl-2025.3.2']) {
    it(`gives the verdicts of whole evidence on ${name}, and is saved again unchanged`, async () => {
      const judged = async (load) => {
        const { report } = await runTests(runOptions([], {}, await load(recordingFile(name))));
        return jsonOf({ ...report, seconds: 0 });
      };
      expect((await judged(loadReplayable)).split('\n')).to.eql((await judged(loadRecording)).split('\n'));
    });
  }

  const shard = (index) => asking({}, { selection: { params: {}, shard: { index, count: 2 } } });
  for (const [what, texts] of Object.entries({
    'two machines': [jsonOf(fullSample(HOSTILE)), asking({ type: 'uuid' })],
    'reports that disagree about a query': [asking({ type: 'uuid' }), asking({ type: 'string' })],
    'an identifier in the clear': [asking({ identifier: 'opaque' })],
    shards: [shard(1), shard(2)],
    'other layouts': [1, 2, 3].map((indent) => JSON.stringify(JSON.parse(asking({})), null, indent)),
    'Windows line ends': [asking({}).replaceAll('\n', '\r\n')],
  })) {
    it(`merges ${what} as whole evidence does`, async () => {
      expect(await merged(texts.map(saved), loadPacked)).to.eql(
        await merged(texts.map(saved), loadRecording),
      );
    });
  }

  it('refuses the same damage, in the same words', () =>
    fc.assert(
      fc.asyncProperty(damaged(asking({ type: 'uuid' })).map(saved), async (path) => {
        const ending = (load) => merged([path], load).catch(String);
        expect(await ending(loadPacked)).to.eql(await ending(loadRecording));
      }),
      SEEDED,
    ));
});
