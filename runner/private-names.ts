/** The home folders, user names and host names of this machine and of an agent's. */
import { existsSync, realpathSync } from 'node:fs';
import { homedir, hostname, userInfo } from 'node:os';

/** Countless machines have these, so they identify none. */
const STOCK_NAMES = ['root', 'user', 'admin', 'nobody', 'test', 'build', 'host', 'localhost'];

export const privateFolders = new Set<string>();
export const privateNames = new Set<string>();

export function addPrivateFolder(folder = ''): void {
  const trimmed = folder.replace(/[/\\]+$/, '');
  if (/[/\\]/.test(trimmed)) privateFolders.add(trimmed);
}

/** A user's name, or a host's name or address. */
export function addPrivateName(name = ''): void {
  const [withoutDomain = ''] = /^\D[^.]*/.exec(name) ?? [];
  for (const form of [name, withoutDomain].map((one) => one.trim()))
    if (form && !STOCK_NAMES.includes(form)) privateNames.add(form);
}

function accountName(): string | undefined {
  try {
    return userInfo().username;
  } catch {
    // A container may run under a number that has no account.
    return undefined;
  }
}

addPrivateFolder(homedir());
if (existsSync(homedir())) addPrivateFolder(realpathSync(homedir()));
for (const name of [hostname(), accountName(), process.env.USER, process.env.LOGNAME]) addPrivateName(name);
