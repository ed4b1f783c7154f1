// RUN: %{run} %s
import { ANY_ANSWER, array, catalogue, checkObjects, eachDevice, expect, unsupported } from 'infocheck';
import type { Answer, Answers, FunctionName, QueryName } from 'infocheck';
import type { Placed } from '../support/places.ts';
import { PAGE } from './support/calls.ts';
import { pointerSpecimens, SIZE } from './support/pointers.ts';

const FLAGS = 'CL_MEM_ALLOC_FLAGS_INTEL';

/** Each kind's function, and the query that says whether the device has it. */
const KINDS = {
  HOST: ['clHostMemAllocINTEL', 'CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL'],
  DEVICE: ['clDeviceMemAllocINTEL', 'CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL'],
  SHARED: ['clSharedMemAllocINTEL', 'CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL'],
} satisfies Record<string, [FunctionName, QueryName]>;

interface Way extends Placed {
  kind?: keyof typeof KINDS;
  hasDevice?: boolean;
  flags?: string;
}

eachDevice('opencl/usm-allocation', (device) => {
  const specimens = pointerSpecimens<Way>(device, {
    ways: {
      kind: {
        'on-the-device': { kind: 'DEVICE', hasDevice: true },
        'on-the-host': { kind: 'HOST' },
        shared: { kind: 'SHARED', hasDevice: true },
        'shared-without-a-device': { kind: 'SHARED' },
        'by-the-C-library': {},
      },
      flags: {
        'without-properties': {},
        'write-combined': { flags: 'CL_MEM_ALLOC_WRITE_COMBINED_INTEL' },
      },
    },
    allows: ({ kind, flags }) => kind !== undefined || flags === undefined,
    allocate({ call, way: { kind, hasDevice, flags } }, { context, own }, name) {
      const settings = { name, extent: SIZE };
      if (!kind) return call('aligned_alloc', [PAGE, PAGE], settings);
      const [allocate, capabilities] = KINDS[kind];
      if (device.reported(capabilities).value.length === 0) unsupported(`${capabilities} is empty`);
      const owner = kind === 'HOST' ? [] : [hasDevice ? own : null];
      const list = flags ? array('cl_mem_properties', [FLAGS, flags, 0]) : null;
      return call(allocate, [context, ...owner, list, SIZE, 0], settings);
    },
    free: ({ call, way }, context, memory) =>
      way.kind ? call('clMemBlockingFreeINTEL', [context, memory]) : call('free', [memory]),
    ask({ way, state, handle }, { context, own, pointer, base, isForeign }) {
      const known: Partial<Way> = base && way.kind ? way : {};
      const answers: Answers = {
        CL_MEM_ALLOC_TYPE_INTEL: `CL_MEM_TYPE_${known.kind ?? 'UNKNOWN'}_INTEL`,
        CL_MEM_ALLOC_BASE_PTR_INTEL: known.kind ? base : null,
        CL_MEM_ALLOC_SIZE_INTEL: known.kind ? SIZE : 0,
        CL_MEM_ALLOC_DEVICE_INTEL: known.hasDevice ? own : null,
        [FLAGS]: known.flags ?? 0,
      };
      // One context may know the allocations of another, and one of those may have taken a freed address.
      if (isForeign || state.isFreed)
        for (const query of Object.keys(answers)) answers[query as QueryName] = ANY_ANSWER;
      if (state.isFreed)
        answers.CL_MEM_ALLOC_BASE_PTR_INTEL = (answer: Answer) => expect(answer).not.to.equal(handle);
      return { handle: context.with(pointer), answers };
    },
    named: {
      'on-device': { is: [] },
      'on-host': { is: ['on-the-host', 'write-combined'] },
      shared: { is: ['shared'] },
    },
  });
  checkObjects(device, {
    object: 'usm-allocation',
    when: 'cl_intel_unified_shared_memory',
    creation: catalogue.query(FLAGS).link,
    nullHandle: ['CL_INVALID_CONTEXT'],
    mustBe: {
      CL_MEM_ALLOC_TYPE_INTEL: 'the kind of the allocation, and unknown for other memory',
      CL_MEM_ALLOC_BASE_PTR_INTEL: 'the start of the allocation, and NULL for other memory',
      CL_MEM_ALLOC_SIZE_INTEL: 'the size of the allocation, and 0 for other memory',
      CL_MEM_ALLOC_DEVICE_INTEL: 'the device that it was allocated for, or else NULL',
      [FLAGS]: 'the flags that it was allocated with, or else 0',
    },
    specimens,
  });
});
