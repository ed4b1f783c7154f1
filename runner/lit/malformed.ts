/** A test file that cannot be run as it is written. Its result is UNRESOLVED. */
export class MalformedTest extends Error {}
