/** lit's boolean expressions over feature names (`!`, `&&`, `||`, parentheses, `{{patterns}}`), with comparisons. */
import { MalformedTest } from './malformed.ts';
import { compare, COMPARISON, parseComparison, type Comparison } from './needs/comparison.ts';
import type { Reading } from './needs/reading.ts';

/** Undefined is "cannot tell", and spreads as in three-valued logic. */
export type Truth = boolean | undefined;

export interface Vocabulary {
  has(name: string): Truth;
  /** The names that a pattern is tried on. */
  vocabulary(): string[];
  /** Undefined if there is no query of this name. */
  reading?(query: string): Reading | undefined;
}

type Leaf = { name: string } | { pattern: RegExp } | { comparison: Comparison };
type Node = Leaf | { not: Node } | { all: Node[] } | { any: Node[] };

const TOKEN = new RegExp(String.raw`&&|\|\||${COMPARISON}|(?:[-+=.\w]|\{\{.+?\}\})+|\S`, 'gi');
const LONGEST_EXPRESSION = 4000;
const NAME = /^[-+=.\w]|^\{\{./;

function patternOf(token: string): RegExp {
  const parts = token
    .split(/\{\{(.+?)\}\}/)
    .map((part, index) => (index % 2 ? `(?:${part})` : part.replace(/[+.]/g, '\\$&')));
  try {
    return new RegExp(`^${parts.join('')}$`);
  } catch {
    throw new MalformedTest(`${token} is not a valid pattern`);
  }
}

function parse(expression: string): Node {
  if (expression.length > LONGEST_EXPRESSION)
    throw new MalformedTest(`an expression is longer than the limit of ${LONGEST_EXPRESSION} characters`);
  const tokens: string[] = expression.match(TOKEN) ?? [];
  const accept = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());
  const refuse = (wanted: string): never => {
    throw new MalformedTest(`expected ${wanted} but found ${tokens[0] ?? 'the end'} in "${expression}"`);
  };
  const series = (operator: '&&' | '||', operand: () => Node): Node => {
    const first = operand();
    const operands = [first];
    while (accept(operator)) operands.push(operand());
    return operands.length === 1 ? first : operator === '&&' ? { all: operands } : { any: operands };
  };
  const either = (): Node => series('||', () => series('&&', term));
  const term = (): Node => {
    if (accept('!')) return { not: term() };
    if (accept('(')) {
      const inner = either();
      return accept(')') ? inner : refuse(')');
    }
    const name = NAME.test(tokens[0] ?? '') ? (tokens.shift() as string) : refuse('a feature');
    const comparison = /[\s<>=]/.test(name) && parseComparison(name);
    if (comparison) return { comparison };
    return name.includes('{{') ? { pattern: patternOf(name) } : { name };
  };
  const whole = either();
  return tokens.length === 0 ? whole : refuse(tokens[0]?.startsWith('=') ? '==' : '&& or ||');
}

const parsed = new Map<string, Node>();

function nodeOf(expression: string): Node {
  let node = parsed.get(expression);
  if (!node) parsed.set(expression, (node = parse(expression)));
  return node;
}

function truthOf(node: Node, features: Vocabulary): Truth {
  if ('name' in node) return node.name === 'true' || (node.name !== 'false' && features.has(node.name));
  if ('comparison' in node) return compare(node.comparison, features.reading?.(node.comparison.query));
  if ('pattern' in node) {
    const names = features.vocabulary().filter((name) => node.pattern.test(name));
    return truthOf({ any: names.map((name) => ({ name })) }, features);
  }
  if ('not' in node) {
    const truth = truthOf(node.not, features);
    return truth === undefined ? undefined : !truth;
  }
  const decisive = 'any' in node;
  let sofar: Truth = !decisive;
  for (const operand of 'any' in node ? node.any : node.all) {
    const truth = truthOf(operand, features);
    if (truth === decisive) return decisive;
    if (truth === undefined) sofar = undefined;
  }
  return sofar;
}

export function evaluate(expression: string, features: Vocabulary): Truth {
  return truthOf(nodeOf(expression), features);
}

function leavesOf(node: Node): Leaf[] {
  if ('not' in node) return leavesOf(node.not);
  return 'any' in node ? node.any.flatMap(leavesOf) : 'all' in node ? node.all.flatMap(leavesOf) : [node];
}

/** The feature names that an expression spells out. */
export function featuresIn(expression: string): string[] {
  return leavesOf(nodeOf(expression)).flatMap((leaf) =>
    'name' in leaf && leaf.name !== 'true' && leaf.name !== 'false' ? [leaf.name] : [],
  );
}

export function comparisonsIn(expression: string): Comparison[] {
  return leavesOf(nodeOf(expression)).flatMap((leaf) => ('comparison' in leaf ? [leaf.comparison] : []));
}

/** The parts of `a && (b || c)` that must each hold, as they were written. */
export function conjunctsOf(expression: string): string[] {
  const parts: string[] = [];
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of expression.matchAll(TOKEN)) {
    depth += Number(token === '(') - Number(token === ')');
    if (depth === 0 && token === '||') return [expression.trim()];
    if (depth > 0 || token !== '&&') continue;
    parts.push(expression.slice(start, index).trim());
    start = index + token.length;
  }
  return [...parts, expression.slice(start).trim()];
}
