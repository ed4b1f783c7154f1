/** The compiled schemas of every backend and of users' files, by number. */

export type Validators = Record<string, (value: unknown) => boolean>;

const validators: Validators = {};

export function addValidators(more: Validators): void {
  Object.assign(validators, more);
}

export function satisfies(validator: number, value: unknown): boolean {
  return validators[`v${validator}`]?.(value) ?? false;
}
