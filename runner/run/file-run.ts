/** Runs one test file on every subject that it is for, following its directives. */
import type { Subject } from '../core/subject.ts';
import type { Command } from '../lit/directives.ts';
import type { TestFile } from '../lit/discovery.ts';
import { evaluate, type Vocabulary } from '../lit/expression.ts';
import { MalformedTest } from '../errors.ts';
import { expandCommands } from '../lit/substitutions.ts';
import type { DeviceRecord } from '../report/model.ts';
import { withStrayErrors } from '../core/suite/stray-errors.ts';
import { DECLARE_IT, refuseUnknownFeatures } from '../core/suite/features.ts';
import { idPart } from '../core/suite/checks.ts';
import { conclusionOf, type Conclusion } from '../core/suite/verdict.ts';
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
  /** Only the file's checks whose ids match are run. */
  only?: RegExp;
}

export function fileId(file: TestFile, { backend }: DeviceRecord): string {
  return `${backend}/file/${idPart(qualifiedName(file))}`;
}

/** Whatever is thrown outside a check is a mistake in the file, and says nothing of the driver. */
export function fileConclusion(error: unknown): Conclusion {
  return { status: 'UNRESOLVED', message: conclusionOf(error).message };
}

function whyUnsupported({ requires, unsupported }: FilePlan, features: Vocabulary): Conclusion | undefined {
  const lacking = requires.find((expression) => !evaluate(expression, features));
  const excluding = unsupported.find((expression) => evaluate(expression, features) !== false);
  const needs = lacking ?? (excluding && `!(${excluding})`);
  if (!needs) return undefined;
  const message = lacking ? `needs ${lacking}` : `unsupported with ${excluding}`;
  return {
    status: 'UNSUPPORTED',
    message,
    ...(evaluate(needs, features) === false ? { needs } : { isNotCaptured: true }),
  };
}

/** One file on one subject, or on the host. */
class FileRun {
  /** Whether the file had anything to say about this subject. */
  hasResults = false;
  private readonly record: DeviceRecord;
  private readonly id: string;
  private readonly features: Vocabulary;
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
    const isAdmitted = this.hasResults && !context.only && context.collector.admit(record, id);
    try {
      if (isAdmitted) context.collector.add(record, id, reason ?? (await this.runShell(commands)));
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
        context.collector.addForFile(record, id, { status: 'XPASS', actual: 'PASS', message });
      }
    } catch (error) {
      this.hasResults = true;
      context.collector.addForFile(record, id, fileConclusion(error));
    }
  }

  private readonly takeStray = (error: unknown): void => {
    const message = `an error came from code that no check awaited: ${conclusionOf(error).message}`;
    this.hasFailed = true;
    this.context.collector.addForFile(this.record, this.id, { status: 'UNRESOLVED', message });
  };

  private readonly excuse = (conclusion: Conclusion, couldNotRun = false): Conclusion => {
    const isFailure = conclusion.status === 'FAIL' || conclusion.status === 'CRASH';
    this.hasFailed ||= !['PASS', 'WARN', 'UNSUPPORTED'].includes(conclusion.status);
    this.hasPassed ||= conclusion.status === 'PASS';
    return this.expectsFailure && isFailure && !couldNotRun
      ? { ...conclusion, status: 'XFAIL', actual: conclusion.status }
      : conclusion;
  };

  private async runShell(commands: Command[]): Promise<Conclusion> {
    const { plan, context, subject } = this;
    if (subject && !subject.substitutions) {
      const message = 'shell commands need a live driver on this machine, without --from or --agent';
      return { status: 'UNSUPPORTED', message, isNotCaptured: true };
    }
    const temporary = context.shell.temporaryFor(plan.file);
    const expanded = expandCommands(commands, {
      source: plan.file.path,
      temporary,
      substitutions: { ...subject?.substitutions, ...plan.file.config.substitutions },
      words: Object.fromEntries(Object.entries(context.params).map(([name, value]) => [`%{${name}}`, value])),
      holds: (expression) => evaluate(expression, this.features) === true,
    });
    const { couldNotRun, ...conclusion } = await context.shell.run(expanded, plan.file, temporary);
    const reason = conclusion.status === 'FAIL' && subject?.whyUntestable?.(conclusion.output ?? '');
    return this.excuse(
      reason ? { ...conclusion, status: 'UNRESOLVED', message: reason } : conclusion,
      couldNotRun,
    );
  }

  private async runChecks(): Promise<void> {
    const { subject, excuse } = this;
    const { file } = this.plan;
    const { collector, fileSeconds: seconds, only } = this.context;
    // A file that does not load is reported once, for all subjects.
    const factories = await loadFactories(file).catch(() => []);
    const declared = subject ? declareFor(subject, file, factories) : [];
    this.hasResults ||= declared.some(({ checks }) => checks.length > 0);
    if (subject) await runDeclared(declared, { subject, file, collector, seconds, excuse, only });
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
    if (!plan.isSuite || !hasDevice || runs.some(({ hasResults }) => hasResults)) return;
    const factories = await loadFactories(file);
    const otherBackend = factories.find(({ backend }) =>
      subjects.every(({ record }) => record.backend !== backend),
    );
    if (!otherBackend)
      throw new MalformedTest('the file declares no check; see eachDevice() and eachPlatform()');
    const id = fileId(file, context.host);
    const conclusion: Conclusion = {
      status: 'UNSUPPORTED',
      message: `needs --backend ${otherBackend.backend}`,
      untested: true,
    };
    context.collector.addForFile(context.host, id, conclusion);
  } catch (error) {
    context.collector.addForFile(context.host, fileId(file, context.host), fileConclusion(error));
  }
}
