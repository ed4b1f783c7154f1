// RUN: %{run} %s
import { array, catalogue, check, checkObjects, eachDevice, expectStatus, sweep } from 'infocheck';
import type { Call, Dimensions, Input, NamedCase, ObjectTables } from 'infocheck';
import { placeOf, PLACES, type Placed } from '../support/places.ts';
import { sameList } from '../support/property-lists.ts';

const NORMALIZED = 'CL_SAMPLER_NORMALIZED_COORDS';
const ADDRESSING = 'CL_SAMPLER_ADDRESSING_MODE';
const FILTER = 'CL_SAMPLER_FILTER_MODE';
const DEFAULTS = { [NORMALIZED]: true, [ADDRESSING]: 'CL_ADDRESS_CLAMP', [FILTER]: 'CL_FILTER_NEAREST' };

type Pair = [property: string, value: Input];
interface Way extends Placed {
  settings: typeof DEFAULTS;
  /** What its list holds, if it is made from one. */
  listed?(all: Pair[]): Pair[] | null;
}

/** Every legal choice of the three settings, the defaults first. Coordinates that repeat must be normalized. */
const MODES: Dimensions<Way>[string] = {};
for (const addressing of ['CLAMP', 'NONE', 'CLAMP_TO_EDGE', 'REPEAT', 'MIRRORED_REPEAT'])
  for (const isNormalized of addressing.endsWith('REPEAT') ? [true] : [true, false])
    for (const filter of ['NEAREST', 'LINEAR']) {
      const name = `${isNormalized ? '' : 'un'}normalized-${addressing}-${filter}`;
      MODES[name.toLowerCase().replaceAll('_', '-')] = {
        when: addressing === 'MIRRORED_REPEAT' ? 'opencl-1.1+' : undefined,
        settings: {
          [NORMALIZED]: isNormalized,
          [ADDRESSING]: `CL_ADDRESS_${addressing}`,
          [FILTER]: `CL_FILTER_${filter}`,
        },
      };
    }

const isNoDefault = ([, value]: Pair): boolean => !Object.values<Input>(DEFAULTS).includes(value);
const hasDefaults = ({ settings }: Way): boolean => !Object.entries(settings).some(isNoDefault);

/** A property has the name and the value of the query that reads it back. */
const listOf = ({ settings, listed }: Way): Input[] | null =>
  listed?.(Object.entries(settings))
    ?.flatMap(([name, value]) => [catalogue.query(name).value, value])
    .concat(0) ?? null;

const listing = (list: string, ...is: string[]): NamedCase => ({
  is,
  tries: ['clCreateSamplerWithProperties', list],
});
const named: Record<string, NamedCase> = {
  unnormalized: { is: ['unnormalized-none-nearest'] },
  'repeating-in-another-context': { is: ['normalized-repeat-linear', 'in-another-context'] },
  mirroring: { is: ['normalized-mirrored-repeat-nearest'] },
  'with-null-properties': listing('a NULL property list', 'NULL-list'),
  'with-empty-properties': listing('a valid property list', 'list-without-defaults'),
  'with-one-property': listing('a valid property list', 'list-without-defaults', 'normalized-clamp-linear'),
  'with-all-properties-reversed': listing(
    'a valid property list',
    'reversed-list',
    'unnormalized-clamp-to-edge-nearest',
  ),
};

eachDevice('opencl/sampler', (device) => {
  const create = (name: string): Call =>
    device.call('clCreateSampler', [device.context, ...Object.values(DEFAULTS)], { name });
  const applies = (_: object, way: Way): boolean => hasDefaults(way);

  const samplers: ObjectTables<Way> = {
    noun: 'a sampler',
    ways: {
      creation: {
        'from-arguments': {},
        'full-list': { when: 'opencl-2.0+', listed: (all) => all },
        'reversed-list': { when: 'opencl-2.0+', listed: (all) => all.toReversed() },
        'list-without-defaults': { when: 'opencl-2.0+', listed: (all) => all.filter(isNoDefault) },
        'NULL-list': { when: 'opencl-2.0+', listed: () => null },
      },
      mode: MODES,
      place: PLACES,
    },
    // Each mode is tried in the usual context, and a NULL list can only mean the defaults.
    allows: (way) =>
      hasDefaults(way) ||
      (way.contextOf === 'one device' && !way.isAnotherContext && !(way.listed && !listOf(way))),
    async make({ call, way }) {
      const [{ context }, list] = [await placeOf(device, way), listOf(way)];
      return way.listed
        ? call('clCreateSamplerWithProperties', [context, list && array('cl_sampler_properties', list)], {
            name: 'sampler',
          })
        : call('clCreateSampler', [context, ...Object.values(way.settings)], { name: 'sampler' });
    },
    operations: {
      retain: { applies, perform: ({ call, handle }) => call('clRetainSampler', [handle]) },
      'make-and-release-another': {
        applies,
        async perform({ call, way }) {
          const args = [(await placeOf(device, way)).context, false, 'CL_ADDRESS_NONE', 'CL_FILTER_LINEAR'];
          call('clReleaseSampler', [call('clCreateSampler', args)]);
        },
      },
    },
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
    specimens: sweep(device, samplers, {
      named,
      async ask({ handle, way }) {
        const { context } = await placeOf(device, way);
        return {
          handle,
          answers: {
            ...way.settings,
            CL_SAMPLER_CONTEXT: context,
            CL_SAMPLER_PROPERTIES: sameList(listOf(way)),
          },
        };
      },
    }),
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
