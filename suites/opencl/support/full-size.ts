/** What is too large or too slow for a shared machine is tried only with `--param full-size=true`. */
import { param, untested } from 'infocheck';

export const LARGEST_OBJECT = 256 * 1024 * 1024;

export const isFullSize = (): boolean => param('full-size') === 'true';

export function needsFullSize(what = 'an object over 256 MiB'): void {
  if (!isFullSize()) untested(`${what} needs --param full-size=true`);
}

export const mayCreate = (size: number | bigint): boolean => size <= LARGEST_OBJECT || isFullSize();

export function needsRoomFor(size: number): void {
  if (size > LARGEST_OBJECT) needsFullSize();
}
