/** The machine that an agent runs on. */
import type { Disks, WriteOutcome } from '../../core/disk-space.ts';
import { UserError } from '../../errors.ts';
import { addPrivateFolder, addPrivateName } from '../../private-names.ts';
import { ENVIRONMENT_NAMES, type Files } from '../icd-registry.ts';
import type { Target } from '../target.ts';
import { AgentProbe } from './agent-probe.ts';
import type { Connection } from './connection.ts';
import { printableName } from './frames.ts';

const PRIVATE_FOLDERS = ['HOME', 'USERPROFILE'];
const PRIVATE_NAMES = ['USER', 'LOGNAME', 'USERNAME', 'HOSTNAME', 'COMPUTERNAME'];
const MOST_NAMES = 1000;

/** The first letter of what the agent says of a path. A folder's names or a file's text follow it. */
const [FOLDER, FILE] = ['d', 'f'] as const;

function filesThrough(connection: Connection, os: string, environment: NodeJS.ProcessEnv): Files {
  const at = async (path: string): Promise<string> => String(await connection.ask('l', path));
  return {
    environment,
    hasRegistry: os === 'win32',
    resolve: (path) => (/[/\\]/.test(path) ? path : `./${path}`),
    exists: async (path) => (await at(path)) !== '',
    async list(path) {
      const found = await at(path);
      if (!found.startsWith(FOLDER)) return undefined;
      const names = found.slice(1).split('\0');
      if (names.length > MOST_NAMES)
        throw new UserError(`${path} holds more than ${MOST_NAMES} files where the agent runs`);
      return names;
    },
    async read(path) {
      const found = await at(path);
      if (!found.startsWith(FILE)) throw new Error(`${path} cannot be read`);
      return found.slice(1);
    },
  };
}

const WRITE_OUTCOMES: Record<string, WriteOutcome> = { w: 'written', f: 'full', n: 'no folder' };

function disksThrough(connection: Connection): Disks {
  return {
    async variables(pattern) {
      const names = String(await connection.ask('n'))
        .split('=')
        .filter((name) => pattern.test(name));
      const values = await Promise.all(names.map((name) => connection.ask('v', name)));
      return Object.fromEntries(names.map((name, at) => [name, String(values[at])]));
    },
    tryWriting: async (path) => WRITE_OUTCOMES[String(await connection.ask('w', path))] ?? 'refused',
  };
}

export async function agentTarget(connection: Connection, isThisMachine: boolean): Promise<Target> {
  const handshake = await connection.handshake();
  const names = [...ENVIRONMENT_NAMES, ...PRIVATE_FOLDERS, ...PRIVATE_NAMES, 'PROCESSOR_IDENTIFIER'];
  const [processors, hostName, ...values] = await Promise.all([
    connection.ask('l', '/proc/cpuinfo'),
    connection.ask('l', '/proc/sys/kernel/hostname'),
    ...names.map((name) => connection.ask('v', name)),
  ]);
  const environment = Object.fromEntries(names.map((name, at) => [name, String(values[at])]));
  for (const name of PRIVATE_FOLDERS) addPrivateFolder(environment[name]);
  for (const name of PRIVATE_NAMES) addPrivateName(environment[name]);
  addPrivateName(String(hostName).slice(FILE.length));
  const model = /^f?(?:model name|Hardware|cpu|uarch|CPU part)\s*: (.*)/m.exec(String(processors))?.[1];
  const cpu = printableName(model || environment.PROCESSOR_IDENTIFIER || 'unknown');
  return {
    abi: handshake.abi,
    host: { ...handshake.host, cpu },
    isThisMachine,
    files: filesThrough(connection, handshake.host.os, environment),
    disks: disksThrough(connection),
    startProbe: (libraries, settings, listener) =>
      new AgentProbe(connection, handshake, { libraries, settings }, listener),
  };
}
