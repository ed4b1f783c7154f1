// RUN: %{run} %s
import { check, eachDevice, expect, fail, unsupported, type Fact } from 'infocheck';
import { DEVICE_TYPES } from '../support/device-types.ts';

/** Descriptors that give the same as has(). */
const MIRRORS = {
  image_support: 'image',
  is_compiler_available: 'online_compiler',
  is_linker_available: 'online_linker',
  queue_profiling: 'queue_profiling',
};

const IMPLICATIONS = {
  online_linker: 'online_compiler',
  usm_atomic_host_allocations: 'usm_host_allocations',
  usm_atomic_shared_allocations: 'usm_shared_allocations',
};

const OPENCL_EXTENSIONS = {
  fp16: ['cl_khr_fp16'],
  fp64: ['cl_khr_fp64'],
  atomic64: ['cl_khr_int64_base_atomics', 'cl_khr_int64_extended_atomics'],
};

/** An implementation may leave these out, but cannot have them without its driver. */
const OPENCL_FOUNDATIONS = {
  image: ['CL_DEVICE_IMAGE_SUPPORT', true],
  queue_profiling: ['CL_DEVICE_QUEUE_PROPERTIES', 'CL_QUEUE_PROFILING_ENABLE'],
} as const;

const impact =
  'A program that tests an aspect before it uses a feature passes over one that works, or uses one that does not.';

const anchorOf = (aspect: string): string => `api:aspect-${aspect.replaceAll('_', '-')}`;

eachDevice('sycl/device', (device) => {
  const has = async (aspect: string): Promise<Fact<boolean>> => (await device.hasAspect(aspect)).fact;

  for (const { name: aspect, extension } of device.knownAspects) {
    const rule = `aspect::${aspect} is declared${extension ? ` with ${extension}` : ''}, and has() is true exactly when info::device::aspects lists it.`;
    check(
      `aspect/${aspect}`,
      { rule, impact, spec: extension ? 'api:info-device-aspects' : anchorOf(aspect) },
      async () => {
        const answer = await device.hasAspect(aspect);
        // DPC++ adds and removes the aspects of experimental extensions from one release to the next.
        if (!answer.isDeclared && extension && (extension === 'dpcpp' || !device.has(extension)))
          unsupported(`the implementation has no aspect::${aspect}, which is no part of SYCL`);
        if (!answer.isDeclared)
          fail(`aspect::${aspect} is not declared${answer.lack ? `: ${answer.lack}` : ''}`, answer);
        const { fact } = answer;
        const listed = device.reported<string[]>('aspects');
        const isListed = listed.value.includes(aspect);
        expect(fact, `info::device::aspects ${isListed ? 'lists' : 'does not list'} it`)
          .given(listed)
          .to.equal(isListed);
      },
    );
  }

  for (const type of DEVICE_TYPES) {
    const rule = `A device has aspect::${type} exactly when that is its device_type.`;
    check(
      `aspect/${type}/device_type`,
      {
        rule,
        impact,
        spec: anchorOf(type),
        titles: { 'wrong-value': `has(aspect::${type}) contradicts the device_type` },
      },
      async () => {
        const own = device.reported('device_type');
        expect(await has(type), `the device_type is ${own.value}`)
          .given(own)
          .to.equal(own.value === type);
      },
    );
  }

  for (const [descriptor, aspect] of Object.entries(MIRRORS)) {
    const rule = `${descriptor} is the same as has(aspect::${aspect}).`;
    const spec = `api:info-device-${descriptor.replaceAll('_', '-')}`;
    check(
      `aspect/${aspect}/${descriptor}`,
      { rule, impact, spec, titles: { 'wrong-value': `${descriptor} contradicts has(aspect::${aspect})` } },
      async () => {
        expect(device.reported(descriptor)).to.equal(await has(aspect));
      },
    );
  }

  for (const [aspect, implied] of Object.entries(IMPLICATIONS)) {
    const rule = `A device that has aspect::${aspect} has aspect::${implied}.`;
    check(
      `aspect/${aspect}/implies`,
      { rule, impact, spec: anchorOf(aspect), when: `aspect-${aspect}` },
      async () => {
        expect(await has(implied))
          .given(await has(aspect))
          .to.equal(true);
      },
    );
  }

  for (const kind of ['device', 'host', 'shared']) {
    const aspect = `usm_${kind}_allocations`;
    const rule = `malloc_${kind} works with aspect::${aspect}, and throws errc::feature_not_supported without it.`;
    check(`aspect/${aspect}/malloc`, { rule, impact, spec: `table.usm.${kind}.allocs` }, async () => {
      const [claim, attempt] = await Promise.all([has(aspect), device.object(`${kind}-allocation`).make()]);
      attempt.expectDeclared();
      return claim.value ? attempt.value : attempt.expectThrown('feature_not_supported');
    });
  }

  for (const [aspect, extensions] of Object.entries(OPENCL_EXTENSIONS)) {
    const rule = `On the OpenCL backend, aspect::${aspect} stands for ${extensions.join(' with ')}.`;
    // The specification's table has no row for doubles.
    const advisory = aspect === 'fp64' || undefined;
    check(
      `aspect/${aspect}/opencl`,
      { rule, impact, spec: 'table.extensionsupport', when: 'opencl', advisory },
      async () => {
        const listed = (await device.openclFact('CL_DEVICE_EXTENSIONS')).as(
          `whether ${extensions.join(' with ')} is in`,
          (text) => extensions.every((name) => String(text).split(' ').includes(name)),
        );
        expect(await has(aspect)).to.equal(listed);
      },
    );
  }

  for (const [aspect, [query, needed]] of Object.entries(OPENCL_FOUNDATIONS)) {
    const rule = `On the OpenCL backend, aspect::${aspect} should go with ${query} saying ${needed}, unless the runtime emulates it.`;
    check(
      `aspect/${aspect}/opencl`,
      { rule, impact, spec: anchorOf(aspect), when: `opencl && aspect-${aspect}`, advisory: true },
      async () => {
        const [claim, theirs] = [await has(aspect), await device.openclFact(query)];
        if (![theirs.value].flat().includes(needed))
          fail(
            `${claim.description} is true, but ${theirs.description} does not say ${needed}`,
            claim,
            theirs,
          );
      },
    );
  }
});
