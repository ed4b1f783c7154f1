/** The flags that several commands share, and their reading. */
import { InvalidArgumentError, Option, type Command } from 'commander';
import { BACKEND_NAMES } from '../backends.ts';
import { messageOf } from '../errors.ts';
import { DEVICE_TYPES, type DeviceType } from '../report/model.ts';
import { suggestion } from '../suggest.ts';

export interface DeviceFlags {
  backend?: string[];
  platform?: string[];
  device?: string[];
  type?: DeviceType[];
  icd?: string[];
  from?: string;
  launcher?: string;
  timeout?: number;
  param?: Record<string, string>;
  agent?: string;
  schema?: string[];
  syclFlags?: string;
  syclCxx?: string;
  syclRoot?: string;
}

/** Longer than this, a timer would fire at once. */
const MOST_SECONDS = 2_000_000;

export function repeated(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

function repeatedChoice(choices: readonly string[]): typeof repeated {
  return (value, earlier = []) => {
    const choice = value.toLowerCase();
    if (choices.includes(choice)) return [...new Set(repeated(choice, earlier))];
    throw new InvalidArgumentError(`Choose from ${choices.join(', ')}${suggestion(choice, choices) || '.'}`);
  };
}

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    throw new InvalidArgumentError(
      `Give a whole number, ${least} ${most < Number.MAX_SAFE_INTEGER ? `to ${most}` : 'or more'}.`,
    );
  };
}

function seconds(text: string): number {
  if (Number(text) > 0 && Number(text) <= MOST_SECONDS) return Number(text);
  throw new InvalidArgumentError(`Give a number of seconds above 0, up to ${MOST_SECONDS}.`);
}

export function pattern(text: string): string {
  try {
    new RegExp(text);
    return text;
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`);
  }
}

function parameter(text: string, earlier: Record<string, string> = {}): Record<string, string> {
  const [, name, value = 'true'] = /^([\w-]+)(?:=(.*))?$/s.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Give NAME=VALUE.');
  if (Object.hasOwn(earlier, name) && earlier[name] !== value)
    throw new InvalidArgumentError(`${name} is given twice, and takes one value.`);
  return { ...earlier, [name]: value };
}

export function withDeviceFlags(command: Command, { saved = true } = {}): Command {
  command
    .optionsGroup('Choosing devices:')
    .option('--backend <name>', 'opencl (the default) or sycl; repeatable', repeatedChoice(BACKEND_NAMES))
    .option('--platform <text>', 'platforms whose name holds this text; repeatable', repeated)
    .option('--device <text|P:D>', 'devices whose name holds this text, or by index; repeatable', repeated)
    .option('--type <type>', `${DEVICE_TYPES.join(', ')}; repeatable`, repeatedChoice(DEVICE_TYPES))
    .option(
      '--icd <library|file.icd>',
      'use this driver in place of the installed ones; repeatable',
      repeated,
    );
  if (saved) {
    const from = new Option('--from <file>', 'use a saved report or a clinfo dump in place of drivers');
    command.addOption(from.conflicts(['icd', 'launcher', 'agent']));
  }
  return command
    .option('--agent <command>', 'reach the drivers through the agent that this command starts')
    .option(
      '--schema <file>',
      'add the queries and limits of this file to the catalogue; repeatable',
      repeated,
    )
    .option('--sycl-flags <text>', 'more flags for compiling and linking the SYCL probe')
    .option('--sycl-cxx <compiler>', 'the SYCL compiler')
    .option('--sycl-root <folder>', 'the prefix of a SYCL runtime, with include/ and lib/')
    .optionsGroup('Running:')
    .option('--launcher <command>', "wrap each driver's process, for example in valgrind")
    .option('--timeout <seconds>', 'the deadline of each start-up, call and file of shell commands', seconds)
    .option('--param <name=value>', 'set a parameter of the suites; repeatable', parameter);
}

export function withReportFlags(command: Command): Command {
  return command
    .optionsGroup('Reports ("-" is standard output):')
    .option('--json <file>', 'write the JSON report, which holds the evidence too')
    .option('--junit <file>', 'write JUnit XML')
    .option('--tap <file>', 'write TAP')
    .option('--html <file>', 'write one self-contained page');
}

export function withConsoleFlags(command: Command): Command {
  return command
    .option('-v, --verbose', "also show expected failures, whole logs and the drivers' output")
    .option('-a, --show-all', 'show every result')
    .option('-s, --succinct', 'show the ids of failures, and the counts')
    .option('-q, --quiet', 'show nothing but failures');
}

export function withBaselineFlags(command: Command): Command {
  return command
    .optionsGroup('Gating:')
    .option('--baseline <file>', 'the failures that are expected')
    .option('--update-baseline', 'rewrite the baseline from the results')
    .option('--allow-fixes', 'let an expected failure pass');
}

/** For `merge`, which otherwise expects a device for every section of the baseline. */
export function withScopeFlags(command: Command): Command {
  return command
    .option(
      '--backend <name>',
      "expect only this backend's sections; repeatable",
      repeatedChoice(BACKEND_NAMES),
    )
    .option('--platform <text>', 'expect only the platforms whose name holds this text; repeatable', repeated)
    .option(
      '--type <type>',
      'expect only the sections for this type of device; repeatable',
      repeatedChoice(DEVICE_TYPES),
    )
    .option('--arch <name>', 'expect only the sections for this architecture; repeatable', repeated);
}
