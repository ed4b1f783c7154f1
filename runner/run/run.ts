/** A whole run: from options to a report. */
import { emptyRecord } from '../backends/records.ts';
import type { Subject } from '../backends/subject.ts';
import { UserError } from '../errors.ts';
import { discoverTests, type TestFile } from '../lit/discovery.ts';
import { BUNDLED_SUITES } from '../paths.ts';
import type { DeviceRecord, Report, Selection } from '../report/model.ts';
import { newReport } from '../report/new-report.ts';
import { suggestion } from '../suggest.ts';
import { setParams } from '../suite/params.ts';
import { Collector, type Progress } from './collector.ts';
import { unmetRequirements } from './coverage.ts';
import { fileFinding, fileId, runFile } from './file-run.ts';
import { backendsOf, Machine, type MachineOptions, type Survey } from './machine.ts';
import { isBundled, planFile, type FilePlan } from './plan.ts';
import { ShellTests } from './shell-tests.ts';

export interface RunOptions extends MachineOptions {
  /** Empty for the bundled suites. */
  paths: string[];
  selection: Selection;
  require: string[];
  jobs: number;
  /** For the shell commands of one file. */
  fileSeconds: number;
  /** Note the ids, and run nothing. */
  showTests?: boolean;
  skippedIds?(record: DeviceRecord, platform?: DeviceRecord): ReadonlySet<string>;
  progress?: Progress;
  /** Settles when the user interrupts. */
  interruption?: Promise<string>;
}

export interface Run {
  report: Report;
  /** Absent when no test needed a device. */
  survey?: Survey;
  ids: string[];
}

function paramsOf(files: TestFile[], given: Record<string, string>): Record<string, string> {
  const defaults: Record<string, string> = Object.assign({}, ...files.map(({ config }) => config.params));
  const unknown = Object.keys(given).find((name) => !Object.hasOwn(defaults, name));
  // A user's own files may read any parameter.
  if (unknown !== undefined && files.length > 0 && files.every(isBundled)) {
    const names = Object.keys(defaults);
    throw new UserError(
      `unknown --param ${unknown}${suggestion(unknown, names) || `; there are: ${names.join(', ')}`}`,
    );
  }
  return { ...defaults, ...given };
}

class Execution {
  survey?: Survey;
  readonly problems: string[] = [];
  readonly host = emptyRecord('host', 'host');
  readonly collector: Collector;
  private readonly shell: ShellTests;
  private machine?: Machine;

  constructor(private readonly options: RunOptions) {
    this.collector = new Collector(options.selection, options.progress, options.showTests);
    this.shell = new ShellTests(options.jobs, options.fileSeconds);
  }

  async run(): Promise<void> {
    const { options, collector, host, shell } = this;
    const namesDevices =
      [options.backends, options.icds, options.require, ...Object.values(options.filters)].flat().length > 0;
    // The probes start first, and load their drivers while we load the tests.
    if (options.paths.length === 0 || namesDevices || options.recording) this.machine = new Machine(options);
    const backends: string[] = backendsOf(options);
    const files = discoverTests(
      options.paths.length > 0 ? options.paths : [BUNDLED_SUITES],
      ({ backend }) => !backend || backends.includes(backend),
    );
    if (files.length === 0) throw new UserError(`found no test file for --backend ${backends.join(', ')}`);
    const params = paramsOf(files, options.params);
    setParams(params);
    const plans = files.flatMap((file) => this.plan(file));
    if (plans.some(({ usesDevice }) => usesDevice)) this.machine ??= new Machine(options);
    const [subjects] = await Promise.all([this.prepareSubjects(), this.preload(plans)]);
    const context = { subjects, host, collector, shell, params, fileSeconds: options.fileSeconds };
    await Promise.all(plans.map((plan) => runFile(plan, context)));
    if (collector.matched === 0 && this.survey?.hasDevice !== false) {
      this.problems.push(collector.describeEmptiness());
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.machine?.close(), this.shell.close()]);
    this.problems.push(...(this.machine?.problems ?? []), ...this.collector.problems);
  }

  private plan(file: TestFile): FilePlan[] {
    try {
      return [planFile(file)];
    } catch (error) {
      const id = fileId(file, this.host);
      if (this.collector.admit(this.host, id)) this.collector.add(this.host, id, fileFinding(error));
      return [];
    }
  }

  /** Loads the bundled suites while the drivers start. */
  private async preload(plans: FilePlan[]): Promise<void> {
    const files = plans.filter(({ isSuite, file }) => isSuite && isBundled(file)).map(({ file }) => file);
    if (files.length === 0) return;
    const { loadFactories } = await import('./suite-tests.ts');
    await Promise.allSettled(files.map(loadFactories));
  }

  private async prepareSubjects(): Promise<Subject[]> {
    this.survey = await this.machine?.survey();
    const subjects = this.survey?.subjects ?? [];
    await Promise.all(
      subjects.map((subject) => {
        const skipped =
          this.options.skippedIds?.(subject.record, subject.platform?.record) ?? new Set<string>();
        this.collector.skipped.set(subject.record, skipped);
        return subject.takeInventory(skipped);
      }),
    );
    this.problems.push(
      ...(this.survey?.shortfalls ?? []),
      ...unmetRequirements(this.options.require, subjects),
    );
    return subjects;
  }
}

export async function runTests(options: RunOptions): Promise<Run> {
  const start = performance.now();
  const execution = new Execution(options);
  const { collector, host, problems } = execution;
  let interruption: string | void;
  let devices: DeviceRecord[];
  let results: Report['results'];
  try {
    interruption = await Promise.race([
      execution.run(),
      ...(options.interruption ? [options.interruption] : []),
    ]);
    devices = (execution.survey?.subjects ?? []).map(({ record }) => record);
    if (collector.idsOf(host).length > 0) devices.push(host);
    // Taken before the children are stopped, which would make the unfinished tests fail.
    results = devices.flatMap((record) => collector.resultsOf(record));
  } finally {
    await execution.close();
  }
  if (interruption) problems.push(`interrupted by ${interruption}`);
  const leftOut = execution.survey?.leftOut ?? [];
  const selection = { ...options.selection, ...(leftOut.length > 0 && { leftOut }) };
  const report = newReport(start, { complete: !interruption, problems, selection, devices, results });
  const ids = options.showTests
    ? [...new Set(devices.flatMap((record) => collector.idsOf(record)))].sort()
    : [];
  return { report, survey: execution.survey, ids };
}
