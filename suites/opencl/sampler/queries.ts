// RUN: %{run} %s
import {
  array,
  check,
  eachDevice,
  queryNamed,
  type Answer,
  type Call,
  type Handle,
  type Input,
} from 'infocheck';
import { expectRefused } from '../support/memory-claims.ts';
import { expectList } from '../support/property-lists.ts';
import { checkReferenceCount, isHeld } from '../support/reference-counts.ts';
import { checkObjects, type Made, type Specimen } from '../support/specimens.ts';

const DEFAULTS = {
  CL_SAMPLER_NORMALIZED_COORDS: true,
  CL_SAMPLER_ADDRESSING_MODE: 'CL_ADDRESS_CLAMP',
  CL_SAMPLER_FILTER_MODE: 'CL_FILTER_NEAREST',
};
type Settings = Partial<typeof DEFAULTS>;

eachDevice('opencl/sampler', (device) => {
  const create = (name: string, settings: Settings = {}, context: Handle = device.context): Call =>
    device.call('clCreateSampler', [context, ...Object.values({ ...DEFAULTS, ...settings })], { name });

  const answersOf = (
    settings: Settings | null,
    context: Handle,
    properties: Input[] | null,
  ): Made['answers'] => ({
    ...DEFAULTS,
    ...settings,
    CL_SAMPLER_REFERENCE_COUNT: isHeld,
    CL_SAMPLER_CONTEXT: context,
    CL_SAMPLER_PROPERTIES: (answer: Answer) => expectList(answer, properties),
  });

  const fromArguments = (
    name: string,
    settings: Settings,
    { when = 'images', inAnotherContext = false } = {},
  ): Specimen => ({
    name,
    when,
    make: () => {
      const context = inAnotherContext ? device.makeContext('another-context') : device.context;
      return { handle: create(name, settings, context), answers: answersOf(settings, context, null) };
    },
  });

  const fromProperties = (name: string, settings: Settings | null): Specimen => ({
    name,
    when: 'opencl-2.0+',
    make: () => {
      // A property has the name and the value of the query that reads it back.
      const list = settings && [
        ...Object.entries(settings).flatMap(([key, value]) => [queryNamed(key).value, value]),
        0,
      ];
      const args = [device.context, list && array('cl_sampler_properties', list)];
      return {
        handle: device.call('clCreateSamplerWithProperties', args, { name }),
        answers: answersOf(settings, device.context, list),
      };
    },
  });

  checkObjects(device, {
    object: 'sampler',
    when: 'images',
    creation: 'clCreateSampler',
    nullHandle: ['CL_INVALID_SAMPLER'],
    specimens: [
      fromArguments('unnormalized', {
        CL_SAMPLER_NORMALIZED_COORDS: false,
        CL_SAMPLER_ADDRESSING_MODE: 'CL_ADDRESS_NONE',
      }),
      fromArguments(
        'repeating-in-another-context',
        { CL_SAMPLER_ADDRESSING_MODE: 'CL_ADDRESS_REPEAT', CL_SAMPLER_FILTER_MODE: 'CL_FILTER_LINEAR' },
        { inAnotherContext: true },
      ),
      fromArguments(
        'mirroring',
        { CL_SAMPLER_ADDRESSING_MODE: 'CL_ADDRESS_MIRRORED_REPEAT' },
        { when: 'opencl-1.1+' },
      ),
      fromProperties('with-null-properties', null),
      fromProperties('with-empty-properties', {}),
      fromProperties('with-one-property', { CL_SAMPLER_FILTER_MODE: 'CL_FILTER_LINEAR' }),
      fromProperties('with-all-properties-reversed', {
        CL_SAMPLER_FILTER_MODE: 'CL_FILTER_NEAREST',
        CL_SAMPLER_ADDRESSING_MODE: 'CL_ADDRESS_CLAMP_TO_EDGE',
        CL_SAMPLER_NORMALIZED_COORDS: false,
      }),
    ],
  });

  checkReferenceCount(device, {
    query: 'CL_SAMPLER_REFERENCE_COUNT',
    retain: 'clRetainSampler',
    release: 'clReleaseSampler',
    make: create,
    when: 'images',
  });

  check(
    'absent/images',
    {
      rule: 'Without image support, clCreateSampler gives CL_INVALID_OPERATION.',
      spec: 'clCreateSampler',
      when: '!images',
    },
    async () => {
      const claim = device.reported('CL_DEVICE_IMAGE_SUPPORT');
      expectRefused(
        device,
        await create('unsupported').result(),
        'CL_INVALID_OPERATION',
        'the device has no images',
        claim,
      );
    },
  );
});
