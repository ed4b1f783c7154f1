import { availableParallelism } from 'node:os';
import { expect } from 'chai';
import type { QueryStep } from '../../runner/opencl/recipe.ts';
import { findingsInFull } from '../../runner/report/findings/index.ts';
import { hasAll, valuesOf } from '../../runner/report/mark.ts';
import type { Report, Result } from '../../runner/report/model.ts';
import { isFault } from '../../runner/report/results.ts';
import { DRIVER_NAMES, DRIVERS, locate, need, type Driver, type DriverName } from '../support/drivers.ts';
import { faultyDriver, type Fault } from '../support/faulty-driver.ts';
import { liveRecording } from '../support/replay.ts';
import { compiled, sourceFor } from '../support/repro.ts';

/** Whether a driver passes the case that each result shows first. */
async function passesAll(name: DriverName, results: Result[]) {
  const own = (await liveRecording(name)).results;
  return results.every(({ id, failures: [shown] = [] }) => {
    const {
      status,
      failures = [],
      unjudged = [],
    } = own.find((one) => one.id === id) ?? { status: 'UNSUPPORTED' };
    const isLeftOut = unjudged.some((one) => hasAll(valuesOf(shown?.case), valuesOf(one)));
    const isPassed = status === 'PASS' || (shown?.trigger !== undefined && failures.length > 0);
    return isPassed && !isLeftOut && failures.every((one) => one.case !== shown?.case);
  });
}

async function inParallel<Item>(items: Item[], work: (item: Item) => Promise<void>) {
  const queue = items.values();
  const worker = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, worker));
}

/** What makes the faulty driver give the answer that a result's first citation expects, where that is simple. */
function repairOf({ citations: [cited] = [], device }: Result, report: Report): Fault | undefined {
  const { call, query } = report.devices.find(({ id }) => id === device)!.evidence[cited!.step] as QueryStep;
  const { facet, expected = {} } = cited!;
  if (query?.startsWith('0x')) return undefined;
  if (cited!.step.includes('/protocol')) return { query, correctProtocol: true };
  const [right] = 'oneOf' in expected ? expected.oneOf : 'atLeast' in expected ? [expected.atLeast] : [];
  if (facet === 'status' && right !== 'CL_SUCCESS')
    return { call, query, status: right ?? 'CL_INVALID_VALUE' } as Fault;
  if (facet === 'size' && right) return { query, width: right as number };
  const isHandle = /-[\da-f]{10}|"device/.test(JSON.stringify(right ?? ''));
  return facet === 'value' && query && right !== undefined && !isHandle
    ? ({ query, answer: right ?? 0n } as Fault)
    : undefined;
}

describe('the reproducer of each finding', () => {
  /** Versions of one driver share most of their faults, so each needs a mended driver only once. */
  const isMended = new Map<string, boolean>();

  // Clover shows no device unless it is asked to.
  const names = DRIVER_NAMES.filter((one) => one !== 'clover');
  for (const name of names) {
    it(`shows it on ${name}, and not on a driver that passes its checks`, async function () {
      this.timeout(600_000);
      need(this, name, 'faulty-driver', 'loader');
      const report = await liveRecording(name);
      const findings = findingsInFull(report)
        .map((finding) => ({ ...finding, results: finding.results.filter(({ status }) => isFault(status)) }))
        .filter(({ results }) => results.length > 0);
      expect(findings).not.to.eql([]);
      const surprises: string[] = [];
      await inParallel(findings, async ({ id, title, results }) => {
        const runOn = await compiled(sourceFor(report, results, title));
        const statusOn = async (driver: Driver, allowed: number[]) => {
          const { status, stdout } = await runOn(driver);
          if (!allowed.includes(status!)) surprises.push(`${title}: ${status} on ${driver.name}\n${stdout}`);
          return status;
        };
        await statusOn(DRIVERS[name], [1]);
        const key = `${id} ${title}`;
        if (isMended.get(key)) return;
        isMended.set(key, false);
        for (const other of names.toReversed().filter((one) => locate(one))) {
          // Another driver may lack what the program needs, or have other limits.
          if ((await passesAll(other, results)) && (await statusOn(DRIVERS[other], [0, 2])) === 0)
            return void isMended.set(key, true);
        }
        const repairs = results.map((result) => repairOf(result, report));
        if (repairs.every((repair) => repair !== undefined))
          isMended.set(key, (await runOn(faultyDriver(repairs, { wraps: name }))).status === 0);
      });
      expect(surprises.join('\n')).to.equal('');
    });
  }

  it('has exited 0 on a mended driver, for nearly all of them', function () {
    need(this, ...DRIVER_NAMES);
    const others = [...isMended].filter(([, mended]) => !mended).map(([title]) => title);

    expect(others.length, others.join('\n')).to.be.below(isMended.size / 10);
  });
});
