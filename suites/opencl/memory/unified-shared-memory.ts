// RUN: %{run} %s
import { array, eachDevice, queryNamed, unsupported } from 'infocheck';
import type { FunctionName, Handle, Input, QueryName } from 'infocheck';
import { checkCreation } from '../support/creation.ts';
import { hostMemory } from '../support/memory-calls.ts';
import { checkObjects, type Specimen } from '../support/specimens.ts';

/** Each kind's function, and the query that says whether the device has it. */
const KINDS = {
  HOST: ['clHostMemAllocINTEL', 'CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL'],
  DEVICE: ['clDeviceMemAllocINTEL', 'CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL'],
  SHARED: ['clSharedMemAllocINTEL', 'CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL'],
} satisfies Record<string, [FunctionName, QueryName]>;

interface Allocation {
  kind: keyof typeof KINDS;
  size: number;
  /** How far into it the pointer that is asked about lies. */
  offset?: number;
  flags?: string;
}

eachDevice('opencl/usm-allocation', (device) => {
  const allocation = (name: string, { kind, size, offset = 0, flags }: Allocation): Specimen => ({
    name,
    make: () => {
      const [allocate, capabilities] = KINDS[kind];
      if (device.reported(capabilities).value.length === 0) unsupported(`${capabilities} is empty`);
      const owner: Handle[] = kind === 'HOST' ? [] : [device];
      const properties: Input = flags
        ? array('cl_mem_properties', [queryNamed('CL_MEM_ALLOC_FLAGS_INTEL').value, flags, 0])
        : null;
      const memory = device.call(allocate, [device.context, ...owner, properties, size, 0], {
        name,
        extent: size,
      });
      return {
        handle: device.context.with(memory.plus(offset)),
        madeBy: memory,
        answers: {
          CL_MEM_ALLOC_TYPE_INTEL: `CL_MEM_TYPE_${kind}_INTEL`,
          CL_MEM_ALLOC_BASE_PTR_INTEL: memory,
          CL_MEM_ALLOC_SIZE_INTEL: size,
          CL_MEM_ALLOC_DEVICE_INTEL: owner[0] ?? null,
          CL_MEM_ALLOC_FLAGS_INTEL: flags ?? 0,
        },
      };
    },
  });

  const when = 'cl_intel_unified_shared_memory';
  const allocations = [
    allocation('on-device', { kind: 'DEVICE', size: 1024 }),
    allocation('on-host', { kind: 'HOST', size: 256, flags: 'CL_MEM_ALLOC_WRITE_COMBINED_INTEL' }),
    allocation('shared', { kind: 'SHARED', size: 4096, offset: 1000 }),
  ];
  const spec = queryNamed('CL_MEM_ALLOC_TYPE_INTEL').link;
  for (const one of allocations) checkCreation(device, one, { spec, when });

  checkObjects(device, {
    object: 'usm-allocation',
    when,
    nullHandle: ['CL_INVALID_CONTEXT'],
    specimens: [
      ...allocations,
      {
        name: 'by-the-c-library',
        make: (name) => {
          const memory = hostMemory(device, name, 64);
          return {
            handle: device.context.with(memory),
            madeBy: memory,
            answers: {
              CL_MEM_ALLOC_TYPE_INTEL: 'CL_MEM_TYPE_UNKNOWN_INTEL',
              CL_MEM_ALLOC_BASE_PTR_INTEL: null,
              CL_MEM_ALLOC_SIZE_INTEL: 0,
              CL_MEM_ALLOC_DEVICE_INTEL: null,
              CL_MEM_ALLOC_FLAGS_INTEL: 0,
            },
          };
        },
      },
    ],
  });
});
