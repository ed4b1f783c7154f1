/** Finds the tests, and runs each file on the machine's subjects. */
import { isDeepStrictEqual } from 'node:util';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { loadBackends } from '../backends.ts';
import { emptyRecord } from '../core/records.ts';
import type { Subject } from '../core/subject.ts';
import { UserError } from '../errors.ts';
import { discoverTests, type TestFile } from '../lit/discovery.ts';
import { BUNDLED_SUITES } from '../paths.ts';
import type { UserSchema } from '../report/model.ts';
import { groupBy } from '../report/results.ts';
import { stopOptimising } from '../short-run.ts';
import { suggestion } from '../suggest.ts';
import { setParams } from '../core/suite/params.ts';
import { Collector } from './collector.ts';
import { unmetRequirements } from './coverage.ts';
import { fileConclusion, fileId, runFile, type RunContext } from './file-run.ts';
import { backendsOf, Machine, type Survey } from './machine.ts';
import { isBundled, planFile, type FilePlan } from './plan.ts';
import type { RunOptions } from './options.ts';
import { RecordedResults } from './recorded.ts';
import { withEvidence } from './saved.ts';
import { checksOf, refusePartialLimits, useSchemas } from './schemas.ts';
import { ShellTests } from './shell-tests.ts';

const MOST_SUBJECTS_OF_A_SHORT_RUN = 20;
/** After a crash, the objects of all unfinished files are made again, and there a context takes 0.2 s. */
const MOST_FILES_AT_ONCE_ON_A_GPU = 16;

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

export class Execution {
  survey?: Survey;
  schemas: UserSchema[] = [];
  readonly problems: string[] = [];
  readonly host = emptyRecord('host', 'host');
  readonly collector: Collector;
  private readonly shell: ShellTests;

  /** Without `machine`, one is opened if a test needs a device. */
  constructor(
    private readonly options: RunOptions,
    private machine?: Machine,
  ) {
    this.collector = new Collector(
      options.selection,
      new RecordedResults(options.recording),
      options.progress,
      options.showTests,
    );
    this.shell = new ShellTests(options.jobs, options.fileSeconds);
  }

  async run(): Promise<void> {
    const { options, collector, host, shell } = this;
    const backends: string[] = backendsOf(options);
    const discover = (paths: string[]): TestFile[] =>
      discoverTests(paths, ({ backend }) => !backend || backends.includes(backend));
    const files = discover(options.paths.length > 0 ? options.paths : [BUNDLED_SUITES]);
    if (files.length === 0) throw new UserError(`found no test file for --backend ${backends.join(', ')}`);
    const schemaFiles = [...options.schemaFiles, ...files.flatMap(({ config }) => config.schemas)];
    this.schemas = await useSchemas({ schemaFiles, recording: options.recording });
    refusePartialLimits(this.schemas);
    // Beside a user's own files, the bundled suites check the queries that the user's schemas name.
    const borrowed = (
      options.paths.length > 0 && this.schemas.length > 0 ? discover([BUNDLED_SUITES]) : []
    ).filter(({ path }) => !files.some((file) => file.path === path));
    files.unshift(...borrowed);
    const params = paramsOf(files, options.params);
    setParams(params);
    const plans = files.flatMap((file) => this.plan(file));
    const namesDevices =
      [options.backends, options.icds, options.require, ...Object.values(options.filters)].flat().length > 0;
    if (namesDevices || options.recording || plans.some(({ usesDevice }) => usesDevice))
      this.machine ??= new Machine(options);
    const [subjects] = await Promise.all([
      this.prepareSubjects(),
      this.preload(plans),
      // A user's file may name the features of any backend.
      loadBackends(files.every(isBundled) && options.require.length === 0 ? backends : undefined),
    ]);
    if (files.every(isBundled) && subjects.length <= MOST_SUBJECTS_OF_A_SHORT_RUN) stopOptimising();
    const context = { host, collector, shell, params, fileSeconds: options.fileSeconds };
    const runOn = (some: Subject[]): Promise<void> =>
      this.runFiles(plans, borrowed, { ...context, subjects: some });
    if (!options.recording) await runOn(subjects);
    // A user's file is held to what it declares on all the subjects together.
    else if (!files.every(isBundled)) await withEvidence(subjects, runOn);
    else
      for (const some of groupBy(subjects, (one) => one.platform ?? one).values())
        await withEvidence(some, runOn);
    if (
      options.paths.length === 0 ||
      isDeepStrictEqual(options.selection.paths, options.recording?.selection.paths)
    ) {
      for (const record of [...subjects.map(({ record }) => record), host]) collector.addUndeclared(record);
    }
    if (collector.matched === 0 && this.survey?.hasDevice !== false) {
      this.problems.push(collector.describeEmptiness());
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.machine?.close(), this.shell.close()]);
    this.problems.push(...(this.machine?.problems ?? []), ...this.collector.problems);
  }

  /** Of the `borrowed` files, only the checks of the queries in the user's schemas are run. */
  private async runFiles(plans: FilePlan[], borrowed: TestFile[], context: RunContext): Promise<void> {
    const hasCostlyObjects =
      !this.options.recording && context.subjects.some(({ record }) => record.type && record.type !== 'cpu');
    const runs: Promise<void>[] = [];
    for (const plan of plans) {
      runs.push(
        runFile(plan, borrowed.includes(plan.file) ? { ...context, only: checksOf(this.schemas) } : context),
      );
      // The drivers work on one file's questions while the next file declares its own.
      if (plan.isSuite) await nextTurn();
      if (hasCostlyObjects && isBundled(plan.file)) await runs.at(-MOST_FILES_AT_ONCE_ON_A_GPU);
    }
    await Promise.all(runs);
  }

  private plan(file: TestFile): FilePlan[] {
    try {
      return [planFile(file)];
    } catch (error) {
      const id = fileId(file, this.host);
      if (this.collector.admit(this.host, id)) this.collector.add(this.host, id, fileConclusion(error));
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
