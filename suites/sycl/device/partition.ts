// RUN: %{run} %s
import {
  check,
  eachDevice,
  expect,
  fail,
  forEvery,
  show,
  together,
  warn,
  type Rule,
  type Value,
} from 'infocheck';

const SCHEMES = [
  { part: 'equal-part', scheme: 'partition_equally', when: 'partition-equally' },
  { part: 'counted-part', scheme: 'partition_by_counts', when: 'partition-by-counts' },
  { part: 'affinity-part', scheme: 'partition_by_affinity_domain', when: 'partition-by-affinity' },
];

const DOMAINS = ['numa', 'L4_cache', 'L3_cache', 'L2_cache', 'L1_cache'];

/** What splitting a device does not change. */
const INHERITED = ['platform', 'device_type', 'vendor_id', 'address_bits', 'is_endian_little'];

const ruleOf = (descriptor: string, rule: string, when?: string): Rule => ({
  rule,
  impact: 'A program that splits a device gets an exception, or misjudges the parts that it got.',
  when,
  spec: `api:info-device-${descriptor.replaceAll('_', '-')}`,
});

eachDevice('sycl/device', (device) => {
  for (const [name, expected] of [
    ['partition_type_property', 'no_partition'],
    ['partition_type_affinity_domain', 'not_applicable'],
  ] as const) {
    check(`relation/${name}`, ruleOf(name, `A root device's ${name} is ${expected}.`), () =>
      expect(device.reported(name)).to.equal(expected),
    );
  }

  check(
    'relation/partition_max_sub_devices',
    ruleOf(
      'partition_max_sub_devices',
      'partition_max_sub_devices is at most max_compute_units, and at least 2 if a scheme is listed.',
    ),
    () => {
      const most = device.reported('partition_max_sub_devices');
      return together({
        'at-most': () => expect(most).to.be.at.most(device.reported('max_compute_units')),
        'at-least'() {
          const schemes = device.reported<Value[]>('partition_properties');
          if (schemes.value.some((scheme) => scheme !== 'no_partition'))
            expect(most, 'a listed scheme gives two sub-devices').given(schemes).to.be.at.least(2);
        },
      });
    },
  );

  check(
    'relation/partition_affinity_domains',
    ruleOf(
      'partition_affinity_domains',
      'Affinity domains are listed exactly when partition_by_affinity_domain is.',
    ),
    () => {
      const domains = device.reported<Value[]>('partition_affinity_domains');
      const schemes = device.reported<Value[]>('partition_properties');
      const hasScheme = schemes.value.includes('partition_by_affinity_domain');
      if (domains.value.some((one) => one !== 'not_applicable') !== hasScheme) {
        const other = `partition_properties ${hasScheme ? 'lists' : 'does not list'} partition_by_affinity_domain`;
        fail(`${domains.description} is ${show(domains.value)}, but ${other}`, domains, schemes);
      }
    },
  );
});

eachDevice('sycl/sub-device', (device) => {
  for (const { part: name, scheme, when } of SCHEMES) {
    const part = device.object(name);
    const isByAffinity = name === 'affinity-part';

    check(
      `${scheme}/made`,
      {
        ...ruleOf(
          'partition_properties',
          `create_sub_devices works with ${scheme} if it is listed, and otherwise throws errc::feature_not_supported.`,
        ),
        titles: { missing: 'The implementation lacks create_sub_devices' },
      },
      async () => {
        const schemes = device.reported<Value[]>('partition_properties');
        const attempt = (await part.make()).expectDeclared();
        if (schemes.value.includes(scheme)) return attempt.value;
        // A scheme that gives fewer than two sub-devices is supported, and not listed.
        if (!attempt.thrown)
          warn(`${attempt.description} worked, although ${scheme} is not listed`, attempt, schemes);
        return attempt.expectThrown('feature_not_supported');
      },
    );

    const expectations: [descriptor: string, allowed: Value[]][] = [
      ['parent_device', ['device']],
      ['partition_type_property', [scheme]],
      ['partition_type_affinity_domain', isByAffinity ? DOMAINS : ['not_applicable']],
    ];
    if (!isByAffinity) expectations.push(['max_compute_units', [1]]);
    for (const [descriptor, allowed] of expectations) {
      const rule = `A sub-device made by ${scheme} gives ${allowed.join(' or ')} for ${descriptor}.`;
      check(`${scheme}/${descriptor}`, ruleOf(descriptor, rule, when), async () => {
        expect(await part.ask(`device::${descriptor}`)).to.be.oneOf(allowed);
      });
    }

    check(
      `${scheme}/inherits`,
      ruleOf('parent_device', `A sub-device has its parent's ${INHERITED.join(', ')}.`, when),
      () =>
        forEvery(INHERITED, async (descriptor) => {
          const parents = device.reported(descriptor);
          expect(await part.ask(`device::${descriptor}`)).to.equal(parents);
        }),
    );
  }
});
