/** The command line. Each command's code is loaded only when it runs. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Command, CommanderError, Option } from 'commander';
import { description, version } from '../../package.json';
import { EXIT, UserError } from '../errors.ts';
import { suggestion } from '../suggest.ts';
import { guardArguments } from './argument-guards.ts';
import {
  pattern,
  repeated,
  wholeNumber,
  withBaselineFlags,
  withConsoleFlags,
  withDeviceFlags,
  withReportFlags,
  withScopeFlags,
} from './options.ts';

const EXAMPLES = `
Examples:
  infocheck --backend opencl                      check every OpenCL driver of this machine
  infocheck --icd build/libmydriver.so            check a driver that is not installed
  infocheck --baseline known.txt --junit out.xml  fail only on new faults
  infocheck --json new.json; infocheck diff old.json new.json
  infocheck --agent 'ssh board ./agent'           check the drivers of another machine
  infocheck --from clinfo.txt                     judge a pasted clinfo
  infocheck explain opencl/device/value/CL_DEVICE_MAX_SAMPLERS

Exit status: 0 nothing unexpected; 1 unexpected results; 2 wrong usage or could not test;
77 no device, with --skip-if-no-device.`;

/** A first word that is no command is taken for a path. */
function refuseMistypedCommand({ args: [first], commands }: Command): void {
  const hint =
    first &&
    !existsSync(first) &&
    suggestion(
      first,
      commands.map((command) => command.name()),
    );
  if (hint) throw new UserError(`${first} is neither a command nor a file${hint}`);
}

/** Under autopkgtest, a run leaves its reports among the artifacts. */
function defaultToArtifacts(program: Command): void {
  const folder = process.env.AUTOPKGTEST_ARTIFACTS;
  if (!folder) return;
  program.opts().json ??= join(folder, 'infocheck.json');
  program.opts().junit ??= join(folder, 'infocheck.xml');
}

/** Takes a command's arguments and then its flags, and gives its exit status. */
type Action = (...args: never[]) => number | Promise<number>;

/** `finish` takes the exit status of the command that ran. */
export function createProgram(finish: (status: number) => void = () => undefined): Command {
  const loading =
    (load: () => Promise<Action>) =>
    async (...args: unknown[]): Promise<void> =>
      finish(await (await load())(...(args as never[])));
  const program = new Command('infocheck')
    .description(`${description}.`)
    .version(version)
    .enablePositionalOptions()
    .exitOverride()
    .addHelpText('after', EXAMPLES)
    .argument('[path...]', 'test files and folders to run in place of the bundled suites');

  withDeviceFlags(program)
    .option('--filter <pattern>', 'run only the ids that match', pattern)
    .option('--filter-out <pattern>', 'leave out the ids that match', pattern)
    .option('--num-shards <count>', 'split the tests into this many shards', wholeNumber(1))
    .option('--run-shard <number>', 'run this shard, counting from 1', wholeNumber(1))
    .option('-j, --jobs <count>', 'how many files of shell commands run at once', wholeNumber(1))
    .option('--show-tests', 'print the ids, and run nothing');
  withConsoleFlags(withReportFlags(program));
  withBaselineFlags(program)
    .option('--require <need|@file>', 'exit 2 unless every selected device meets it; repeatable', repeated)
    .option('--skip-if-no-device', 'exit 77, not 2, when there is no device')
    .hook('preAction', (_, command) => {
      if (command !== program) return;
      refuseMistypedCommand(program);
      defaultToArtifacts(program);
    })
    .action(loading(async () => (await import('./commands/check.ts')).runCheck));

  const command = (usage: string, summary: string): Command => program.command(usage).description(summary);

  const withNeeds = (some: Command): Command =>
    some.option('--require <need|@file>', 'what an application needs; repeatable', repeated);
  const list = withNeeds(command('list [more...]', 'show the platforms and devices, with their indices'));
  const from = new Option(
    '--from <file>',
    'list saved reports or clinfo dumps in place of drivers; repeatable',
  );
  list.addOption(from.argParser(repeated).conflicts(['icd', 'launcher', 'agent']));
  withDeviceFlags(list, { saved: false });
  list.action(loading(async () => (await import('./commands/list.ts')).runList));

  const dump = command('dump [query...]', 'print the decoded values');
  dump.option('--json <file>', 'write the values as JSON, exactly; "-" is standard output');
  withDeviceFlags(dump).action(loading(async () => (await import('./commands/dump.ts')).runDump));

  const select = withNeeds(command('select', 'print the platform and device index of the first match'));
  withDeviceFlags(select, { saved: false });
  select.action(loading(async () => (await import('./commands/select.ts')).runSelect));

  // A finding's id may depend on which checks ran.
  const aboutFinding = (usage: string, summary: string): Command =>
    command(usage, summary)
      .option('--filter <pattern>', 'the filter of the run that gave the finding', pattern)
      .option('--filter-out <pattern>', 'the same for the ids that it left out', pattern);
  const explain = aboutFinding(
    'explain <id> [path...]',
    'say what a check, a requirement or a finding means, and why it matters',
  );
  withDeviceFlags(explain).action(loading(async () => (await import('./commands/explain.ts')).runExplain));

  const repro = aboutFinding(
    'repro <id> [path...]',
    'write a small program that shows the fault behind a finding or a result',
  )
    .option('-o, --output <file>', 'where to write it; a folder, for the id "all"', '-')
    .option('--markdown', 'write a whole bug report, with the program in it');
  withDeviceFlags(repro).action(loading(async () => (await import('./commands/repro.ts')).runRepro));

  const stream = command('stream', "measure the first selected device's memory bandwidth")
    .addOption(
      new Option('--precision <type>', 'the elements').choices(['double', 'float']).default('double'),
    )
    .option(
      '--array-size <elements>',
      'of each of the three arrays (default: 256 MiB of them)',
      wholeNumber(1),
    )
    .option('--repeats <count>', 'of the four kernels; the first is left out', wholeNumber(2, 10_000), 10)
    .option('--plain', 'use kernels of one element per work-item, and do not tune');
  withReportFlags(withDeviceFlags(stream, { saved: false }));
  stream.action(loading(async () => (await import('./commands/stream.ts')).runStreamCommand));

  command('agent', 'write the C source of the agent, which runs where Node does not')
    .option('-o, --output <file>', 'where to write it', '-')
    .option(
      '--prototype <prototype>',
      "let it call a vendor's function of this prototype too; repeatable",
      repeated,
    )
    .action(loading(async () => (await import('./commands/agent.ts')).runAgent));

  command('diff <old> <new>', 'compare two reports or clinfo dumps')
    .option('--fail-on <kinds>', 'what counts as a regression, as a comma list')
    .option('--pair <old=new>', 'compare these two devices; repeatable', repeated)
    .option('--json <file>', 'write the comparison as JSON')
    .option('--markdown <file>', 'write it as Markdown, for a merge request')
    .option('--html <file>', 'write it as one page')
    .option('-v, --verbose', 'show every change in full')
    .action(loading(async () => (await import('./commands/diff.ts')).runDiff));

  const merge = command('merge <file...>', 'join the reports of shards or machines');
  withScopeFlags(withBaselineFlags(withConsoleFlags(withReportFlags(merge))));
  merge.action(loading(async () => (await import('./commands/merge.ts')).runMerge));
  return guardArguments(program);
}

/** Runs the command that the arguments name, and gives its exit status. */
export async function runProgram(args: string[]): Promise<number> {
  let status: number = EXIT.clean;
  try {
    await createProgram((finished) => (status = finished)).parseAsync(args, { from: 'user' });
    return status;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? EXIT.clean : EXIT.cannotTest;
  }
}
