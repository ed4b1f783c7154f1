/** What the runner and a probe say to each other: one JSON value a line. */
import type { Step } from './recipe.ts';

export const CHANNEL_FD = 3;
/** A file in which the probe notes each call of a query before making it. It outlives a crash. */
export const JOURNAL_FD = 4;
/** Apart from the channel: a write to a dead probe closes its socket, with any outcomes still unread. */
export const ORDERS_FD = 5;
export const JOURNAL_BYTES = 64;

/** The probe's first line. Its arguments are the driver libraries that the loader should have loaded. */
export interface Greeting {
  /** The system's OpenCL library could not be opened. */
  loaderError?: string;
  /** By library. */
  loadErrors: Record<string, string>;
  /** Those of the loader, in its order, then those that it dropped. */
  platforms: { library?: string; dropped: boolean; deviceCount: number }[];
}

/** Indices of a platform in the greeting and, for a device, of the device in it. */
export type Scope = [platform: number, device?: number];

/** The runner sends a list of these. The probe answers each with an Outcome, in order. */
export type Order = [scope: Scope, key: string, step: Step];
