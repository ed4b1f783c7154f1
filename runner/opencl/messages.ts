/** What the runner and a probe say to each other: one JSON value a line. */
import type { TypeEntry } from './catalogue/model.ts';
import type { Step } from './recipe.ts';

/** The probe's first line. Its arguments are the driver libraries that the loader should have loaded. */
export interface PlatformList {
  /** The system's OpenCL library could not be opened. */
  loaderError?: string;
  /** By library. */
  loadErrors: Record<string, string>;
  /** Those of the loader, in its order, then those that it dropped. */
  platforms: { library?: string; dropped: boolean; isIcd: boolean; deviceCount: number }[];
}

/** Indices of a platform in the probe's first line and, for a device, of the device in it. */
export type Scope = [platform: number, device?: number];

/** The runner sends a list of these. The probe answers each with an Outcome, in order. */
export type Request = [scope: Scope, key: string, step: Step];

/** What a local probe is sent first, and does not answer: the types of the user's own schemas. */
export interface Preamble {
  types: Record<string, TypeEntry>;
}
