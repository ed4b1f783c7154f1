// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, together, type SyclObject } from 'infocheck';
import { checkSignatures, checkValue } from '../support/functions.ts';
import { kernelIds, SOURCE } from '../support/kernels.ts';

const impact = 'A program that keeps objects in a map or a set finds the wrong one, or none.';

eachDevice('sycl/identity', (device) => {
  checkSignatures(device, 'identity');
  const twoOf = (object: SyclObject): SyclObject[] => [object, object.apart('other')];
  const context = device.construct('context', device);
  const ids = ['PlainKernel', 'SizedKernel'].map(kernelIds(device));
  const bundles = twoOf(context).map((one) =>
    device.construct('get_kernel_bundle<executable>', one, ids.slice(0, 1)),
  );

  /** An object, and one that is no copy of it. */
  const classes: [name: string, when: string, objects: SyclObject[]][] = [
    ['platform', 'true', [device.object('platform')]],
    ['device', 'true', [device]],
    ['root-devices', 'several-devices', [device, device.object('other-device')]],
    ['sub-devices', 'partition-equally', [device.object('equal-part'), device.object('second-part')]],
    ['sub-device-and-parent', 'partition-equally', [device.object('equal-part'), device]],
    ['context', 'true', twoOf(context)],
    ['queue', 'true', twoOf(device.construct('queue', context, device, device.object('no-properties')))],
    ['event', 'true', twoOf(device.construct('submit_copy', device.object('queue')))],
    ['kernel', SOURCE, [device.object('kernel'), device.object('sized-kernel')]],
    ['kernel_id', SOURCE, ids],
    ['kernel_bundle', SOURCE, bundles],
    ['device_image', SOURCE, [device.construct('first_image', bundles[0]!)]],
  ];

  /** Judges each object beside its copies and, unless `onlyCopies`, beside the other. */
  const forEveryPair =
    (judge: (one: SyclObject, other: SyclObject, isCopy: boolean) => unknown, onlyCopies = false) =>
    () =>
      forEvery(classes, ([, when, [one, other]]) => {
        device.needs(when);
        return together({
          copy: () => judge(one!, device.construct('copy', one!), true),
          move: () => judge(one!, device.construct('move', one!), true),
          ...(other && !onlyCopies && { other: () => judge(one!, other, false) }),
        });
      });

  for (const [operator, ofCopies] of [
    ['operator==', true],
    ['operator!=', false],
  ] as const) {
    const rule = `${operator} is ${ofCopies} of an object and its copy, and ${!ofCopies} of two objects that were made apart.`;
    checkValue(
      device,
      'identity',
      operator,
      {
        rule,
        impact,
        titles: {
          'wrong-value':
            'Objects are equal although neither is a copy of the other, or unequal although one is',
        },
      },
      forEveryPair(async (one, other, isCopy) =>
        expect(await device.invoke(operator, one, other)).to.equal(isCopy === ofCopies),
      ),
    );
  }

  check(
    'value/hash',
    {
      rule: 'std::hash takes each class, and gives an object and its copy one value.',
      impact,
      spec: 'sec:reference-semantics',
      titles: {
        'wrong-value': 'An object and its copy have different hashes',
      },
    },
    forEveryPair(
      async (one, other) =>
        expect((await device.invoke('have_one_hash', one, other)).expectDeclared()).to.equal(true),
      true,
    ),
  );
});
