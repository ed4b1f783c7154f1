/** The machine that an agent runs on. */
import { UserError } from '../../errors.ts';
import { hidePrivateFolder } from '../../private-paths.ts';
import { ENVIRONMENT_NAMES, type Files } from '../icd-registry.ts';
import type { Target } from '../target.ts';
import { AgentProbe } from './agent-probe.ts';
import type { Connection } from './connection.ts';
import { asLabel } from './frames.ts';

const PRIVATE_FOLDERS = ['HOME', 'USERPROFILE'];
const MOST_PATHS = 1000;

/** The first letter of what the agent says of a path. A folder's names or a file's text follow it. */
const [FOLDER, FILE] = ['d', 'f'];

/**
 * `read` cannot wait for the agent. It takes each path that is new to it for an empty folder, and runs again
 * once the agent has described those paths, until it meets no new one.
 */
async function withFiles<T>(
  connection: Connection,
  os: string,
  environment: NodeJS.ProcessEnv,
  read: (files: Files) => T,
): Promise<T> {
  const known = new Map<string, string>();
  const wanted = new Set<string>();
  const at = (path: string): string => {
    if (!known.has(path)) wanted.add(path);
    return known.get(path) ?? FOLDER;
  };
  const files: Files = {
    environment,
    hasRegistry: os === 'win32',
    resolve: (path) => (/[/\\]/.test(path) ? path : `./${path}`),
    exists: (path) => at(path) !== '',
    list: (path) => (at(path).startsWith(FOLDER) ? at(path).slice(1).split('\0') : undefined),
    read(path) {
      if (!at(path).startsWith(FILE)) throw new Error(`${path} cannot be read`);
      return at(path).slice(1);
    },
  };
  for (;;) {
    try {
      const result = read(files);
      if (wanted.size === 0) return result;
    } catch (error) {
      if (wanted.size === 0) throw error;
    }
    const paths = [...wanted];
    wanted.clear();
    if (known.size + paths.length > MOST_PATHS)
      throw new UserError(`the agent lists more than ${MOST_PATHS} drivers`);
    await Promise.all(paths.map(async (path) => known.set(path, String(await connection.ask('l', path)))));
  }
}

export async function agentTarget(connection: Connection, isThisMachine: boolean): Promise<Target> {
  const hello = await connection.hello();
  const names = [...ENVIRONMENT_NAMES, ...PRIVATE_FOLDERS, 'PROCESSOR_IDENTIFIER'];
  const [processors, ...values] = await Promise.all([
    connection.ask('l', '/proc/cpuinfo'),
    ...names.map((name) => connection.ask('v', name)),
  ]);
  const environment = Object.fromEntries(names.map((name, at) => [name, String(values[at])]));
  for (const name of PRIVATE_FOLDERS) hidePrivateFolder(environment[name] ?? '');
  const model = /^f?(?:model name|Hardware|cpu|uarch|CPU part)\s*: (.*)/m.exec(String(processors))?.[1];
  const cpu = asLabel(model || environment.PROCESSOR_IDENTIFIER || 'unknown');
  return {
    abi: hello.abi,
    host: { ...hello.host, cpu },
    isThisMachine,
    withFiles: (read) => withFiles(connection, hello.host.os, environment, read),
    startProbe: (libraries, settings, listener) =>
      new AgentProbe(connection, hello, { libraries, settings }, listener),
  };
}
