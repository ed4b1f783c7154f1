/** Keeps the user's home folder out of what may be shared. */
import { existsSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';

function patternsFor(folder: string): string[] {
  // A short name such as /root may also be the end of another path.
  const start = folder.lastIndexOf('/') === 0 ? String.raw`(?<!/[\w.-]*\w)` : '';
  // A driver's bytes are searched as Latin-1.
  const spellings = [folder, Buffer.from(folder).toString('latin1')];
  return spellings.map((spelling) => start + spelling.replace(/[^\w/]/g, '\\$&'));
}

const patterns = new Set<string>();
let homes = /(?!)/g;

/** Adds a home folder, such as that of the machine which an agent runs on. */
export function hidePrivateFolder(folder: string): void {
  const trimmed = folder.replace(/[/\\]+$/, '');
  if (!/[/\\]/.test(trimmed)) return;
  for (const pattern of patternsFor(trimmed)) patterns.add(pattern);
  homes = new RegExp(String.raw`(?:${[...patterns].join('|')})(?![\w-]|\.\w)`, 'g');
}

hidePrivateFolder(homedir());
if (existsSync(homedir())) hidePrivateFolder(realpathSync(homedir()));

/** For evidence. The length is kept, since sizes are judged. */
export function maskPrivatePaths(text: string): string {
  return text.replace(homes, (home) => '*'.repeat(home.length));
}

/** For text that people read. */
export function withoutHome(text: string): string {
  return text.replace(homes, '~');
}
