// RUN: %{run} %s
import { array, catalogue, checkObjects, eachDevice, unsupported } from 'infocheck';
import type { Answers, Call, FunctionName, Handle, QueryName, Specimen } from 'infocheck';
import { hostMemory } from './support/calls.ts';

/** Each kind's function, and the query that says whether the device has it. */
const KINDS = {
  HOST: ['clHostMemAllocINTEL', 'CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL'],
  DEVICE: ['clDeviceMemAllocINTEL', 'CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL'],
  SHARED: ['clSharedMemAllocINTEL', 'CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL'],
} satisfies Record<string, [FunctionName, QueryName]>;

const answersOf = (
  kind: string,
  base: Call | null,
  size: number,
  owner?: Handle,
  flags?: string,
): Answers => ({
  CL_MEM_ALLOC_TYPE_INTEL: `CL_MEM_TYPE_${kind}_INTEL`,
  CL_MEM_ALLOC_BASE_PTR_INTEL: base,
  CL_MEM_ALLOC_SIZE_INTEL: size,
  CL_MEM_ALLOC_DEVICE_INTEL: owner ?? null,
  CL_MEM_ALLOC_FLAGS_INTEL: flags ?? 0,
});

eachDevice('opencl/usm-allocation', (device) => {
  /** The pointer that is asked about lies `offset` bytes into it. */
  const allocation = (
    name: string,
    kind: keyof typeof KINDS,
    size: number,
    offset = 0,
    flags?: string,
  ): Specimen => ({
    name,
    description: `an allocation of ${KINDS[kind][0]}`,
    creation: catalogue.query('CL_MEM_ALLOC_TYPE_INTEL').link,
    make: () => {
      const [allocate, capabilities] = KINDS[kind];
      if (device.reported(capabilities).value.length === 0) unsupported(`${capabilities} is empty`);
      const owner: Handle[] = kind === 'HOST' ? [] : [device];
      const list = flags
        ? array('cl_mem_properties', [catalogue.query('CL_MEM_ALLOC_FLAGS_INTEL').value, flags, 0])
        : null;
      const madeBy = device.call(allocate, [device.context, ...owner, list, size, 0], { name, extent: size });
      const answers = answersOf(kind, madeBy, size, owner[0], flags);
      return { handle: device.context.with(madeBy.plus(offset)), madeBy, answers };
    },
  });

  checkObjects(device, {
    object: 'usm-allocation',
    when: 'cl_intel_unified_shared_memory',
    nullHandle: ['CL_INVALID_CONTEXT'],
    mustBe: {
      CL_MEM_ALLOC_TYPE_INTEL: 'the kind of the allocation, and unknown for other memory',
      CL_MEM_ALLOC_BASE_PTR_INTEL: 'the start of the allocation, and NULL for other memory',
      CL_MEM_ALLOC_SIZE_INTEL: 'the size of the allocation, and 0 for other memory',
      CL_MEM_ALLOC_DEVICE_INTEL: 'the device that it was allocated for, or else NULL',
      CL_MEM_ALLOC_FLAGS_INTEL: 'the flags that it was allocated with, or else 0',
    },
    specimens: [
      allocation('on-device', 'DEVICE', 1024),
      allocation('on-host', 'HOST', 256, 0, 'CL_MEM_ALLOC_WRITE_COMBINED_INTEL'),
      allocation('shared', 'SHARED', 4096, 1000),
      {
        name: 'by-the-c-library',
        description: 'memory from the C library',
        make: (name) => {
          const madeBy = hostMemory(device, name, 64);
          return { handle: device.context.with(madeBy), madeBy, answers: answersOf('UNKNOWN', null, 0) };
        },
      },
    ],
  });
});
