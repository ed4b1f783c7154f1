/** The features that say what is installed beside a SYCL compiler. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { onPath, type Toolchain } from '../build/toolchain.ts';
import { TOOLCHAIN_FEATURES } from './derived.ts';

export function toolchainFeaturesOf({ root, isSyclCompiler }: Toolchain): string[] {
  const holds = (file: string): boolean => root !== undefined && existsSync(join(root, file));
  const isThere = (name: string): boolean =>
    name === 'preview-breaking-changes-supported'
      ? holds('lib/libsycl-preview.so')
      : holds(`bin/${name}`) || onPath(name) !== undefined;
  return isSyclCompiler ? TOOLCHAIN_FEATURES.filter(isThere) : [];
}
