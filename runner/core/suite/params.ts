import { distance } from 'fastest-levenshtein';

let params: Record<string, string> = {};

export function setParams(values: Record<string, string>): void {
  params = values;
}

/** The value of `--param NAME=VALUE`, or its default in a `lit.cfg.json`. */
export function param(name: string): string | undefined {
  if (Object.hasOwn(params, name)) return params[name];
  // A parameter may be optional, so only a near miss is taken for a misspelling.
  const meant = Object.keys(params).find((known) => distance(name, known) <= name.length / 4);
  if (meant)
    throw new TypeError(`no parameter is named ${name}; did you mean ${meant}? If not, give it a default`);
  return undefined;
}
