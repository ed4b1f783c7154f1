/** Negates and joins C conditions, with no more brackets than they need. */
import { LITERAL } from './c-text.ts';

const OPPOSITES: Record<string, string> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '>=': '<',
  '>': '<=',
  '<=': '>',
};

export function not(condition: string): string {
  if (/^!?\w+$/.test(condition)) return condition.startsWith('!') ? condition.slice(1) : `!${condition}`;
  const bare = condition.replace(new RegExp(LITERAL, 'g'), (literal) => '_'.repeat(literal.length));
  const [only, another] = bare.matchAll(/(?<= )([=!]=|[<>]=?|&&|\|\|)(?= )/g);
  const opposite = only && !another && !bare.startsWith('!') && OPPOSITES[only[0]];
  if (!opposite) return `!(${condition})`;
  return condition.slice(0, only.index) + opposite + condition.slice(only.index + only[0].length);
}

export function all(conditions: string[]): string {
  if (conditions.length <= 1) return conditions[0] ?? '1';
  return conditions.map((one) => (one.includes(' || ') ? `(${one})` : one)).join(' && ');
}

export function any(conditions: string[]): string {
  if (conditions.length <= 1) return conditions[0] ?? '0';
  return conditions.map((one) => (one.includes(' && ') ? `(${one})` : one)).join(' || ');
}
