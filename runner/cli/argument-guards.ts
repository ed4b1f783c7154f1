/** Refuses command lines of which a part would be lost in silence. */
import type { Command } from 'commander';
import { UserError } from '../errors.ts';
import type { NamedPath } from './output-clashes.ts';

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

function pathsOf(command: Command, flags: string[]): NamedPath[] {
  return flags.flatMap((flag) =>
    [command.getOptionValue(flag)].flat().flatMap((value): NamedPath[] => {
      if (typeof value !== 'string') return [];
      if (flag !== 'require') return [[`--${flag}`, value]];
      return value.startsWith('@') ? [[`--${flag}`, value.slice(1)]] : [];
    }),
  );
}

async function refuseOverwrites(command: Command): Promise<void> {
  const outputs = pathsOf(command, OUTPUT_FLAGS);
  if (outputs.length === 0) return;
  const paths = command.registeredArguments.flatMap((argument, index) =>
    ['id', 'query'].includes(argument.name()) ? [] : command.processedArgs[index],
  );
  const inputs = [...pathsOf(command, INPUT_FLAGS), ...paths.map((path): NamedPath => ['the input', path])];
  (await import('./output-clashes.ts')).refuseClashes(outputs, inputs);
}

/** Call it once every command and flag is declared. */
export function guardArguments(program: Command): Command {
  [program, ...program.commands].forEach(refuseRepeats);
  return program
    .hook('preSubcommand', refuseFlagsBefore)
    .hook('preAction', (_, command) => refuseOverwrites(command));
}
