/** The machine whose drivers are tested, and how a probe is started there. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellJoin } from 'shlex';
import type { BackendOptions } from '../core/backend.ts';
import { LOCAL_DISKS, type Disks } from '../core/disk-space.ts';
import { ProbeProcess } from '../core/probe-process.ts';
import type { Probe, ProbeListener } from '../core/probe.ts';
import { NODE_ABI, thisHost } from '../core/records.ts';
import { UserError } from '../errors.ts';
import { PACKAGE_ROOT } from '../paths.ts';
import type { Abi, Host } from '../report/model.ts';
import { Connection } from './agent/connection.ts';
import { userTypes } from './catalogue/c-types.ts';
import { explicitDrivers, LOCAL_FILES, type Files } from './icd-registry.ts';
import type { Preamble } from './messages.ts';
import { preloadsFor } from './preloads.ts';

const PROBE = join(PACKAGE_ROOT, 'bin/probe.cjs');
/** A distribution's package has this in place of koffi. */
const PACKAGED_AGENT = join(PACKAGE_ROOT, 'bin/agent');

export interface Target {
  abi: Abi;
  host: Host;
  /** Whether the commands of RUN lines reach its drivers. */
  isThisMachine: boolean;
  files: Files;
  disks: Disks;
  /** `libraries` are the drivers that the loader should load, and `settings` are added to the environment. */
  startProbe(libraries: string[], settings: Record<string, string>, listener: ProbeListener): Probe;
  /** The settings that may help these drivers to load in a probe. */
  preloadsFor?(libraries: string[]): Record<string, string> | undefined;
}

export function koffiTarget(launcher: string[]): Target {
  return {
    abi: NODE_ABI,
    get host() {
      return thisHost();
    },
    isThisMachine: true,
    files: LOCAL_FILES,
    disks: LOCAL_DISKS,
    startProbe(libraries, settings, listener) {
      const program = [process.execPath, PROBE, ...libraries];
      const environment = { ...process.env, ...settings };
      const probe = new ProbeProcess({ program, launcher, environment }, listener);
      probe.send([{ types: userTypes() } satisfies Preamble]);
      return probe;
    },
    preloadsFor,
  };
}

/** Undefined where koffi reaches the drivers. */
export async function startAgent({
  agent,
  icds,
  launcher,
  deadlines,
}: BackendOptions): Promise<Connection | undefined> {
  if (agent?.trim() === '') throw new UserError('--agent needs a command');
  if (agent && launcher.length > 0)
    throw new UserError(
      "--launcher cannot be used with --agent; put it in the agent's command, before the agent",
    );
  if (agent) return new Connection(agent, 'the --agent command', deadlines.startUp);
  if (!existsSync(PACKAGED_AGENT)) return undefined;
  // A driver that was built with a sanitizer needs its library to be loaded first.
  const preloads = preloadsFor((await explicitDrivers(icds)).map(({ library }) => library)) ?? {};
  const settings = Object.entries(preloads).map((setting) => setting.join('='));
  const command = shellJoin(['exec', 'env', ...settings, ...launcher, PACKAGED_AGENT]);
  return new Connection(
    command,
    launcher[0] ? `the launcher ${launcher[0]}` : 'the agent',
    deadlines.startUp,
  );
}
