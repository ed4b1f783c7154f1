/** Reads the directive lines of a test file. */
import { MalformedTest } from '../errors.ts';

export interface Command {
  keyword: 'RUN' | 'DEFINE' | 'REDEFINE';
  line: number;
  text: string;
}

export interface Directives {
  /** In the file's order, since a definition affects only the lines after it. */
  commands: Command[];
  requires: string[];
  unsupported: string[];
  xfail: string[];
  /** How often the commands are run again after a failure. */
  retries: number;
}

const DIRECTIVE =
  /(RUN|XFAIL|REQUIRES|UNSUPPORTED|REDEFINE|DEFINE|ALLOW_RETRIES|REQUIRES-INTEL-DRIVER):(.*)|END\.[^\S\r\n]*$/gm;
const MOST_RETRIES = 100;
const CONDITIONS = { REQUIRES: 'requires', UNSUPPORTED: 'unsupported', XFAIL: 'xfail' } as const;

interface Line {
  keyword: string;
  line: number;
  text: string;
}

function withLineNumbers(text: string, line: number): string {
  return text.replace(/%\(line(?: *([+-]) *(\d+))?\)/g, (_, sign = '+', distance = '0') =>
    String(line + Number(sign + distance)),
  );
}

/** The directives, with those that end in a backslash joined to the next of their kind. */
function directiveLines(source: string): Line[] {
  const lines: Line[] = [];
  const unfinished = new Map<string, Line>();
  let [line, counted] = [1, 0];
  for (const { 1: keyword, 2: rest = '', index } of source.matchAll(DIRECTIVE)) {
    if (!keyword) break;
    line += source.slice(counted, index).match(/\r\n|\r|\n/g)?.length ?? 0;
    counted = index;
    const text = withLineNumbers(rest.trim(), line);
    const directive = unfinished.get(keyword) ?? { keyword, line, text: '' };
    if (!unfinished.delete(keyword)) lines.push(directive);
    directive.text = `${directive.text} ${text.replace(/\\$/, '')}`.trim();
    if (text.endsWith('\\')) unfinished.set(keyword, directive);
  }
  const [open] = unfinished.values();
  if (open)
    throw new MalformedTest(`line ${open.line}: ${open.keyword}: ends in a backslash and is never continued`);
  return lines;
}

/** DPC++'s own directive, such as `lin: 26370, win: 101.4502`, as features of a SYCL device. */
function intelDriverFeatures(text: string, line: number): string[] {
  const versions = [...text.matchAll(/\b(lin|win|cpu): *(\d[\d.]*)/g)];
  if (versions.length === 0)
    throw new MalformedTest(`line ${line}: REQUIRES-INTEL-DRIVER: wants lin:, win: or cpu: and a version`);
  return versions.flatMap(([, kind, version]) =>
    kind === 'win' ? [] : `intel-${kind === 'lin' ? 'gpu' : 'cpu'}-driver-${version}+`,
  );
}

export function parseDirectives(source: string): Directives {
  const directives: Directives = { commands: [], requires: [], unsupported: [], xfail: [], retries: 0 };
  for (const { keyword, line, text } of directiveLines(source)) {
    if (keyword in CONDITIONS) {
      const expressions = text.split(',').map((expression) => expression.trim());
      directives[CONDITIONS[keyword as keyof typeof CONDITIONS]].push(
        ...expressions
          .filter(Boolean)
          .map((expression) => (expression === '*' && keyword === 'XFAIL' ? 'true' : expression)),
      );
    } else if (keyword === 'ALLOW_RETRIES') {
      if (!/^\d+$/.test(text) || Number(text) > MOST_RETRIES)
        throw new MalformedTest(`line ${line}: ALLOW_RETRIES: wants a number from 0 to ${MOST_RETRIES}`);
      directives.retries = Number(text);
    } else if (keyword === 'REQUIRES-INTEL-DRIVER') {
      directives.requires.push(...intelDriverFeatures(text, line));
    } else {
      directives.commands.push({ keyword: keyword as Command['keyword'], line, text });
    }
  }
  if (!directives.commands.some(({ keyword }) => keyword === 'RUN'))
    throw new MalformedTest('the file has no RUN: line');
  return directives;
}
