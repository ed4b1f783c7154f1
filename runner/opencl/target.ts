/** The machine whose drivers are tested, and how a probe is started there. */
import type { Probe, ProbeListener } from '../core/probe.ts';
import type { Abi, Host } from '../report/model.ts';
import type { Files } from './icd-registry.ts';

export interface Target {
  abi: Abi;
  host: Host;
  /** Whether the commands of RUN lines reach its drivers. */
  isThisMachine: boolean;
  /** `read` may be called more than once. */
  withFiles<T>(read: (files: Files) => T): Promise<T>;
  /** `libraries` are the drivers that the loader should load, and `settings` are added to the environment. */
  startProbe(libraries: string[], settings: Record<string, string>, listener: ProbeListener): Probe;
  /** The settings that may help these drivers to load in a probe. */
  preloadsFor?(libraries: string[]): Record<string, string> | undefined;
}
