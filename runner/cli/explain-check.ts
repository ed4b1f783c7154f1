/** A check in words. */
import { findSignature } from '../opencl/functions.ts';
import { conditionInWords } from '../report/wording/conditions.ts';
import { kindOfCheck } from '../report/wording/kinds.ts';
import type { Declaration } from '../run/declarations.ts';
import { colours, printable } from '../terminal.ts';

const LABEL_WIDTH = 17;
const LINE = /\S.{0,82}(?= |$)|\S+/gm;

/** A heading, and under it each text beside its label, wrapped to 100 columns. */
export function labelled(heading: string, rows: Record<string, string | undefined>): string {
  const lines = Object.entries(rows).flatMap(([label, text = '']) =>
    (text.match(LINE) ?? []).map(
      (line, index) => (index ? '' : `  ${label}:`).padEnd(LABEL_WIDTH) + printable(line),
    ),
  );
  return [colours.bold(printable(heading)), ...lines, ''].join('\n');
}

/** `opencl-1.2+` among the conditions that must all hold. */
function firstVersion(when = ''): string | undefined {
  const required = when.replace(/\([^()]*\|\|[^()]*\)/g, '');
  const versions = required.includes('||') ? [] : [...required.matchAll(/(?<![!\w-])opencl-(\d\.\d)\+?/g)];
  return versions
    .map(([, version]) => version)
    .sort()
    .at(-1);
}

function having(condition: string): string {
  return `with ${conditionInWords(condition)}`.replace(/^with the lack of /, 'without ');
}

function level({ id, when = '', advisory, mustSince }: Declaration): string {
  if (advisory === true || advisory === 'true') return 'WARN: the rule is advice, or is disputed.';
  const exception = advisory ? ` It is only WARN ${having(advisory)}.` : '';
  if (mustSince)
    return `FAIL from ${conditionInWords(mustSince)}, where it became a must; WARN before that.${exception}`;
  if (!id.startsWith('opencl/')) return `FAIL: it is a must.${exception}`;
  const version = firstVersion(when);
  if (version) return `FAIL: it is a must from OpenCL ${version}.${exception}`;
  const scope = /opencl-\d|cl_/.test(when) ? 'wherever it applies' : 'in every version of OpenCL';
  return `FAIL: it is a must ${scope}.${exception}`;
}

export function explainCheck(declaration: Declaration): string {
  const { id, rule, when = 'true', tries, impact, covers = [], link, file } = declaration;
  const kind = kindOfCheck(id);
  const condition = conditionInWords(when);
  const isNamed = tries && findSignature(tries[0]) && !/\/(value|protocol)\//.test(id);
  return labelled(id, {
    Rule: rule,
    Check: isNamed ? `It tries ${tries[0]} on ${tries[1]}.` : kind?.method,
    Applies: condition ? `Only ${having(when)}.` : 'Always.',
    'If broken': level(declaration),
    Impact: impact ?? kind?.impact,
    Requirements: [...new Set(covers)].join(', '),
    Specification: link,
    File: `suites/${file}`,
  });
}
