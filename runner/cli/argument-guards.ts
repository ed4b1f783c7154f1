/** Refuses command lines of which a part would be lost in silence, or that would write over a file that they need. */
import { existsSync } from 'node:fs';
import { isAbsolute, relative } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../errors.ts';
import { identityOf, noteInput, noteOutput } from '../file-uses.ts';
import { contentsOf, withdrawEarlierOutputs, type OutputFile } from './earlier-outputs.ts';
import { descriptorOf, STANDARD_OUTPUT } from './output.ts';

const OUTPUT_FLAGS = ['json', 'junit', 'tap', 'html', 'markdown', 'output'];
const INPUT_FLAGS = ['baseline', 'from', 'schema', 'icd', 'require', 'syclCxx'];
const COMMAND_FLAGS = ['agent', 'launcher'];

function refuseRepeats(command: Command): void {
  for (const option of command.options.filter(({ required }) => required)) {
    let first: string | undefined;
    command.on(`option:${option.name()}`, (text: string) => {
      // A flag that can be repeated gathers its values in a list or a map.
      const isGathered = typeof command.getOptionValue(option.attributeName()) === 'object';
      if (!isGathered && (first ??= text) !== text) {
        const hint = option.name().startsWith('filter') ? `; to match either, give '${first}|${text}'` : '';
        throw new UserError(`${option.long} is given twice, and takes one value${hint}`);
      }
    });
  }
}

function refuseFlagsBefore(program: Command, subcommand: Command): void {
  const early = program.options.find(
    (option) => program.getOptionValueSource(option.attributeName()) === 'cli',
  );
  if (early)
    throw new UserError(
      `${early.long} must come after the command: infocheck ${subcommand.name()} ${early.long}`,
    );
}

/** How the user named a file, such as `--json`, and its path. */
type NamedPath = [label: string, path: string];

function valuesOf(command: Command, flag: string): string[] {
  return [command.getOptionValue(flag)].flat().filter((value) => typeof value === 'string');
}

function argumentPaths({ registeredArguments, processedArgs }: Command): string[] {
  return registeredArguments.flatMap((argument, index) =>
    ['id', 'query'].includes(argument.name()) ? [] : processedArgs[index],
  );
}

/** The inputs that only come to light later are noted where they are read. */
function namedInputs(command: Command): NamedPath[] {
  const ofFlag = (flag: string): NamedPath[] =>
    valuesOf(command, flag)
      .filter((value) => flag !== 'require' || value.startsWith('@'))
      .map((value) => [`--${flag}`, flag === 'require' ? value.slice(1) : value]);
  const ofCommand = (flag: string): NamedPath[] =>
    valuesOf(command, flag)
      .flatMap((text) => text.match(/(?<=")[^"]+(?=")|(?<=')[^']+(?=')|[^\s"';=]+/g) ?? [])
      .filter((word) => existsSync(word))
      .map((word) => [`a part of --${flag},`, word]);
  return [
    ...INPUT_FLAGS.flatMap(ofFlag),
    ...COMMAND_FLAGS.flatMap(ofCommand),
    ...argumentPaths(command).map((path): NamedPath => ['the input', path]),
  ];
}

function refuseSharedTargets(outputs: OutputFile[]): void {
  const flags = new Map<string | number, string>();
  for (const { flag, path } of outputs) {
    const target = descriptorOf(path) ?? identityOf(path);
    if (target === undefined) continue;
    const place = target === 1 ? 'standard output' : path;
    if (flags.has(target))
      throw new UserError(`--${flags.get(target)} and --${flag} would both write to ${place}`);
    flags.set(target, flag);
  }
}

/** A flag that lacks its file takes the first of a shell's pattern, as in `merge --json reports/*.json`. */
function refuseLoss({ flag, path, contents }: OutputFile, command: Command): void {
  const refuse = (what: string): never => {
    throw new UserError(
      `--${flag} ${path} would overwrite ${what}: give it another file, or delete that one`,
    );
  };
  const name = command.name();
  const writesReport = flag === 'json' && name !== 'diff';
  if (contents === 'clinfo dump') refuse('a clinfo dump');
  if (contents === 'report' && writesReport && name === 'merge') refuse('a report that merge did not write');
  if (contents.endsWith('report') && !writesReport) refuse('a report');
  // A shell test may read any file of its folder.
  const isAmongTests = argumentPaths(command).some((folder) => {
    const way = relative(folder, path);
    return !way.startsWith('..') && !isAbsolute(way);
  });
  const isUsersFile = contents === 'other' && descriptorOf(path) === undefined && identityOf(path);
  if (isUsersFile && isAmongTests && flag !== 'output') refuse('a file among the tests');
}

/** These need no work to be seen, and must not cost the user an earlier run's outputs. */
function refuseMistakes(command: Command): void {
  const { numShards, runShard, baseline, updateBaseline, allowFixes } = command.opts();
  if ((numShards === undefined) !== (runShard === undefined))
    throw new UserError('--num-shards and --run-shard go together');
  if (runShard > numShards) throw new UserError(`--run-shard must be from 1 to ${numShards}`);
  if ((baseline === undefined && allowFixes) || ((baseline ?? '-') === '-' && updateBaseline))
    throw new UserError('--update-baseline and --allow-fixes need --baseline FILE');
  const report =
    !command.parent && argumentPaths(command).find((path) => contentsOf(path).endsWith('report'));
  if (report) throw new UserError(`${report} is a report, and no test file; to judge it, give it to --from`);
}

async function guardFiles(command: Command): Promise<void> {
  const outputs = OUTPUT_FLAGS.flatMap((flag) =>
    valuesOf(command, flag).map((path): OutputFile => ({ flag, path, contents: contentsOf(path) })),
  );
  for (const { flag, path } of outputs) if (path !== STANDARD_OUTPUT) noteOutput(path, `--${flag}`);
  for (const [label, path] of namedInputs(command)) if (path !== STANDARD_OUTPUT) noteInput(path, label);
  refuseSharedTargets(outputs);
  for (const output of outputs) refuseLoss(output, command);
  const reports = outputs.filter(({ flag }) => flag !== 'output');
  if (!command.opts().showTests) await withdrawEarlierOutputs(reports, command.name());
}

/** Call it once every command and flag is declared. */
export function guardArguments(program: Command): Command {
  [program, ...program.commands].forEach(refuseRepeats);
  return program
    .hook('preSubcommand', refuseFlagsBefore)
    .hook('preAction', (_, command) => refuseMistakes(command))
    .hook('preAction', (_, command) => guardFiles(command));
}
