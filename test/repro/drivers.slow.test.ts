import { availableParallelism } from 'node:os';
import { expect } from 'chai';
import { loadRecording } from '../../runner/cli/recording.ts';
import { findingsInFull } from '../../runner/report/findings/index.ts';
import type { Report, Result } from '../../runner/report/model.ts';
import { isFault } from '../../runner/report/results.ts';
import { runReport } from '../support/cli.ts';
import { DRIVER_NAMES, DRIVERS, locate, need, type DriverName } from '../support/drivers.ts';
import { compiled, sourceFor } from '../support/repro.ts';

const reports = new Map<DriverName, Promise<Report>>();

function reportOf(name: DriverName) {
  const { icd, env } = DRIVERS[name];
  if (!reports.has(name))
    reports.set(
      name,
      runReport(['--icd', icd], { env }).then(({ reportFile }) => loadRecording(reportFile)),
    );
  return reports.get(name)!;
}

async function passesAll(name: DriverName, results: Result[]) {
  const passed = (await reportOf(name)).results.filter(({ status }) => status === 'PASS');
  return results.every((result) => passed.some(({ id }) => id === result.id));
}

async function inParallel<Item>(items: Item[], work: (item: Item) => Promise<void>) {
  const queue = items.values();
  const worker = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

/** A program that rests on no other answer can judge any driver. */
const standsAlone = ({ citations: [first, ...others] = [] }: Result) =>
  others.length === 0 && (first?.expected !== undefined || first?.facet !== 'value');

describe('the reproducer of each finding', () => {
  /** Versions of one driver share most of their faults. */
  const triedElsewhere = new Set<string>();

  for (const name of DRIVER_NAMES) {
    it(`shows it on ${name}, and not on a driver that passes its checks`, async function () {
      need(this, name, 'cc', 'loader');
      const report = await reportOf(name);
      const findings = findingsInFull(report)
        .map((finding) => ({ ...finding, results: finding.results.filter(({ status }) => isFault(status)) }))
        .filter(({ results }) => results.length > 0);
      expect(findings).not.to.eql([]);
      const surprises: string[] = [];
      await inParallel(findings, async ({ id, title, results }) => {
        const runOn = await compiled(sourceFor(report, results, title));
        const mustGive = async (driver: DriverName, statuses: number[]) => {
          const { status, stdout } = await runOn(DRIVERS[driver]);
          const couldNotSetUp =
            driver !== name && status === 2 && /Cannot tell: (error|the driver has no)/.test(stdout);
          if (!statuses.includes(status!) && !couldNotSetUp)
            surprises.push(`${title}: ${status} on ${driver}\n${stdout}`);
        };
        await mustGive(name, [1]);
        if (triedElsewhere.has(id)) return;
        triedElsewhere.add(id);
        for (const other of DRIVER_NAMES.toReversed().filter((one) => locate(one))) {
          if (await passesAll(other, results))
            return mustGive(other, results.every(standsAlone) ? [0] : [0, 2]);
        }
      });
      expect(surprises.join('\n')).to.equal('');
    });
  }
});
