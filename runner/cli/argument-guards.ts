/** Refuses command lines of which a part would be lost in silence, or that would write over a file that they need. */
import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../errors.ts';
import { descriptorOf, STANDARD_OUTPUT } from './output.ts';

const OUTPUT_FLAGS = ['json', 'junit', 'tap', 'html', 'markdown', 'output'];
const INPUT_FLAGS = ['baseline', 'from', 'schema', 'icd', 'require'];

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

function realPath(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPath(dirname(path)), basename(path));
}

/** The same for every name of one file. Undefined for a device such as /dev/null, which loses nothing. */
function identityOf(path: string): string | undefined {
  if (!existsSync(path)) return realPath(resolve(path));
  const file = statSync(path, { bigint: true });
  return file.isFile() ? `${file.dev}:${file.ino}` : undefined;
}

function pathsOf(command: Command, flags: string[]): NamedPath[] {
  return flags.flatMap((flag) =>
    [command.getOptionValue(flag)].flat().flatMap((value): NamedPath[] => {
      if (typeof value !== 'string') return [];
      if (flag !== 'require') return [[`--${flag}`, value]];
      return value.startsWith('@') ? [[`--${flag}`, value.slice(1)]] : [];
    }),
  );
}

function refuseOverwrites(command: Command): void {
  const outputs = pathsOf(command, OUTPUT_FLAGS);
  if (outputs.length === 0) return;
  const paths = command.registeredArguments.flatMap((argument, index) =>
    ['id', 'query'].includes(argument.name()) ? [] : command.processedArgs[index],
  );
  const inputs = [...pathsOf(command, INPUT_FLAGS), ...paths.map((path): NamedPath => ['the input', path])];
  const read = new Map(
    inputs.filter(([, path]) => path !== STANDARD_OUTPUT).map((input) => [identityOf(input[1]), input]),
  );
  const written = new Map<string | number, string>();
  for (const [label, path] of outputs) {
    const file = path === STANDARD_OUTPUT ? undefined : identityOf(path);
    const input = file && read.get(file);
    if (input)
      throw new UserError(`${label} ${path} would overwrite ${input.join(' ')}: give it another file`);
    const target = descriptorOf(path) ?? file;
    if (target === undefined) continue;
    if (written.has(target))
      throw new UserError(
        `${written.get(target)} and ${label} would both write to ${target === 1 ? 'standard output' : path}`,
      );
    written.set(target, label);
  }
}

/** Call it once every command and flag is declared. */
export function guardArguments(program: Command): Command {
  [program, ...program.commands].forEach(refuseRepeats);
  return program
    .hook('preSubcommand', refuseFlagsBefore)
    .hook('preAction', (_, command) => refuseOverwrites(command));
}
