/** Wrong usage, bad input or a machine that cannot test: shown without a stack trace, with exit status 2. */
export class UserError extends Error {}

export const EXIT = { clean: 0, unexpected: 1, cannotTest: 2, noDevice: 77 } as const;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A test file that cannot be run as it is written. Its result is UNRESOLVED. */
export class MalformedTest extends Error {}
