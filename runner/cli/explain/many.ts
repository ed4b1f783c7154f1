/** A short account of many checks. */
import { counted, groupBy } from '../../report/results.ts';
import type { Declaration } from '../../run/declarations.ts';
import { explainCheck } from './check.ts';

const KINDS_LISTED = 12;

/** Such as `opencl/device/protocol/*`. */
function familyOf({ id }: Declaration): string {
  return id.replace(/\/(CL_|cl_|__)\w+/g, '/*');
}

/** The same for checks that differ only in their object or query. */
function kindOf(declaration: Declaration): string {
  return familyOf(declaration).replace(/^(\w+)\/[^/]+/, '$1/*');
}

/** A line for each kind of check, with its count. */
function kindLines(found: Declaration[]): string[] {
  const kinds = [...groupBy(found, kindOf).values()];
  const lines = kinds
    .sort((a, b) => b.length - a.length)
    .map((kind) => {
      const [first] = kind as [Declaration];
      const isOfOneObject = new Set(kind.map(familyOf)).size === 1;
      const pattern = isOfOneObject ? familyOf(first) : kindOf(first);
      return kind.length === 1 ? `  ${first.id}` : `  ${pattern} (${kind.length})`;
    });
  const more = lines.length - KINDS_LISTED;
  return more > 0 ? [...lines.slice(0, KINDS_LISTED), `  and ${counted(more, 'more kind')}`] : lines;
}

export function explainMany(found: Declaration[]): string {
  const [example] = [...groupBy(found, familyOf).values()].sort((a, b) => b.length - a.length)[0] as [
    Declaration,
  ];
  const list = [`${counted(found.length, 'check')}; give explain the id of any:`, ...kindLines(found)];
  return `${list.join('\n')}\n\nFor example:\n\n${explainCheck(example)}`;
}
