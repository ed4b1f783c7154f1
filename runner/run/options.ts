import type { DeviceRecord, Selection } from '../report/model.ts';
import type { Progress } from './collector.ts';
import type { MachineOptions } from './machine.ts';

export interface RunOptions extends MachineOptions {
  /** Empty for the bundled suites. */
  paths: string[];
  selection: Selection;
  require: string[];
  jobs: number;
  /** For the shell commands of one file. */
  fileSeconds: number;
  /** Note the ids, and run nothing. */
  showTests?: boolean;
  skippedIds?(record: DeviceRecord, platform?: DeviceRecord): ReadonlySet<string>;
  progress?: Progress;
  /** Settles when the user interrupts. */
  interruption?: Promise<string>;
}
