// RUN: %{run} %s
import { array, catalogue, check, checkObjects, eachDevice, expectStatus, NOT_ASKED } from 'infocheck';
import type { Answers, Call, Handle, Input, Specimen } from 'infocheck';
import { sameList } from '../support/property-lists.ts';

const NORMALIZED = 'CL_SAMPLER_NORMALIZED_COORDS';
const ADDRESSING = 'CL_SAMPLER_ADDRESSING_MODE';
const FILTER = 'CL_SAMPLER_FILTER_MODE';
const DEFAULTS = { [NORMALIZED]: true, [ADDRESSING]: 'CL_ADDRESS_CLAMP', [FILTER]: 'CL_FILTER_NEAREST' };
const ONLY_SETTINGS: Answers = {
  CL_SAMPLER_CONTEXT: NOT_ASKED,
  CL_SAMPLER_REFERENCE_COUNT: NOT_ASKED,
  CL_SAMPLER_PROPERTIES: NOT_ASKED,
};
type Settings = Partial<typeof DEFAULTS>;

function answersOf(settings: Settings | null, context: Handle, list: Input[] | null): Answers {
  return { ...DEFAULTS, ...settings, CL_SAMPLER_CONTEXT: context, CL_SAMPLER_PROPERTIES: sameList(list) };
}

eachDevice('opencl/sampler', (device) => {
  const create = (name: string, settings: Settings = {}, context = device.context): Call =>
    device.call('clCreateSampler', [context, ...Object.values({ ...DEFAULTS, ...settings })], { name });

  const fromArguments = (name: string, settings: Settings, context = device.context): Specimen => ({
    name,
    description: `a sampler made with ${settings[ADDRESSING]}`,
    make: () => ({ handle: create(name, settings, context), answers: answersOf(settings, context, null) }),
  });

  const fromProperties = (name: string, settings: Settings | null): Specimen => ({
    name,
    when: 'opencl-2.0+',
    tries: ['clCreateSamplerWithProperties', settings ? 'a valid property list' : 'a NULL property list'],
    make: () => {
      // A property has the name and the value of the query that reads it back.
      const pairs = Object.entries(settings ?? {}).flatMap(([key, value]) => [
        catalogue.query(key).value,
        value,
      ]);
      const list = settings && [...pairs, 0];
      const args = [device.context, list && array('cl_sampler_properties', list)];
      return {
        handle: device.call('clCreateSamplerWithProperties', args, { name }),
        answers: answersOf(settings, device.context, list),
      };
    },
  });

  /** Every legal choice of the three settings. Coordinates that repeat must be normalized. */
  const inEveryMode = ['NONE', 'CLAMP_TO_EDGE', 'CLAMP', 'REPEAT', 'MIRRORED_REPEAT'].flatMap((addressing) =>
    (addressing.endsWith('REPEAT') ? [true] : [true, false]).flatMap((isNormalized) =>
      ['NEAREST', 'LINEAR'].map((filter): Specimen => {
        const settings = {
          [NORMALIZED]: isNormalized,
          [ADDRESSING]: `CL_ADDRESS_${addressing}`,
          [FILTER]: `CL_FILTER_${filter}`,
        };
        return {
          name: `${addressing}-${filter}-${isNormalized ? '' : 'un'}normalized`.toLowerCase(),
          description: `a sampler made with ${Object.values(settings).join(', ')}`,
          when: addressing === 'MIRRORED_REPEAT' ? 'opencl-1.1+' : undefined,
          // An empty `creation` gives them no `create/` check.
          creation: '',
          make: () => ({
            handle: create('of-each-mode', settings),
            answers: { ...settings, ...ONLY_SETTINGS },
          }),
        };
      }),
    ),
  );

  const repeating = { [ADDRESSING]: 'CL_ADDRESS_REPEAT', [FILTER]: 'CL_FILTER_LINEAR' };
  const reversed = {
    [FILTER]: 'CL_FILTER_NEAREST',
    [ADDRESSING]: 'CL_ADDRESS_CLAMP_TO_EDGE',
    [NORMALIZED]: false,
  };
  checkObjects(device, {
    object: 'sampler',
    when: 'images',
    creation: 'clCreateSampler',
    nullHandle: ['CL_INVALID_SAMPLER'],
    counted: { retain: 'clRetainSampler', make: create },
    mustBe: {
      CL_SAMPLER_CONTEXT: 'the context that it was made in',
      [NORMALIZED]: 'what it was made with, by default true',
      [ADDRESSING]: 'what it was made with, by default CL_ADDRESS_CLAMP',
      [FILTER]: 'what it was made with, by default CL_FILTER_NEAREST',
      CL_SAMPLER_PROPERTIES: 'the list that it was made with, if any',
    },
    specimens: [
      fromArguments('unnormalized', { [NORMALIZED]: false, [ADDRESSING]: 'CL_ADDRESS_NONE' }),
      fromArguments('repeating-in-another-context', repeating, device.makeContext('another-context')),
      { ...fromArguments('mirroring', { [ADDRESSING]: 'CL_ADDRESS_MIRRORED_REPEAT' }), when: 'opencl-1.1+' },
      fromProperties('with-null-properties', null),
      fromProperties('with-empty-properties', {}),
      fromProperties('with-one-property', { [FILTER]: 'CL_FILTER_LINEAR' }),
      fromProperties('with-all-properties-reversed', reversed),
      ...inEveryMode,
    ],
  });

  const rule = 'Without image support, clCreateSampler gives CL_INVALID_OPERATION.';
  check(
    'absent/images',
    {
      rule,
      spec: 'clCreateSampler',
      tries: ['clCreateSampler', 'a device without images'],
      when: '!images && !custom',
    },
    () =>
      expectStatus(create('unsupported'), 'CL_INVALID_OPERATION', device.reported('CL_DEVICE_IMAGE_SUPPORT')),
  );
});
