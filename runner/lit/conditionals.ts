/** `%if EXPRESSION %{ ... %} %else %{ ... %}` in a command. */
import { MalformedTest } from '../errors.ts';

/** The offset of the `%}` that closes the block whose text starts at `start`. */
function blockEnd(text: string, start: number): number {
  // A substitution such as %{run} opens with the same characters, and closes with a plain brace.
  const marks = /%\{[\w:/-]+\}|%\{|%\}/g;
  marks.lastIndex = start;
  for (let depth = 1, mark; (mark = marks.exec(text));) {
    depth += { '%{': 1, '%}': -1 }[mark[0]] ?? 0;
    if (depth === 0) return mark.index;
  }
  throw new MalformedTest(`a %if or %else lacks its closing %}: ${text}`);
}

export function conditionsIn(text: string): string[] {
  return [...text.matchAll(/%if (.*?)%\{/g)].map(([, condition = '']) => condition);
}

export function chooseBranches(text: string, holds: (expression: string) => boolean): string {
  const start = text.indexOf('%if ');
  if (start < 0) return text;
  const open = text.indexOf('%{', start);
  if (open < 0) throw new MalformedTest(`a %if lacks its %{: ${text}`);
  let end = blockEnd(text, open + 2);
  const branches = [text.slice(open + 2, end), ''];
  const [otherwise] = /^\s*%else\s*%\{/.exec(text.slice(end + 2)) ?? [];
  if (otherwise) {
    const elseStart = end + 2 + otherwise.length;
    end = blockEnd(text, elseStart);
    branches[1] = text.slice(elseStart, end);
  }
  const chosen = branches[holds(text.slice(start + 4, open)) ? 0 : 1];
  return text.slice(0, start) + chooseBranches(chosen + text.slice(end + 2), holds);
}
