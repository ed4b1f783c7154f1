// RUN: %{run} %s
import { check, eachDevice, expect, forEvery, together, unsupported } from 'infocheck';
import type { SyclAnswer, SyclArgument, SyclObject, SyclOperation } from 'infocheck';
import { checkSignatures, checkValue, expectObject, expectObjects } from '../support/functions.ts';
import { kernelIds, SOURCE } from '../support/kernels.ts';
import { places, type Place } from '../support/places.ts';

interface Way extends Place {
  stage: string;
  /** The kernel that it is asked to hold, or else `all` or `none`. */
  content: string;
  /** How often the device is listed. Without a list, the bundle has all the context's devices. */
  listed?: number;
}

interface State {
  stage: string;
  hasConstantsSet: boolean;
}

/** A driver that cannot take the program's kernels may refuse to build them. */
const when = 'takes-sycl-kernels || !sycl-compiler';

eachDevice('sycl/bundle', (device) => {
  checkSignatures(device, 'bundle');
  const contextOf = ({ source }: Place): SyclObject => device.construct('context', source);
  const idOf = kernelIds(device);
  const step = (name: string, from: string, to: string, needs: string): SyclOperation<Way, State> => ({
    when: needs,
    applies: ({ stage }, { content }) => stage === from && content !== 'none' && device.has(SOURCE) === true,
    effect: { stage: to },
    perform: (bundle) => device.construct(name, bundle),
  });

  const bundles = device.sweep<Way, State>({
    noun: 'a bundle',
    spec: '_obtaining_a_kernel_bundle',
    when,
    ways: {
      stage: {
        executable: { stage: 'executable' },
        input: { stage: 'input', when: 'aspect-online_compiler' },
        object: { stage: 'object', when: 'aspect-online_linker' },
      },
      content: {
        'of-all-kernels': { content: 'all' },
        'of-no-image': { content: 'none' },
        'of-one-kernel': { content: 'PlainKernel', when: SOURCE },
        'of-a-kernel-with-a-constant': { content: 'ConstantKernel', when: SOURCE },
      },
      devices: {
        'for-its-device': { listed: 1 },
        'for-its-device-twice': { listed: 2 },
        'for-the-whole-context': {},
      },
      place: places(device),
    },
    allows: ({ content, listed }) => content !== 'none' || listed !== undefined,
    make(way) {
      const { stage, content, listed, target } = way;
      const args: SyclArgument[] = [
        contextOf(way),
        ...(listed ? [Array<SyclObject>(listed).fill(target)] : []),
      ];
      if (content === 'none') args.push(device.construct(`no_image<${stage}>`));
      else if (content !== 'all') args.push([idOf(content)]);
      return device.construct(`get_kernel_bundle<${stage}>`, ...args);
    },
    start: ({ stage }) => ({ stage, hasConstantsSet: false }),
    operations: {
      'set-constants': {
        applies: ({ stage }, { content }) => stage === 'input' && content === 'ConstantKernel',
        effect: { hasConstantsSet: true },
        perform: (bundle) => device.construct('set_constants', bundle),
      },
      compile: step('compile', 'input', 'object', 'aspect-online_compiler'),
      link: step('link', 'object', 'executable', 'aspect-online_linker'),
      build: step('build', 'input', 'executable', 'aspect-online_compiler && aspect-online_linker'),
      join: { perform: (bundle) => device.construct('join', [bundle, bundle]) },
    },
  });

  type Judge = (bundle: SyclObject, way: Way, state: State) => Promise<unknown>;
  function checkMember(name: string, rule: string, judge: Judge, needs = when): void {
    checkValue(device, 'bundle', name, { rule, when: needs }, () => bundles.forEach(judge));
  }

  /** Whether the bundle must hold the kernel. Undefined where it may: only an executable one holds all that it was asked for. */
  function mustHold(kernel: string, { content, stage }: Way): boolean | undefined {
    if (content === 'none') return false;
    return stage === 'executable' && [kernel, 'all'].includes(content) ? true : undefined;
  }
  const holds = (bundle: SyclObject, kernel: string): Promise<SyclAnswer<boolean>> =>
    bundle.call('has_kernel', idOf(kernel));
  const KERNELS = ['PlainKernel', 'ConstantKernel', 'CpuKernel', 'GpuKernel'];

  checkMember('get_backend', "get_backend gives the backend of the bundle's devices.", async (bundle) =>
    expect(await bundle.call('get_backend')).to.equal(await device.call('get_backend')),
  );

  checkMember(
    'get_context',
    'get_context gives the context that the bundle was made in.',
    async (bundle, way) => expectObject(await bundle.call('get_context'), contextOf(way)),
  );

  checkMember(
    'get_devices',
    "get_devices lists each device that the bundle was made for once, or else the context's.",
    async (bundle, way) => {
      const answer = await bundle.call('get_devices');
      if (way.listed) return expectObjects(answer, [way.target]);
      const ofContext = await contextOf(way).call<string[]>('get_devices');
      return expect(answer).given(ofContext).to.have.members(ofContext.value);
    },
  );

  checkMember(
    'empty',
    'empty is true exactly if there is no image between begin and end. A bundle that holds a kernel has an image.',
    async (bundle, way) => {
      const isEmpty = await bundle.call('empty');
      const isDue = device.has('sycl-compiler') ? mustHold('PlainKernel', way) : false;
      if (isDue !== undefined) expect(isEmpty).to.equal(!isDue);
      const images = await device.invoke('count_images', bundle);
      if (!images.isDeclared) return isEmpty.fact;
      return expect(isEmpty, `it has ${images.value ? 'images' : 'no image'}`)
        .given(images)
        .to.equal(images.value === 0);
    },
  );

  checkMember(
    'has_kernel',
    'has_kernel is true of each kernel that an executable bundle was asked to hold, by its identifier and by its name. With a device, the kernel must also be compatible with that.',
    (bundle, way) =>
      together([
        () =>
          forEvery(KERNELS, async (kernel) => {
            const [held, isCompatible] = [
              await holds(bundle, kernel),
              await device.invoke('is_compatible', [idOf(kernel)], way.target),
            ];
            const isDue = mustHold(kernel, way);
            if (isDue === false || (isDue && isCompatible.value)) expect(held).to.equal(isDue);
            expect(await bundle.call('has_kernel', idOf(kernel), way.target))
              .given(held, isCompatible)
              .to.equal(held.value && isCompatible.value);
          }),
        () =>
          forEvery(
            [[], [way.target]],
            async (on) =>
              expect(await bundle.call('has_kernel<PlainKernel>', ...on)).to.equal(
                await bundle.call('has_kernel', idOf('PlainKernel'), ...on),
              ),
            () => 'by-name',
          ),
        async () => {
          device.needs(way.content === 'all' ? 'built-in-kernels' : 'false');
          const remark = "a bundle of the application's kernels has no built-in one";
          expect(await bundle.call('has_kernel', device.object('built-in-id')), remark).to.equal(false);
        },
      ]),
    SOURCE,
  );

  checkMember(
    'get_kernel_ids',
    'get_kernel_ids lists each kernel that has_kernel is true of once, and no other.',
    async (bundle) => {
      const listed = await bundle.call('get_kernel_ids');
      if (!device.has('sycl-compiler')) return expect(listed, 'the program has no kernel').to.equal([]);
      listed.value;
      return forEvery(KERNELS, async (kernel) => {
        const held = await holds(bundle, kernel);
        expect(await device.invoke('count', bundle.resultOf('get_kernel_ids'), idOf(kernel)))
          .given(held)
          .to.equal(Number(held.value));
      });
    },
  );

  checkMember(
    'get_kernel',
    "get_kernel gives a kernel of the bundle's context if the bundle holds it, and otherwise throws errc::invalid.",
    async (bundle, way, { stage }) => {
      if (stage !== 'executable') unsupported('only an executable bundle gives kernels');
      const calls: [kernel: string, member: string, ...args: SyclObject[]][] = [
        ...KERNELS.map((kernel): [string, string, SyclObject] => [kernel, 'get_kernel', idOf(kernel)]),
        ['PlainKernel', 'get_kernel<PlainKernel>'],
      ];
      return forEvery(calls, async ([kernel, member, ...args]) => {
        const [held, answer] = [await holds(bundle, kernel), await bundle.call(member, ...args)];
        if (!held.value) return answer.expectThrown('invalid');
        answer.value;
        return expectObject(await bundle.resultOf(member, ...args).call('get_context'), contextOf(way));
      });
    },
    SOURCE,
  );

  /** Undefined where the bundle may hold an image that uses the constant without holding its kernel. */
  async function usesConstant(bundle: SyclObject, { content }: Way): Promise<boolean | undefined> {
    if (content === 'none' || !device.has('sycl-compiler')) return false;
    return (await holds(bundle, 'ConstantKernel')).value || undefined;
  }

  checkMember(
    'contains_specialization_constants',
    'contains_specialization_constants is true of a bundle with a kernel that uses one, and false of an empty bundle.',
    async (bundle, way) => {
      const [answer, isDue] = [
        await bundle.call('contains_specialization_constants'),
        await usesConstant(bundle, way),
      ];
      return isDue === undefined ? answer.fact : expect(answer).to.equal(isDue);
    },
  );

  checkMember(
    'native_specialization_constant',
    'native_specialization_constant is false of a bundle that contains none.',
    async (bundle) => {
      const [answer, contains] = [
        await bundle.call('native_specialization_constant'),
        await bundle.call('contains_specialization_constants'),
      ];
      return contains.value ? answer.fact : expect(answer).given(contains).to.equal(false);
    },
  );

  checkMember(
    'has_specialization_constant',
    "has_specialization_constant is true of a constant that one of the bundle's kernels uses, and false of one that no kernel uses.",
    (bundle, way) =>
      together({
        unused: async () =>
          expect(await bundle.call('has_specialization_constant<UnusedConstant>')).to.equal(false),
        async used() {
          const [answer, isDue] = [
            await bundle.call('has_specialization_constant<UsedConstant>'),
            await usesConstant(bundle, way),
          ];
          return isDue === undefined ? answer.fact : expect(answer).to.equal(isDue);
        },
      }),
    SOURCE,
  );

  checkMember(
    'get_specialization_constant',
    'get_specialization_constant gives the value that was set in the bundle or in one that it came from, and otherwise the default.',
    (bundle, _, { hasConstantsSet }) =>
      forEvery(
        [
          ['UsedConstant', 7, 70],
          ['UnusedConstant', 8, 80],
        ] as const,
        async ([name, byDefault, set]) =>
          expect(await bundle.call(`get_specialization_constant<${name}>`)).to.equal(
            hasConstantsSet ? set : byDefault,
          ),
      ),
    SOURCE,
  );

  const ofImages = {
    impact: 'A program that chooses images by their kernels builds a bundle without the one that it needs.',
    spec: '_the_device_image_class',
  };
  check(
    'images/begin',
    {
      rule: "begin and end give iterators over a bundle's images.",
      titles: { missing: "A bundle's images cannot be iterated over" },
      ...ofImages,
      when,
    },
    async () => {
      const bundle = device.construct('get_kernel_bundle<executable>', device.object('context'));
      return (await device.invoke('count_images', bundle)).expectDeclared().value;
    },
  );
  check(
    'images/has_kernel',
    {
      rule: 'One of the images between begin and end has a kernel exactly if the bundle has it, also for a given device.',
      titles: { 'wrong-value': "device_image::has_kernel() disagrees with the bundle's" },
      ...ofImages,
      when: SOURCE,
    },
    () =>
      bundles.forEach((bundle, { target }, { stage }) =>
        forEvery(KERNELS, (kernel) =>
          forEvery(
            [[], [target]],
            async (on) => {
              const selector = device.construct(`holding<${stage}>`, idOf(kernel), ...on);
              expect(await device.invoke('any_image', bundle, selector)).to.equal(
                await bundle.call('has_kernel', idOf(kernel), ...on),
              );
            },
            (on) => (on.length > 0 ? 'on-the-device' : 'on-any-device'),
          ),
        ),
      ),
  );
});

eachDevice('sycl/image', (device) => checkSignatures(device, 'image'));
