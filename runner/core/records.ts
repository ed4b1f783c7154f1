import { arch, availableParallelism, cpus, endianness, platform, totalmem } from 'node:os';
import type { Abi, DeviceRecord, Host } from '../report/model.ts';
import type { Subject } from './subject.ts';

const LONGEST_SLUG = 80;

function slug(name: string): string {
  const words = name.toLowerCase().match(/[a-z0-9.]+/g) ?? ['unnamed'];
  return words.join('-').slice(0, LONGEST_SLUG);
}

/**
 * Makes record ids from names, so that they do not depend on the order of unlike devices. A platform must come
 * before its devices.
 */
export function assignIds<Named extends Pick<Subject, 'record' | 'platform'>>(
  subjects: Named[],
  nameOf = (subject: Named): string => subject.record.name,
): void {
  const uses = new Map<string, number>();
  for (const subject of subjects) {
    const { record, platform } = subject;
    const id = `${platform?.record.id ?? record.backend}/${slug(nameOf(subject))}`;
    const use = (uses.get(id) ?? 0) + 1;
    uses.set(id, use);
    record.id = use === 1 ? id : `${id}~${use}`;
    if (platform) record.platform = platform.record.id;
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
