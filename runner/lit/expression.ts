/** lit's boolean expressions over feature names: `!`, `&&`, `||`, parentheses and `{{patterns}}`. */
import { MalformedTest } from './malformed.ts';

/** Undefined is "cannot tell", and spreads as in three-valued logic. */
export type Truth = boolean | undefined;

export interface Vocabulary {
  has(name: string): Truth;
  /** The names that a pattern is tried on. */
  vocabulary(): string[];
}

type Node = { name: string } | { pattern: RegExp } | { not: Node } | { all: Node[] } | { any: Node[] };

const TOKEN = /&&|\|\||(?:[-+=.\w]|\{\{.+?\}\})+|\S/g;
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
  const tokens: string[] = expression.match(TOKEN) ?? [];
  const accept = (token: string): boolean => tokens[0] === token && Boolean(tokens.shift());
  const refuse = (wanted: string): never => {
    throw new MalformedTest(`expected ${wanted} but found ${tokens[0] ?? 'the end'} in "${expression}"`);
  };
  const series = (operator: string, operand: () => Node): Node[] => {
    const operands = [operand()];
    while (accept(operator)) operands.push(operand());
    return operands;
  };
  const either = (): Node => ({ any: series('||', () => ({ all: series('&&', term) })) });
  const term = (): Node => {
    if (accept('!')) return { not: term() };
    if (accept('(')) {
      const inner = either();
      return accept(')') ? inner : refuse(')');
    }
    const name = NAME.test(tokens[0] ?? '') ? (tokens.shift() as string) : refuse('a feature');
    return name.includes('{{') ? { pattern: patternOf(name) } : { name };
  };
  const whole = either();
  return tokens.length === 0 ? whole : refuse('&& or ||');
}

const parsed = new Map<string, Node>();

function nodeOf(expression: string): Node {
  if (!parsed.has(expression)) parsed.set(expression, parse(expression));
  return parsed.get(expression) as Node;
}

function truthOf(node: Node, features: Vocabulary): Truth {
  if ('name' in node) return node.name === 'true' || (node.name !== 'false' && features.has(node.name));
  if ('pattern' in node)
    return features.vocabulary().some((name) => node.pattern.test(name) && features.has(name));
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

function namesOf(node: Node): string[] {
  if ('name' in node) return ['true', 'false'].includes(node.name) ? [] : [node.name];
  if ('pattern' in node) return [];
  return 'not' in node ? namesOf(node.not) : ('any' in node ? node.any : node.all).flatMap(namesOf);
}

/** The feature names that an expression spells out. */
export function featuresIn(expression: string): string[] {
  return namesOf(nodeOf(expression));
}
