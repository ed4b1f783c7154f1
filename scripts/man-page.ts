/** Prints infocheck(1), made from the command line's own description. */
import { Help, type Command, type Option } from 'commander';
import { createProgram } from '../runner/cli/program.ts';

function roff(text: string): string {
  return text.replaceAll('\\', '\\e').replaceAll('-', '\\-').replace(/^[.']/gm, '\\&$&');
}

function entry(term: string, meaning: string): string[] {
  return ['.TP', `\\fB${roff(term)}\\fR`, roff(meaning)];
}

/** With its choices and default, as `--help` shows them. */
function optionEntry(option: Option): string[] {
  return entry(option.flags, new Help().optionDescription(option));
}

function optionsOf(program: Command): string[] {
  const options = program.createHelp().visibleOptions(program);
  return [...new Set(options.map(({ helpGroupHeading }) => helpGroupHeading))].flatMap((heading) => [
    ...(heading ? ['.SS', roff(heading.replace(/:$/, ''))] : []),
    ...options.filter(({ helpGroupHeading }) => helpGroupHeading === heading).flatMap(optionEntry),
  ]);
}

/** Options that mean what they do without a command are only named. */
function commandsOf(program: Command): string[] {
  return program.commands.flatMap((command) => {
    const shared = command.options.filter(({ flags, description }) =>
      program.options.some((option) => option.flags === flags && option.description === description),
    );
    const own = command.options.filter((option) => !shared.includes(option));
    return [
      '.SS',
      roff(`${command.name()} ${command.usage()}`),
      roff(`${command.description().replace(/^./, (first) => first.toUpperCase())}.`),
      ...(shared.length > 0 ? [roff(`It takes ${shared.map(({ long }) => long).join(', ')}.`)] : []),
      ...own.flatMap(optionEntry),
    ];
  });
}

/** What `--help` prints after the options and commands. */
function closingHelp(program: Command): string {
  let help = '';
  program.configureOutput({ writeOut: (text) => (help += text) }).outputHelp();
  return help.slice(program.helpInformation().length).trim();
}

const program = createProgram();
const page = [
  `.TH INFOCHECK 1 "" "infocheck ${program.version()}" "User Commands"`,
  '.nh',
  '.ad l',
  '.SH NAME',
  `infocheck \\- ${roff(program.description().replace(/^A |\.$/g, ''))}`,
  '.SH SYNOPSIS',
  `\\fBinfocheck\\fR ${roff(program.usage())}`,
  '.SH DESCRIPTION',
  'With no command, infocheck asks every OpenCL driver of this machine for each property of its platforms,',
  'devices and objects, and checks the answers against the specification.',
  'It prints the bugs that it finds, worst first.',
  '.SH OPTIONS',
  ...program.registeredArguments.flatMap((argument) => entry(argument.name(), argument.description)),
  ...optionsOf(program),
  '.SH COMMANDS',
  ...commandsOf(program),
  '.SH EXAMPLES AND EXIT STATUS',
  '.nf',
  roff(closingHelp(program).replace(/^Examples:\n/, '')),
  '.fi',
  '.SH SEE ALSO',
  '\\fBclinfo\\fR(1), and the manual in /usr/share/doc/infocheck.',
];
console.log(page.join('\n'));
