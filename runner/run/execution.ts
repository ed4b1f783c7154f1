/** Runs each test file on the machine's subjects. */
import { isDeepStrictEqual } from 'node:util';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { emptyRecord } from '../core/records.ts';
import type { Subject } from '../core/subject.ts';
import type { TestFile } from '../lit/discovery.ts';
import type { UserSchema } from '../report/model.ts';
import { groupBy } from '../report/results.ts';
import { setParams } from '../core/suite/params.ts';
import { missingBlockers, resolveUnexplained } from './blockers.ts';
import { Collector } from './collector.ts';
import { unmetNeedMessages } from './needs.ts';
import { fileEndings, fileId, runFile, type RunContext } from './file-run.ts';
import { Machine, type Survey } from './machine.ts';
import { isBundled, planFile, type FilePlan } from './plan.ts';
import type { RunOptions } from './options.ts';
import { RecordedResults } from './recorded.ts';
import { checksOf } from './schemas.ts';
import { ShellTests } from './shell-tests.ts';
import { loadFactories } from './suite-loader.ts';
import { bundledFiles, findTestFiles } from './test-files.ts';

const MOST_SUBJECTS_OF_A_SHORT_RUN = 20;
/** After a crash, the objects of all unfinished files are made again, and there a context takes 0.2 s. */
const MOST_FILES_AT_ONCE_ON_A_GPU = 16;

export class Execution {
  survey?: Survey;
  schemas: UserSchema[] = [];
  readonly problems: string[] = [];
  readonly host = emptyRecord('host', 'host');
  readonly collector: Collector;
  private readonly shell: ShellTests;
  /** Opened only if a test needs a device. */
  private machine?: Machine;

  constructor(private readonly options: RunOptions) {
    this.collector = new Collector(
      options.selection,
      new RecordedResults(options.recording, () => this.survey?.subjects ?? []),
      options.progress,
      options.showTests,
    );
    this.shell = new ShellTests(options.jobs, options.fileSeconds);
  }

  async run(): Promise<void> {
    const { options, collector, host, shell } = this;
    const { files, borrowed, schemas, params } = await findTestFiles(options);
    const areAllBundled = files.every(isBundled);
    this.schemas = schemas;
    setParams(params);
    const plans = files.flatMap((file) => this.plan(file));
    const namesDevices =
      [options.backends, options.icds, options.require, ...Object.values(options.filters)].flat().length > 0;
    if (namesDevices || options.recording || plans.some(({ usesDevice }) => usesDevice))
      this.machine = new Machine(options);
    const [subjects] = await Promise.all([this.prepareSubjects(), this.preload(plans)]);
    // A short run ends before optimised code has paid for its compilation, which takes a core from the drivers.
    if (areAllBundled && subjects.length <= MOST_SUBJECTS_OF_A_SHORT_RUN) setFlagsFromString('--no-opt');
    const ofSchemas = checksOf(schemas);
    const isNamed = (file: TestFile, id: string): boolean =>
      (options.paths.length > 0 && !isBundled(file)) || ofSchemas.test(id);
    const context = { host, collector, shell, params, isNamed, fileSeconds: options.fileSeconds };
    const runOn = (some: Subject[]): Promise<void> =>
      this.runFiles(plans, borrowed, { ...context, subjects: some });
    // A replay takes one platform at a time, to save memory. But a user's file is held to what it declares on all.
    const groups = areAllBundled ? groupBy(subjects, (one) => one.platform ?? one).values() : [subjects];
    if (options.recording) for (const group of groups) await runOn(group);
    else await runOn(subjects);
    if (
      options.paths.length === 0 ||
      isDeepStrictEqual(options.selection.paths, options.recording?.selection.paths)
    ) {
      for (const record of [...subjects.map(({ record }) => record), host]) collector.addUndeclared(record);
    }
    const { matched } = collector;
    if (!options.showTests) await this.runBlockers(plans, { ...context, subjects });
    if (matched === 0 && this.survey?.hasDevice !== false) {
      this.problems.push(collector.describeEmptiness());
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.machine?.close(), this.shell.close()]);
    this.problems.push(...(this.machine?.problems ?? []), ...this.collector.problems);
  }

  private async runBlockers(plans: FilePlan[], context: RunContext): Promise<void> {
    const { subjects, collector } = context;
    const tried = new Set<string>();
    // A blocker may be blocked in its turn.
    for (;;) {
      const blockers = missingBlockers(subjects, collector, this.options.skippedIds !== undefined);
      const ids = [...blockers].flatMap(([record, own]) => [...own].map((id) => `${record.id} ${id}`));
      if (ids.every((id) => tried.has(id))) break;
      for (const id of ids) tried.add(id);
      const own = plans.filter(({ file, isSuite }) => isSuite && !isBundled(file));
      await this.runFiles([...own, ...bundledFiles(this.options).map(planFile)], [], {
        ...context,
        blockers,
      });
    }
    for (const subject of subjects) resolveUnexplained(subject, subjects, collector);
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
      if (this.collector.admit(this.host, id)) this.collector.add(this.host, id, fileEndings(error));
      return [];
    }
  }

  /** Loads the bundled suites while the drivers start. */
  private async preload(plans: FilePlan[]): Promise<void> {
    const files = plans.filter(({ isSuite, file }) => isSuite && isBundled(file)).map(({ file }) => file);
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
      ...unmetNeedMessages(this.options.require, subjects),
    );
    return subjects;
  }
}
