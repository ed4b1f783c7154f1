/** Runs one test file on every subject that it is for, following its directives. */
import type { Subject } from '../backends/subject.ts';
import type { Command } from '../lit/directives.ts';
import type { TestFile } from '../lit/discovery.ts';
import { evaluate, type Vocabulary } from '../lit/expression.ts';
import { MalformedTest } from '../lit/malformed.ts';
import { expandCommands } from '../lit/substitutions.ts';
import type { DeviceRecord } from '../report/model.ts';
import { idPart } from '../suite/ids.ts';
import { findingOf, type Finding } from '../suite/verdict.ts';
import type { Collector } from './collector.ts';
import { featuresFor, fixedFeatures, refuseUnknownFeatures } from './file-features.ts';
import { qualifiedName, runsOwnCases, type FilePlan } from './plan.ts';
import type { ShellFinding, ShellTests } from './shell-tests.ts';

export interface RunContext {
  subjects: Subject[];
  host: DeviceRecord;
  collector: Collector;
  shell: ShellTests;
  params: Record<string, string>;
  fileSeconds: number;
}

export function fileId(file: TestFile, { backend }: DeviceRecord): string {
  return `${backend}/file/${idPart(qualifiedName(file))}`;
}

/** Whatever is thrown outside a case is a mistake in the file, and says nothing of the driver. */
export function fileFinding(error: unknown): Finding {
  return { status: 'UNRESOLVED', message: findingOf(error).message };
}

function whyUnsupported({ requires, unsupported }: FilePlan, features: Vocabulary): string | undefined {
  const lacking = requires.find((expression) => !evaluate(expression, features));
  const excluding = unsupported.find((expression) => evaluate(expression, features) !== false);
  return lacking ? `needs ${lacking}` : excluding && `unsupported with ${excluding}`;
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
    // Shell commands are run for devices; a platform only has cases.
    const ownsFile = record.kind !== 'platform';
    const reason = whyUnsupported(plan, this.features);
    const commands = plan.commands.filter((command) => !runsOwnCases(command, plan.file));
    const hasShell = ownsFile && commands.some(({ keyword }) => keyword === 'RUN');
    this.hasResults = hasShell || (ownsFile && reason !== undefined);
    const isAdmitted = this.hasResults && context.collector.admit(record, id);
    try {
      if (isAdmitted)
        context.collector.add(
          record,
          id,
          reason ? { status: 'UNSUPPORTED', message: reason } : await this.runShell(commands),
        );
      if (plan.isSuite && !reason) await this.runCases();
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
      context.collector.addForFile(record, id, fileFinding(error));
    }
  }

  private readonly excuse = ({ couldNotRun, ...finding }: ShellFinding): Finding => {
    const isFailure = finding.status === 'FAIL' || finding.status === 'CRASH';
    this.hasFailed ||= !['PASS', 'WARN', 'UNSUPPORTED'].includes(finding.status);
    this.hasPassed ||= finding.status === 'PASS';
    return this.expectsFailure && isFailure && !couldNotRun
      ? { ...finding, status: 'XFAIL', actual: finding.status }
      : finding;
  };

  private async runShell(commands: Command[]): Promise<Finding> {
    const { plan, context, subject } = this;
    if (subject && !subject.substitutions)
      return { status: 'UNSUPPORTED', message: 'shell commands need a live driver' };
    const temporary = context.shell.temporaryFor(plan.file);
    const expanded = expandCommands(commands, {
      source: plan.file.path,
      temporary,
      substitutions: { ...subject?.substitutions, ...plan.file.config.substitutions },
      words: Object.fromEntries(Object.entries(context.params).map(([name, value]) => [`%{${name}}`, value])),
      holds: (expression) => evaluate(expression, this.features) === true,
    });
    const finding = await context.shell.run(expanded, plan.file, temporary);
    const reason = finding.status === 'FAIL' && subject?.whyUntestable?.(finding.output ?? '');
    return this.excuse(reason ? { ...finding, status: 'UNRESOLVED', message: reason } : finding);
  }

  private async runCases(): Promise<void> {
    const { subject, excuse } = this;
    const { file } = this.plan;
    const { collector, fileSeconds: seconds } = this.context;
    const { declareFor, loadFactories, runDeclared } = await import('./suite-tests.ts');
    // A file that does not load is reported once, for all subjects.
    const factories = await loadFactories(file).catch(() => []);
    const declared = subject ? declareFor(subject, file, factories) : [];
    this.hasResults ||= declared.some(({ cases }) => cases.length > 0);
    if (subject) await runDeclared(declared, { subject, file, collector, seconds, excuse });
  }
}

export async function runFile(plan: FilePlan, context: RunContext): Promise<void> {
  const { file } = plan;
  const subjects = context.subjects.filter(
    ({ record }) => record.backend === (file.config.backend ?? record.backend),
  );
  try {
    refuseUnknownFeatures(plan.conditions, subjects, [...fixedFeatures(file.config).keys()]);
    const runs = (plan.usesDevice ? subjects : [undefined]).map(
      (subject) => new FileRun(plan, context, subject),
    );
    await Promise.all(runs.map((run) => run.run()));
    const hasDevice = subjects.some(({ record }) => record.kind === 'device');
    if (!plan.isSuite || !hasDevice || runs.some(({ hasResults }) => hasResults)) return;
    const factories = await (await import('./suite-tests.ts')).loadFactories(file);
    const otherBackend = factories.find(({ backend }) =>
      subjects.every(({ record }) => record.backend !== backend),
    );
    if (!otherBackend)
      throw new MalformedTest('the file declares no case; see eachDevice() and eachPlatform()');
    const id = fileId(file, context.host);
    const finding: Finding = { status: 'UNSUPPORTED', message: `needs --backend ${otherBackend.backend}` };
    context.collector.addForFile(context.host, id, finding);
  } catch (error) {
    context.collector.addForFile(context.host, fileId(file, context.host), fileFinding(error));
  }
}
