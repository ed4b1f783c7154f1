/** Runs one test file on every subject that it is for, following its directives. */
import type { Subject } from '../core/subject.ts';
import type { Command } from '../lit/directives.ts';
import type { TestFile } from '../lit/discovery.ts';
import { evaluate } from '../lit/expression.ts';
import { MalformedTest } from '../errors.ts';
import { expandCommands } from '../lit/substitutions.ts';
import type { DeviceRecord, Result, Status } from '../report/model.ts';
import { withStrayErrors } from '../core/suite/stray-errors.ts';
import { DECLARE_IT, refuseUnknownFeatures, unmet } from '../core/suite/features.ts';
import { idPart } from '../core/suite/checks.ts';
import { endingsOf, worstOf, type Ending } from '../core/suite/verdict.ts';
import type { Collector } from './collector.ts';
import { featuresFor, featuresOfAnyBackend, fixedFeatures } from './file-features.ts';
import { isBundled, qualifiedName, runsOwnChecks, type FilePlan } from './plan.ts';
import type { ShellTests } from './shell-tests.ts';
import { loadFactories } from './suite-loader.ts';
import { declareFor, runDeclared } from './suite-tests.ts';

export interface RunContext {
  subjects: Subject[];
  host: DeviceRecord;
  collector: Collector;
  shell: ShellTests;
  params: Record<string, string>;
  fileSeconds: number;
  /** Whether the user asked for a check by naming its file or schema. */
  isNamed(file: TestFile, id: string): boolean;
  /** Only the file's checks whose ids match are run. */
  only?: RegExp;
  /** Only these checks are run, whatever the filter. */
  blockers?: Map<DeviceRecord, Set<string>>;
}

export function fileId(file: TestFile, { backend }: DeviceRecord): string {
  return `${backend}/file/${idPart(qualifiedName(file))}`;
}

/** Whatever is thrown outside a check is a mistake in the file, and says nothing of the driver. */
export function fileEndings(error: unknown, prefix = ''): Ending[] {
  return [{ case: [], status: 'UNRESOLVED', message: prefix + worstOf(endingsOf(error)).message }];
}

function whyUnsupported(
  { requires, unsupported }: FilePlan,
  features: Parameters<typeof unmet>[1],
): Ending | undefined {
  const lacking = requires.map((expression) => unmet(expression, features)).find(Boolean);
  const excluding = unsupported.find((expression) => evaluate(expression, features) !== false);
  if (lacking || !excluding) return lacking;
  return { ...unmet(`!(${excluding})`, features)!, message: `unsupported with ${excluding}` };
}

/** One file on one subject, or on the host. */
class FileRun {
  /** Whether the file had anything to say about this subject. */
  hasResults = false;
  private readonly record: DeviceRecord;
  private readonly id: string;
  private readonly features: ReturnType<typeof featuresFor>;
  private readonly expectsFailure: boolean;
  private hasFailed = false;
  private hasPassed = false;

  constructor(
    private readonly plan: FilePlan,
    private readonly context: RunContext,
    private readonly subject?: Subject,
  ) {
    this.record = subject?.record ?? context.host;
    this.id = fileId(plan.file, this.record);
    this.features = featuresFor(plan.file.config, subject?.features);
    this.expectsFailure = plan.xfail.some((expression) => evaluate(expression, this.features));
  }

  async run(): Promise<void> {
    const { plan, context, record, id } = this;
    // Shell commands are run for devices; a platform only has checks.
    const ownsFile = record.kind !== 'platform';
    const reason = whyUnsupported(plan, this.features);
    const commands = plan.commands.filter((command) => !runsOwnChecks(command, plan.file));
    const hasShell = ownsFile && commands.some(({ keyword }) => keyword === 'RUN');
    this.hasResults = hasShell || (ownsFile && reason !== undefined);
    const isAdmitted =
      this.hasResults && !context.only && !context.blockers && context.collector.admit(record, id);
    try {
      const isNamed = context.isNamed(plan.file, id);
      if (isAdmitted && reason) context.collector.add(record, id, [reason], { isNamed });
      else if (isAdmitted) {
        const { ending, fields } = await this.runShell(commands);
        context.collector.add(record, id, [{ case: [], ...ending }], { isNamed, fields });
      }
      if (plan.isSuite && !reason)
        await (isBundled(plan.file)
          ? this.runChecks()
          : withStrayErrors(this.takeStray, () => this.runChecks()));
      if (
        this.expectsFailure &&
        this.hasPassed &&
        !this.hasFailed &&
        (!plan.isSuite || context.collector.isWhole)
      ) {
        const message = 'the file is marked XFAIL, and nothing in it failed';
        context.collector.addForFile(record, id, [{ case: [], status: 'PASS', message }], {
          fields: { status: 'XPASS', actual: 'PASS' },
        });
      }
    } catch (error) {
      this.hasResults = true;
      context.collector.addForFile(record, id, fileEndings(error));
    }
  }

  private readonly takeStray = (error: unknown): void => {
    this.hasFailed = true;
    this.context.collector.addForFile(
      this.record,
      this.id,
      fileEndings(error, 'an error came from code that no check awaited: '),
    );
  };

  private readonly excuse = (status: Status, couldNotRun = false): Partial<Result> => {
    this.hasFailed ||= !['PASS', 'WARN', 'UNSUPPORTED'].includes(status);
    this.hasPassed ||= status === 'PASS';
    const isFailure = status === 'FAIL' || status === 'CRASH';
    return this.expectsFailure && isFailure && !couldNotRun ? { status: 'XFAIL', actual: status } : {};
  };

  private async runShell(
    commands: Command[],
  ): Promise<{ ending: Omit<Ending, 'case'>; fields?: Partial<Result> }> {
    const { plan, context, subject } = this;
    if (subject && !subject.substitutions) {
      const message = 'shell commands need a live driver on this machine, without --from or --agent';
      return { ending: { status: 'UNSUPPORTED', reason: 'left-out', message, isNotCaptured: true } };
    }
    const temporary = context.shell.temporaryFor(plan.file);
    const expanded = expandCommands(commands, {
      source: plan.file.path,
      temporary,
      substitutions: { ...subject?.substitutions, ...plan.file.config.substitutions },
      words: Object.fromEntries(Object.entries(context.params).map(([name, value]) => [`%{${name}}`, value])),
      holds: (expression) => evaluate(expression, this.features) === true,
    });
    const { couldNotRun, output, ...own } = await context.shell.run(expanded, plan.file, temporary);
    const message = own.status === 'FAIL' && subject?.whyUntestable?.(output ?? '');
    const ending = message ? { status: 'UNRESOLVED' as const, message } : own;
    return { ending, fields: { output, ...this.excuse(ending.status, couldNotRun) } };
  }

  private async runChecks(): Promise<void> {
    const { subject, record, excuse } = this;
    const { file } = this.plan;
    const { collector, fileSeconds: seconds, only, blockers } = this.context;
    // A file that does not load is reported once, for all subjects.
    const factories = await loadFactories(file).catch(() => []);
    const declared = subject ? declareFor(subject, file, factories) : [];
    this.hasResults ||= declared.some(({ checks }) => checks.length > 0);
    // No filter hides a driver that did not start.
    const always = subject?.startFailure !== undefined;
    const admit = (id: string): boolean =>
      blockers
        ? Boolean(blockers.get(record)?.has(id)) && collector.admit(record, id, { isBlocker: true })
        : only?.test(id) !== false && collector.admit(record, id, { always });
    const isNamed = (id: string): boolean => this.context.isNamed(file, id);
    if (subject) await runDeclared(declared, { subject, file, collector, seconds, admit, isNamed, excuse });
  }
}

export async function runFile(plan: FilePlan, context: RunContext): Promise<void> {
  const { file } = plan;
  const subjects = context.subjects.filter(
    ({ record }) => record.backend === (file.config.backend ?? record.backend),
  );
  try {
    const fixed = [...fixedFeatures(file.config).keys()];
    for (const condition of plan.conditions)
      refuseUnknownFeatures(condition, featuresOfAnyBackend(subjects), fixed, DECLARE_IT);
    const runs = (plan.usesDevice ? subjects : [undefined]).map(
      (subject) => new FileRun(plan, context, subject),
    );
    await Promise.all(runs.map((run) => run.run()));
    const hasDevice = subjects.some(({ record }) => record.kind === 'device');
    if (!plan.isSuite || !hasDevice || context.blockers || runs.some(({ hasResults }) => hasResults)) return;
    const factories = await loadFactories(file);
    const otherBackend = factories.find(({ backend }) =>
      subjects.every(({ record }) => record.backend !== backend),
    );
    if (!otherBackend)
      throw new MalformedTest('the file declares no check; see eachDevice() and eachPlatform()');
    const id = fileId(file, context.host);
    const message = `needs --backend ${otherBackend.backend}`;
    context.collector.addForFile(context.host, id, [
      { case: [], status: 'UNSUPPORTED', reason: 'left-out', message },
    ]);
  } catch (error) {
    context.collector.addForFile(context.host, fileId(file, context.host), fileEndings(error));
  }
}
