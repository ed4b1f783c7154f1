/** An ssh server on loopback, with keys of its own. */
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type AddressInfo } from 'node:net';
import { join } from 'node:path';
import { mustRun, scratchDir, start } from '../support/cli.ts';
import { eventually } from '../survival/support.ts';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

export async function startSshd(): Promise<{ login: string[]; close(): Promise<unknown> }> {
  const folder = scratchDir();
  const [hostKey, userKey, banner] = ['host', 'user', 'banner'].map((name) => join(folder, name)) as [
    string,
    string,
    string,
  ];
  for (const key of [hostKey, userKey])
    await mustRun('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
  writeFileSync(banner, 'Welcome to the board.\n');
  // As root, sshd needs the folder that its service would have made.
  if (process.getuid?.() === 0) mkdirSync('/run/sshd', { recursive: true });
  const port = await freePort();
  const options = (...settings: string[]) => settings.flatMap((setting) => ['-o', setting]);
  const { child, outcome } = start('/usr/sbin/sshd', [
    ...['-D', '-e', '-f', '/dev/null', '-h', hostKey],
    ...options(`ListenAddress=127.0.0.1:${port}`, `AuthorizedKeysFile=${userKey}.pub`, `Banner=${banner}`),
    ...options(
      'StrictModes=no',
      `PidFile=${folder}/pid`,
      'PasswordAuthentication=no',
      'UsePAM=yes',
      'KbdInteractiveAuthentication=no',
    ),
  ]);
  await eventually('sshd listens', () => existsSync(join(folder, 'pid')));
  return {
    login: [
      ...['ssh', '-F', '/dev/null', '-i', userKey, '-p', String(port)],
      ...options(
        'BatchMode=yes',
        'IdentitiesOnly=yes',
        'StrictHostKeyChecking=accept-new',
        `UserKnownHostsFile=${folder}/known`,
      ),
      '127.0.0.1',
    ],
    close: () => (child.kill(), outcome),
  };
}
