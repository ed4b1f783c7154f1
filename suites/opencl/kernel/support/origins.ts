/** Kernels that come from elsewhere than a source. They are those of the small programs, which are built anyway. */
import { setUp, text, type Call, type OpenclDevice, type Specimen } from 'infocheck';
import { rebuilt } from '../../program/support/binaries.ts';
import { built, linked, plain, type Program } from '../../program/support/programs.ts';
import { builtFromIl, IL_KERNEL } from '../../program/support/spirv.ts';
import { LOCAL_VARIABLE_BYTES, requiredSize } from './sources.ts';

interface Origin {
  specimen: Omit<Specimen, 'make'>;
  kernel: string;
  argumentCount: number;
  /** What its source has in reqd_work_group_size, if anything. */
  size?: number[];
  /** The bytes of its local variables. */
  localBytes?: number;
  program(): Program | Promise<Program>;
}

export const origins = (device: OpenclDevice): Origin[] => [
  {
    specimen: { name: 'from-binary', description: 'a kernel from a binary' },
    kernel: 'plain',
    argumentCount: 1,
    program: () => rebuilt(device, plain(device)),
  },
  {
    specimen: {
      name: 'from-binary-with-required-size',
      description: 'a kernel with a required size, from a binary',
    },
    kernel: 'nothing',
    argumentCount: 0,
    size: requiredSize(device),
    localBytes: LOCAL_VARIABLE_BYTES,
    program: () => rebuilt(device, plain(device)),
  },
  {
    specimen: { name: 'linked', description: 'a kernel of a linked program', when: 'linker' },
    kernel: 'compiled',
    argumentCount: 1,
    program: () => linked(device, 'linked'),
  },
  {
    specimen: { name: 'from-il', description: 'a kernel from SPIR-V', when: 'spirv' },
    kernel: IL_KERNEL,
    argumentCount: 0,
    program: () => builtFromIl(device),
  },
];

export async function kernelFrom(
  device: OpenclDevice,
  { specimen: { name }, kernel, program }: Origin,
): Promise<Call> {
  const handle = await built(device, await setUp(async () => program()));
  return device.call('clCreateKernel', [handle, text(kernel)], { name });
}
