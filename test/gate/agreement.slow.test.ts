/** The gate and `diff` on each planted fault: both see every new failing case, and call its going a fix. */
import { expect } from 'chai';
import { baselineText, parseBaseline } from '../../runner/report/baseline/file.ts';
import { updatedBaseline } from '../../runner/report/baseline/update.ts';
import { applyBaseline } from '../../runner/report/gate/judge.ts';
import { exitStatusOf, gateResultOf } from '../../runner/report/gate/verdict.ts';
import { failsTheRun, type Report } from '../../runner/report/model.ts';
import { patternsOf, plantedTables, realDriverOf, runPlanted, type Planted } from '../suites/planted.ts';
import { idsMatching, unexpected } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { diffOf } from './baselines.ts';

/** Each failing case, told without the marks that the gate and `diff` go by. */
function failingCases({ results, devices }: Report, id: string) {
  return results
    .filter((result) => result.id === id && failsTheRun(result.status))
    .flatMap(({ device, status, failures = [] }) => {
      const place = devices.findIndex((record) => record.id === device);
      const failing = failures.filter((one) => failsTheRun(one.status));
      const cases = failing.map((one) =>
        one.fault === 'blocked'
          ? [one.case, one.fault]
          : [one.case, one.fault, one.error, one.query ?? one.call],
      );
      return (cases.length > 0 ? cases : [[status]]).map((words) => [place, ...words].join(' '));
    });
}

function hasNewCase(before: Report, now: Report, id: string) {
  const known = failingCases(before, id);
  return failingCases(now, id).some((one) => !known.includes(one));
}

/** What the narrowest filter leaves of a run. Any wider one only adds results. */
function only(id: string, report: Report): Report {
  const blockers = report.results.flatMap((one) => (one.id === id ? (one.blockedBy ?? []) : []));
  const results = report.results.filter((one) => one.id === id || blockers.includes(one.id));
  const filter = `^${id.replace(/[^\w/-]/g, '\\$&')}$`;
  return { ...report, results, selection: { ...report.selection, filter } };
}

const baselineOf = (report: Report) =>
  parseBaseline(baselineText(updatedBaseline(parseBaseline('', 'known.txt'), report)), 'known.txt');

/** What the gate and `diff` each make of one check, and their exit statuses. */
function verdicts(id: string, baseline: ReturnType<typeof baselineOf>, before: Report, now: Report) {
  const gate = applyBaseline(baseline, only(id, now), { allowFixes: true });
  const diff = diffOf(before, only(id, now));
  const kinds = diff.pairs
    .flatMap(({ changes }) => changes)
    .flatMap((change) => (change.about === 'check' && change.id === id ? change.kind : []));
  const isFixedInGate = gate.notes.some((note) => note.includes(`${id} on `) && note.includes(' is fixed'));
  const isWorseInGate = unexpected(gate.report).some((one) => one.id === id);
  const word = (isWorse: boolean, isFixed: boolean) => (isWorse ? 'worse' : isFixed ? 'fixed' : 'same');
  return {
    words: [word(isWorseInGate, isFixedInGate), word(kinds.includes('failures'), kinds.includes('fixes'))],
    exits: [exitStatusOf(gateResultOf(gate.report)), exitStatusOf(diff)],
  };
}

/** Such a fault makes another device, whose features or limits the real one may lack. */
const changesClaims = ({ faults = [], edit }: Planted) =>
  edit ||
  faults.some(({ query, call }) =>
    /^CL_(DEVICE|PLATFORM)_|^clGet(Device|Supported)/.test(String(query ?? call)),
  );

const all = Object.entries(await plantedTables()).flatMap(([name, table]) =>
  table.default
    .filter(({ faults, edit, fails, crashes, hangs }) => (faults ?? edit) && (fails ?? crashes ?? hangs))
    .map((planted) => ({ ...planted, title: `${name}: ${planted.title}` })),
);

const setUpOf = ({ wraps, plays, env, args }: Planted) => JSON.stringify([wraps, plays, env, args]);
const cleanRuns = new Map<string, Promise<Report>>();

/** One run serves all the faults that are planted in one driver. */
function cleanRunFor(planted: Planted) {
  const setUp = setUpOf(planted);
  const { title, wraps, plays, env, args } = planted;
  const passes = all.filter((one) => setUpOf(one) === setUp).flatMap(patternsOf);
  if (!cleanRuns.has(setUp))
    cleanRuns.set(setUp, runPlanted({ title, wraps, plays, env, args, passes, faults: [] }));
  return cleanRuns.get(setUp)!;
}

describe('the gate and diff, on planted faults', () => {
  for (const planted of all) {
    it(planted.title, async function () {
      need(this, 'faulty-driver', realDriverOf(planted));
      const [clean, faulty] = await Promise.all([cleanRunFor(planted), runPlanted(planted)]);
      const [ofClean, ofFaulty] = [baselineOf(clean), baselineOf(faulty)];
      const filter = idsMatching(patternsOf(planted).join('|'));
      const selected = new Set(faulty.results.flatMap(({ id }) => (id.match(filter) ? id : [])));
      const ids = [...selected].filter((id) => hasNewCase(clean, faulty, id));
      const wrong: string[] = [];
      for (const id of ids) {
        const forward = verdicts(id, ofClean, clean, faulty);
        if (`${forward.words} ${forward.exits}` !== 'worse,worse 1,1')
          wrong.push(`${id}, planted: ${forward.words} ${forward.exits}`);
        // A fault may hide one of the real driver's, whose return is no fix.
        if (hasNewCase(faulty, clean, id)) continue;
        const back = verdicts(id, ofFaulty, faulty, clean);
        // A vendor's extension has checks only while it is listed, and a check that is left out shows nothing.
        const isSeen = clean.results.some((one) => one.id === id && one.notJudged !== 'left-out');
        const due = isSeen ? 'fixed,fixed' : 'same,same';
        const uncoversBlocker = only(id, clean).results.some((one) => hasNewCase(faulty, clean, one.id));
        const mayFail = changesClaims(planted) || uncoversBlocker;
        if (`${back.words}` !== due || (!mayFail && `${back.exits}` !== '0,0'))
          wrong.push(`${id}, mended: ${back.words} ${back.exits}`);
      }
      if (wrong.length > 0) expect.fail(wrong.join('\n'));
    });
  }
});
