let params: Record<string, string> = {};

export function setParams(values: Record<string, string>): void {
  params = values;
}

/** The value of `--param NAME=VALUE`, or its default in a `lit.cfg.json`. */
export function param(name: string): string | undefined {
  return Object.hasOwn(params, name) ? params[name] : undefined;
}
