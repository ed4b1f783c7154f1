/** The machine whose drivers are tested, and how a probe is started there. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellJoin } from 'shlex';
import type { BackendOptions } from '../core/backend.ts';
import { ProbeProcess } from '../core/probe-process.ts';
import type { Probe, ProbeListener } from '../core/probe.ts';
import { NODE_ABI, thisHost } from '../core/records.ts';
import { UserError } from '../errors.ts';
import { PACKAGE_ROOT } from '../paths.ts';
import type { Abi, Host } from '../report/model.ts';
import { userTypes } from './catalogue/c-types.ts';
import type { Preamble } from './messages.ts';
import { explicitDrivers, THESE_FILES, type Files } from './icd-registry.ts';
import { preloadsFor } from './preloads.ts';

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

const PROBE = join(PACKAGE_ROOT, 'bin/probe.cjs');
/** A distribution's package has this in place of koffi. */
const PACKAGED_AGENT = join(PACKAGE_ROOT, 'bin/agent');

function koffiTarget(launcher: string[]): Target {
  return {
    abi: NODE_ABI,
    get host() {
      return thisHost();
    },
    isThisMachine: true,
    withFiles: async (read) => read(THESE_FILES),
    startProbe(libraries, settings, listener) {
      const program = [process.execPath, PROBE, ...libraries];
      const probe = new ProbeProcess(
        { program, launcher, environment: { ...process.env, ...settings } },
        listener,
      );
      probe.send([{ types: userTypes() } satisfies Preamble]);
      return probe;
    },
    preloadsFor,
  };
}

function packagedAgent({ icds, launcher }: BackendOptions): string {
  // A driver that was built with a sanitizer needs its library to be loaded first.
  const preloads = preloadsFor(explicitDrivers(icds).map(({ library }) => library)) ?? {};
  const settings = Object.entries(preloads).map((setting) => setting.join('='));
  return shellJoin(['exec', 'env', ...settings, ...launcher, PACKAGED_AGENT]);
}

/** `close` can be called before the target has answered. It gives the last word of a launcher of the agent. */
export function reachTarget(options: BackendOptions): {
  target: Promise<Target>;
  close(): Promise<{ output?: string; problem?: string }>;
} {
  const { agent, launcher, deadlines } = options;
  if (agent === undefined && !existsSync(PACKAGED_AGENT))
    return { target: Promise.resolve(koffiTarget(launcher)), close: async () => ({}) };
  if (agent?.trim() === '') throw new UserError('--agent needs a command');
  if (agent && launcher.length > 0)
    throw new UserError(
      "--launcher cannot be used with --agent; put it in the agent's command, before the agent",
    );
  const name = agent ? 'the --agent command' : launcher[0] ? `the launcher ${launcher[0]}` : 'the agent';
  const command = agent ?? packagedAgent(options);
  const opened = import('./agent/connection.ts').then(
    ({ Connection }) => new Connection(command, name, deadlines.startUp),
  );
  return {
    target: Promise.all([opened, import('./agent/target.ts')]).then(([connection, { agentTarget }]) =>
      agentTarget(connection, !agent),
    ),
    async close() {
      const connection = await opened;
      const status = await connection.close();
      if (agent) return {};
      return {
        output: String(connection.complaints),
        problem: status ? `${name} ended with exit status ${status}` : undefined,
      };
    },
  };
}
