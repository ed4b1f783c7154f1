import { homedir, tmpdir } from 'node:os';

const PRIVATE_FOLDERS = [homedir(), tmpdir()]
  .filter((folder) => folder.length > 1)
  .map((folder) => `${folder}/`);

/** Hides the home and temporary folders. The length is kept, since sizes are evidence. */
export function maskPrivatePaths(text: string): string {
  return PRIVATE_FOLDERS.reduce(
    (masked, folder) => masked.replaceAll(folder, `${'*'.repeat(folder.length - 1)}/`),
    text,
  );
}
