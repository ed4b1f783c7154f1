import { arch, availableParallelism, cpus, endianness, platform, totalmem } from 'node:os';
import type { Abi, DeviceRecord, Host } from '../report/model.ts';

const LONGEST_SLUG = 80;

function slug(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9.]+/g) ?? ['unnamed'];
  return words.join('-').slice(0, LONGEST_SLUG);
}

/** Makes record ids from names, so that they do not depend on the order of unlike devices. */
export class RecordIds {
  private readonly uses = new Map<string, number>();

  /** `parent` is a backend's name for a platform, and the platform's id for a device. */
  next(parent: string, name: string): string {
    const id = `${parent}/${slug(name)}`;
    const use = (this.uses.get(id) ?? 0) + 1;
    this.uses.set(id, use);
    return use === 1 ? id : `${id}~${use}`;
  }
}

export function emptyRecord(backend: DeviceRecord['backend'], kind: DeviceRecord['kind']): DeviceRecord {
  return { id: kind, backend, kind, name: kind, values: {}, errors: {}, evidence: {} };
}

/** On i386, only Windows aligns an 8-byte field to 8 bytes. */
export function withAlignment(abi: Abi, os: string): Abi {
  return abi.arch === 'ia32' && os !== 'win32' ? { ...abi, mostAlignment: 4 } : abi;
}

/** The ABI of a probe that runs in this Node. */
export const NODE_ABI = withAlignment(
  {
    arch: arch(),
    pointerBytes: ['arm', 'ia32'].includes(arch()) ? 4 : 8,
    byteOrder: endianness() === 'BE' ? 'big' : 'little',
  },
  platform(),
);

let host: Host | undefined;

export function thisHost(): Host {
  return (host ??= {
    os: platform(),
    arch: arch(),
    cpu: cpus()[0]?.model ?? 'unknown',
    cores: availableParallelism(),
    memoryBytes: totalmem(),
  });
}
