/** lit's boolean expressions over feature names (`!`, `&&`, `||`, parentheses, `{{patterns}}`), with comparisons. */
import { MalformedTest } from '../errors.ts';
import {
  compare,
  COMPARISON,
  parseComparison,
  type Comparison,
  type QueryValue,
} from './needs/comparison.ts';

/** Undefined is "cannot tell", and spreads as in three-valued logic. */
export type Truth = boolean | undefined;

export interface Vocabulary {
  has(name: string): Truth;
  /** The names that a pattern is tried on. */
  vocabulary(): string[];
  /** Undefined if there is no query of this name. */
  queryValue?(query: string): QueryValue | undefined;
}

type Leaf = { name: string } | { pattern: RegExp } | { comparison: Comparison };
type Branch = { not: Expression } | { all: Expression[] } | { any: Expression[] };

/** A parse tree. `text` is the part as it was written, without the parentheses around it. */
export type Expression = (Leaf | Branch) & { text: string };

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

function parse(source: string): Expression {
  if (source.length > LONGEST_EXPRESSION)
    throw new MalformedTest(`an expression is longer than the limit of ${LONGEST_EXPRESSION} characters`);
  const matches = [...source.matchAll(TOKEN)];
  const tokens = matches.map(([token]) => token);
  const position = (): number => matches[matches.length - tokens.length]?.index ?? source.length;
  const textFrom = (start: number): string => source.slice(start, position()).trim();
  const accept = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());
  const refuse = (wanted: string): never => {
    throw new MalformedTest(`expected ${wanted} but found ${tokens[0] ?? 'the end'} in "${source}"`);
  };
  const series = (operator: '&&' | '||', operand: () => Expression): Expression => {
    const start = position();
    const first = operand();
    const operands = [first];
    while (accept(operator)) operands.push(operand());
    if (operands.length === 1) return first;
    return { text: textFrom(start), ...(operator === '&&' ? { all: operands } : { any: operands }) };
  };
  const either = (): Expression => series('||', () => series('&&', term));
  const term = (): Expression => {
    const start = position();
    if (accept('!')) return { not: term(), text: textFrom(start) };
    if (accept('(')) {
      const inner = either();
      return accept(')') ? inner : refuse(')');
    }
    const text = NAME.test(tokens[0] ?? '') ? (tokens.shift() as string) : refuse('a feature');
    const comparison = /[\s<>=]/.test(text) && parseComparison(text);
    if (comparison) return { comparison, text };
    return text.includes('{{') ? { pattern: patternOf(text), text } : { name: text, text };
  };
  const whole = either();
  return tokens.length === 0 ? whole : refuse(tokens[0]?.startsWith('=') ? '==' : '&& or ||');
}

const parsed = new Map<string, Expression>();

export function treeOf(expression: string): Expression {
  let node = parsed.get(expression);
  if (!node) parsed.set(expression, (node = parse(expression)));
  return node;
}

function truthOf(node: Leaf | Branch, features: Vocabulary): Truth {
  if ('name' in node) return node.name === 'true' || (node.name !== 'false' && features.has(node.name));
  if ('comparison' in node) return compare(node.comparison, features.queryValue?.(node.comparison.query));
  if ('pattern' in node) {
    const names = features.vocabulary().filter((name) => node.pattern.test(name));
    return truthOf({ any: names.map((name) => ({ name, text: name })) }, features);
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
  return truthOf(treeOf(expression), features);
}

function leavesOf(node: Expression): Leaf[] {
  if ('not' in node) return leavesOf(node.not);
  return 'any' in node ? node.any.flatMap(leavesOf) : 'all' in node ? node.all.flatMap(leavesOf) : [node];
}

/** The feature names that an expression spells out. */
export function featuresIn(expression: string): string[] {
  return leavesOf(treeOf(expression)).flatMap((leaf) =>
    'name' in leaf && leaf.name !== 'true' && leaf.name !== 'false' ? [leaf.name] : [],
  );
}

export function comparisonsIn(expression: string): Comparison[] {
  return leavesOf(treeOf(expression)).flatMap((leaf) => ('comparison' in leaf ? [leaf.comparison] : []));
}

/** The operands of a chain of one operator, however it is parenthesised, each once. */
export function operandsOf(nodes: Expression[], operator: 'all' | 'any'): Expression[] {
  const operands = nodes.flatMap((node: Expression & Partial<Record<typeof operator, Expression[]>>) =>
    node[operator] ? operandsOf(node[operator], operator) : node,
  );
  return operands.filter((one, at) => operands.findIndex(({ text }) => text === one.text) === at);
}

/** The parts of `a && (b || c)` that must each hold, written so that `&&` can join them. */
export function conjunctsOf(...expressions: string[]): string[] {
  const parts = operandsOf(expressions.map(treeOf), 'all');
  return parts.map((part) => ('any' in part && parts.length > 1 ? `(${part.text})` : part.text));
}
