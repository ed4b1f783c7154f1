import { availableParallelism } from 'node:os';
import { relative, resolve } from 'node:path';
import { withoutHome } from '../report/private-text.ts';
import { UserError, messageOf } from '../errors.ts';
import type { Report, Selection } from '../report/model.ts';
import type { RunOptions } from '../run/options.ts';
import { split } from 'shlex';
import type { Deadlines } from '../core/backend.ts';
import type { MachineOptions } from '../run/machine.ts';
import type { DeviceFlags } from './options.ts';

export interface RunFlags extends DeviceFlags {
  filter?: string;
  filterOut?: string;
  numShards?: number;
  runShard?: number;
  jobs?: number;
  showTests?: boolean;
  require?: string[];
}

const DEFAULT_FILE_SECONDS = 600;

export function shardOf({ numShards: count, runShard: index }: RunFlags): Selection['shard'] {
  return count === undefined || index === undefined ? undefined : { index, count };
}

/** From outside the home folder, a relative path into it would spell its name. */
function sharedName(path: string): string {
  const [here, there] = [resolve(), resolve(path)].map(withoutHome) as [string, string];
  return there.startsWith('~') && !here.startsWith('~') ? there : relative('.', path) || '.';
}

export function runOptions(paths: string[], flags: RunFlags, recording?: Report): RunOptions {
  const machine = machineOptions(flags, recording);
  // A recording of a part is judged for that part, since it has no evidence for the rest.
  const recorded = recording?.selection;
  return {
    ...machine,
    paths,
    selection: {
      filter: flags.filter ?? recorded?.filter,
      filterOut: flags.filterOut ?? recorded?.filterOut,
      shard: shardOf(flags) ?? recorded?.shard,
      params: machine.params,
      replayed: recording && true,
      paths: paths.length > 0 ? paths.map(sharedName) : undefined,
    },
    require: flags.require ?? [],
    jobs: flags.jobs ?? availableParallelism(),
    fileSeconds: flags.timeout ?? DEFAULT_FILE_SECONDS,
    showTests: flags.showTests,
  };
}

const DEFAULT_DEADLINES: Deadlines = { startUp: 30, query: 10, work: 60 };

function launcherWords(command = ''): string[] {
  try {
    return split(command);
  } catch (error) {
    throw new UserError(`--launcher: ${messageOf(error)}`);
  }
}

export async function readRecording({ from }: DeviceFlags): Promise<Report | undefined> {
  return from === undefined ? undefined : (await import('./recording.ts')).loadReplayable(from);
}

export function machineOptions(flags: DeviceFlags, recording?: Report): MachineOptions {
  const { backend = [], platform = [], device = [], type = [], icd = [], timeout, syclCxx, syclRoot } = flags;
  return {
    backends: backend,
    filters: { platform, device, type },
    recording,
    icds: icd,
    launcher: launcherWords(flags.launcher),
    deadlines: timeout ? { startUp: timeout, query: timeout, work: timeout } : DEFAULT_DEADLINES,
    params: { ...recording?.selection.params, ...flags.param },
    schemaFiles: flags.schema ?? [],
    agent: flags.agent,
    syclFlags: flags.syclFlags,
    syclCxx,
    syclRoot,
  };
}
