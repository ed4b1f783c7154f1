// RUN: %{run} %s
// cl_khr_unified_svm has only a draft of its specification, so a wrong value is a warning.
import { advised, array, check, checkObjects, eachDevice, expect, forEvery, out } from 'infocheck';
import { unsupported } from 'infocheck';
import type { Answer, Answers, Handle, Input } from 'infocheck';
import { PAGE } from '../memory/support/calls.ts';
import { pointerSpecimens, SIZE } from '../memory/support/pointers.ts';
import { bitField } from '../support/calls.ts';
import type { Placed } from '../support/places.ts';

const when = 'cl_khr_unified_svm';
const TYPES = 'CL_DEVICE_SVM_TYPE_CAPABILITIES_KHR';
const NO_TYPE = 0xffffffff;
/** The draft names six types. */
const INDICES = [0, 1, 2, 3, 4, 5, 6, 7];

interface Way extends Placed {
  type: number | 'clSVMAlloc' | 'C library';
  hasDevice?: boolean;
  access?: string;
  namesDevice?: boolean;
}

function propertiesOf({ hasDevice, access }: Partial<Way>, own: Handle): Input[] {
  const list: Input[] = access ? ['CL_SVM_ALLOC_ACCESS_FLAGS_KHR', access] : [];
  if (hasDevice) list.push('CL_SVM_ALLOC_ASSOCIATED_DEVICE_HANDLE_KHR', own);
  return list.length > 0 ? [...list, 0] : [];
}

eachDevice('opencl/svm-pointer', (device) => {
  const types = (): string[][] => device.reported(TYPES).value as string[][];
  const specimens = pointerSpecimens<Way>(device, {
    ways: {
      type: {
        'by-the-C-library': { type: 'C library' },
        'by-clSVMAlloc': { type: 'clSVMAlloc', when: 'svm' },
        ...Object.fromEntries(INDICES.map((type) => [`of-type-${type}`, { type }])),
      },
      properties: {
        'without-properties': {},
        'for-a-device': { hasDevice: true },
        'unread-by-the-host': { hasDevice: true, access: 'CL_SVM_ALLOC_ACCESS_HOST_NOREAD_KHR' },
      },
      query: { 'naming-no-device': {}, 'naming-its-device': { namesDevice: true } },
    },
    allows: ({ type, hasDevice }) => typeof type === 'number' || !hasDevice,
    allocate({ call, way }, { context, own }, name) {
      const settings = { name, extent: SIZE };
      if (way.type === 'C library') return call('aligned_alloc', [PAGE, PAGE], settings);
      if (way.type === 'clSVMAlloc') return call(way.type, [context, 0, SIZE, 0], settings);
      const has = (capability: string): boolean =>
        types()[way.type as number]?.includes(`CL_SVM_CAPABILITY_${capability}_KHR`) === true;
      if (!types()[way.type]?.length || has('SYSTEM_ALLOCATED'))
        unsupported('the device allocates no such type');
      if (!way.hasDevice && !has('DEVICE_UNASSOCIATED')) unsupported('this type needs a device');
      const list = way.hasDevice ? array('cl_svm_alloc_properties_khr', propertiesOf(way, own)) : null;
      return call('clSVMAllocWithPropertiesKHR', [context, list, way.type, SIZE], settings);
    },
    free: ({ call, way }, context, memory) =>
      way.type === 'C library' ? call('free', [memory]) : call('clSVMFree', [context, memory]),
    ask({ way }, { context, own, pointer, base }) {
      const known: Partial<Way> = base ? way : { type: 'C library' };
      const isSvm = known.type !== 'C library';
      const answers: Answers = {
        CL_SVM_INFO_TYPE_INDEX_KHR: isSvm ? known.type : NO_TYPE,
        CL_SVM_INFO_CAPABILITIES_KHR: isSvm ? (answer: Answer) => expect(answer).not.to.equal(0) : 0,
        CL_SVM_INFO_PROPERTIES_KHR: propertiesOf(known, own),
        CL_SVM_INFO_ACCESS_FLAGS_KHR: known.access ?? 0,
        CL_SVM_INFO_BASE_PTR_KHR: isSvm ? base : null,
        CL_SVM_INFO_SIZE_KHR: isSvm ? SIZE : 0,
        CL_SVM_INFO_ASSOCIATED_DEVICE_HANDLE_KHR: known.hasDevice ? own : null,
      };
      if (known.type === 'clSVMAlloc')
        answers.CL_SVM_INFO_TYPE_INDEX_KHR = (answer: Answer) => expect(answer).to.be.below(types().length);
      if (typeof known.type === 'number' && (way.namesDevice || way.hasDevice))
        answers.CL_SVM_INFO_CAPABILITIES_KHR = types()[known.type];
      const advice = Object.entries(answers).map(([query, expected]) => [query, advised(expected)]);
      return {
        handle: context.with(way.namesDevice ? own : null, pointer),
        answers: Object.fromEntries(advice),
      };
    },
  });
  checkObjects(device, { object: 'svm-pointer', when, nullHandle: ['CL_INVALID_CONTEXT'], specimens });

  const rule =
    "clGetSVMSuggestedTypeIndexKHR should suggest a type that has the capabilities of each of the device's.";
  check('claim/suggested-type', { rule, spec: when, when, advisory: true }, () =>
    forEvery(
      [...types().entries()].filter(([, required]) => required.length > 0),
      async ([, required]) => {
        const args = [device.context, bitField(required), 0, null, 0, out('cl_uint')];
        const suggested = await device.call('clGetSVMSuggestedTypeIndexKHR', args).read<number>();
        const fitting = [...types().keys()].filter((at) =>
          required.every((one) => types()[at]?.includes(one)),
        );
        expect(suggested).given(device.reported(TYPES)).to.be.oneOf(fitting);
      },
      ([index]) => `type-${index}`,
    ),
  );
});
