import type { Expectation } from '../report/citation.ts';
import { withoutAnnotations, type Schema } from './schema.ts';

function onlyKeyword(schema: Schema): [string, Schema[string]] | [] {
  const keywords = Object.entries(withoutAnnotations(schema)).filter(([keyword]) => keyword !== 'type');
  return keywords.length === 1 ? keywords[0]! : [];
}

/** A simple limit as data, with which a reproducer can tell that the fault is gone. */
export function expectationOf(limit: Schema): Expectation | undefined {
  const [keyword, operand] = onlyKeyword(limit);
  if (keyword === 'minimum') return { atLeast: operand };
  if (keyword === 'maximum') return { atMost: operand };
  if (keyword === 'multipleOf') return { multipleOf: operand };
  if (keyword === 'const' || keyword === 'enum') return { oneOf: keyword === 'enum' ? operand : [operand] };
  if (keyword === 'allOf') {
    const parts: (Expectation | undefined)[] = operand.map(expectationOf);
    const isMembers = parts.every((part) => part !== undefined && 'includes' in part);
    return isMembers ? { includes: parts.flatMap(({ includes }) => includes) } : undefined;
  }
  const inner = keyword === 'contains' || keyword === 'not' ? expectationOf(operand) : undefined;
  if (!inner) return undefined;
  if (keyword === 'contains')
    return 'oneOf' in inner && inner.oneOf.length === 1 ? { includes: inner.oneOf } : undefined;
  if ('oneOf' in inner) return { noneOf: inner.oneOf };
  return 'includes' in inner && inner.includes.length === 1 ? { excludes: inner.includes } : undefined;
}
