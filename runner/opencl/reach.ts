/** Chooses how the drivers are reached: through koffi, or through an agent. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { join as shellJoin } from 'shlex';
import type { BackendOptions } from '../core/backend.ts';
import { ProbeProcess } from '../core/probe-process.ts';
import { NODE_ABI, thisHost } from '../core/records.ts';
import { UserError } from '../errors.ts';
import { PACKAGE_ROOT } from '../paths.ts';
import { userTypes } from './catalogue/c-types.ts';
import type { Preamble } from './messages.ts';
import { explicitDrivers, THESE_FILES } from './icd-registry.ts';
import { preloadsFor } from './preloads.ts';
import type { Target } from './target.ts';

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
