/** What the checks of every kind of object say about calls. */
import type { Call, Input } from 'infocheck';

/** The last three arguments of a command that waits for no event and gives none. */
export const NO_EVENTS = [0, null, null];

/** The argument that has these flags set. */
export const bitField = (flags: string[]): Input => flags.join('|') || 0;

/** A rule's `tries` names its functions by the start of their names. This start matches them all. */
export const ANY_FUNCTION = 'cl';

/** For choosing what to build on. A failure or a crash is the finding of the call's own check. */
export const succeeds = async (call: Call): Promise<boolean> =>
  (await call.result().catch(() => undefined))?.succeeded === true;
