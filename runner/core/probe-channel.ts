/**
 * The descriptors of a probe that is a child process. It writes an empty line on the channel as soon as it runs,
 * then one JSON value a line: its first message, or `{ cannotStart: reason }`, and an outcome for each request.
 */
export const CHANNEL_FD = 3;
/** A file in which it may note, as JSON, the fields that its death would have. It outlives a crash. */
export const JOURNAL_FD = 4;
export const JOURNAL_BYTES = 128;
/** A JSON list a line. Apart from the channel: a write to a dead probe closes its socket, with outcomes unread. */
export const REQUESTS_FD = 5;
