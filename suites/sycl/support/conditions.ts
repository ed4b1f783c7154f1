/** Joins the catalogue's feature expressions, and puts them in words. */

const needsParentheses = (condition: string): boolean =>
  condition.includes('||') && !/^\([^()]*\)$/.test(condition);

export function allOf(...conditions: (string | undefined)[]): string | undefined {
  const given = conditions.filter(Boolean) as string[];
  if (given.length < 2) return given[0];
  return given.map((one) => (needsParentheses(one) ? `(${one})` : one)).join(' && ');
}

export function not(condition: string): string {
  return /^![\w-]+$/.test(condition) ? condition.slice(1) : `!(${condition})`;
}

/** Features in words, where they are simple enough. */
export function describeCondition(when: string): string {
  if (when.includes(' && ')) return when.split(' && ').map(describeCondition).join(', ');
  const [, negation, aspect] = /^(!?)aspect-(\w+)$/.exec(when) ?? [];
  if (aspect) return `${negation ? 'without' : 'with'} aspect::${aspect}`;
  return (
    { '!custom': 'unless the device is custom', '!opencl': 'on any backend but OpenCL' }[when] ??
    `with ${when}`
  );
}

export function describeLack(extension: string): string {
  const [, macro, least] = /^(\w+)-(\d+)\+$/.exec(extension) ?? [];
  return macro ? `${macro} is not ${least} or more` : `${extension} is not defined`;
}
