/** The operations on a program: builds, compilations and links that succeed, fail or are refused. */
import { advise, allOf, ANY_ERROR, array, expectStatus, text, unsupported } from 'infocheck';
import type { Call, Handle, Input, OpenclDevice, Operation } from 'infocheck';
import { succeeds } from '../../support/calls.ts';
import { isInUsualPlace, placeOf } from '../../support/places.ts';
import { optionsOf } from './shared.ts';
import { ODD_OPTIONS } from './sources.ts';
import { devicesOf, hasPlainSource, isExecutable, listOf } from './states.ts';
import type { Build, State, SweptProgram, Way } from './states.ts';

type Step = Operation<Way, State>;
type Applies = NonNullable<Step['applies']>;

export const TAKES_PARTS = 'opencl-1.2+ && compiler';
export const LINKS = `${TAKES_PARTS} && linker`;

const isNew: Applies = ({ builds }) => builds.every(({ status }) => status === 'NONE');
const isOfParts: Applies = ({ builds }) => builds.every(({ binary }) => /OBJECT|LIBRARY/.test(binary));
const isBuildable: Applies = ({ isLinked }, way) =>
  !isLinked && way.from !== 'built-in kernel' && !way.holdsNul;
/** The form of a source bears only on its first build, and so do most contexts. */
const isRebuilt: Applies = (state, way) =>
  isBuildable(state, way) && hasPlainSource(way) && (isInUsualPlace(way) || way.contextOf.startsWith('two'));
const hasSource: Applies = (state, way) => way.from === 'source' && isRebuilt(state, way);
/** A driver may build a compiled program from its object, and then no macro has an effect. */
const takesMacros: Applies = (state, way) => hasSource(state, way) && !isOfParts(state, way);
const isFirstTry: Applies = (state, way) => isNew(state, way) && hasSource(state, way) && isInUsualPlace(way);
const isShared: Applies = (state, way) => takesMacros(state, way) && way.contextOf === 'two devices';
const hasKernel: Applies = ({ builds }, way) => builds.every(isExecutable) && !way.hasNoKernel;

interface Building {
  options: string | null;
  applies: Applies;
  when?: string;
  kind?: string;
  compiles?: boolean;
  /** The place in the context of the one device that it is for. */
  only?: number;
  /** `may fail` is for what a driver can also accept, and `may be refused` for what it need not take. */
  outcome?: 'fails' | 'may fail' | 'may be refused';
}

export function programOperations(device: OpenclDevice): Record<string, Step> {
  function building({ options, applies, when, kind, compiles, only, outcome }: Building): Step {
    const fails = outcome === 'fails' || outcome === 'may fail';
    const binary = compiles ? 'COMPILED_OBJECT' : 'EXECUTABLE';
    const after = (before: Build): Build => ({
      status: fails ? 'ERROR' : 'SUCCESS',
      options: options ?? '',
      binary: !fails
        ? binary
        : before.binary === 'NONE' && !options?.includes('UNRESOLVED')
          ? 'NONE'
          : 'unknown',
      hasSecondKernel: /SECOND|KEPT/.test(options ?? ''),
    });
    async function perform(object: SweptProgram): Promise<unknown> {
      const { devices } = await placeOf(device, object.way);
      const list = only === undefined ? [0, null] : listOf(devices.slice(only, only + 1));
      const name = compiles ? 'clCompileProgram' : 'clBuildProgram';
      const args = [
        object.handle,
        ...list,
        options === null ? null : text(options),
        ...(compiles ? [0, null, null] : []),
        null,
        null,
      ];
      // No sentence says that a source without a kernel builds.
      if (outcome === 'fails' || (!outcome && !object.way.hasNoKernel))
        return object.call(name, args, { gives: fails ? ANY_ERROR : undefined });
      const result = await (await object.attempt(name, args)).result();
      if (fails && result.succeeded) unsupported('the driver accepts it');
      if (fails)
        return (object.state = { ...object.state, wasRefused: !result.status.value.endsWith('FAILURE') });
      if (!result.succeeded && object.way.from !== 'source') unsupported('the driver does not build it so');
      return advise(() => expectStatus(result, 'CL_SUCCESS'));
    }
    return {
      when: allOf(compiles ? TAKES_PARTS : 'compiler', when),
      kind:
        kind ??
        `${fails ? 'failed-' : ''}${only === undefined ? '' : 'partial-'}${compiles ? 'compile' : 'build'}`,
      applies,
      effect: ({ builds, hadExecutable }) => ({
        builds: builds.map((one, at) => (at === (only ?? at) ? after(one) : one)),
        hadExecutable: hadExecutable || builds.some(isExecutable),
      }),
      perform,
    };
  }

  const spoiled = (options: string, more?: Partial<Building>): Step =>
    building({ options, applies: isFirstTry, outcome: 'may fail', ...more });
  const echoes = Object.entries(ODD_OPTIONS).map(([name, [options, when]]) => [
    `build-with-${name}`,
    building({ options, when, applies: isFirstTry, kind: 'options', outcome: 'may be refused' }),
  ]);

  /** `other` is the source of a second input. */
  async function linkArguments(
    object: SweptProgram,
    options: string | null,
    other?: string,
  ): Promise<Input[]> {
    const place = await placeOf(device, object.way);
    const inputs: Handle[] = [object.handle];
    if (other) {
      const source = array('pointer', [text(other)]);
      const part = object.call('clCreateProgramWithSource', [place.context, 1, source, null], {
        name: 'part',
      });
      inputs.push(
        part.after(object.call('clCompileProgram', [part, 0, null, null, 0, null, null, null, null])),
      );
    }
    const given = [options === null ? null : text(options), inputs.length, array('cl_program', inputs)];
    return [place.context, ...listOf(devicesOf(object.way, place)), ...given, null, null];
  }
  const link = async (object: SweptProgram, options: string | null, other?: string): Promise<Call> =>
    object.call('clLinkProgram', await linkArguments(object, options, other), { name: 'linked' });
  const linking = (change: Partial<Build>, options: string | null, other?: string): Step => ({
    when: LINKS,
    kind: 'link',
    applies: isOfParts,
    effect: ({ builds }) => ({
      builds: builds.map((one) => ({
        ...one,
        status: 'SUCCESS',
        options: options ?? '',
        binary: 'EXECUTABLE',
        ...change,
      })),
      hadExecutable: false,
      isLinked: true,
    }),
    async perform(object) {
      await object.confirm();
      object.handle = await link(object, options, other);
      // Only the answers are this suite's matter, and not which options a linker knows.
      if (options?.startsWith('-cl-')) await advise(() => object.confirm());
    },
  });
  const isPlainObject: Applies = (state, way) =>
    isOfParts(state, way) && hasSource(state, way) && isInUsualPlace(way);

  const makeKernel = (object: SweptProgram): Call =>
    object.call('clCreateKernel', [object.handle, text(object.way.kernel)], { name: 'kernel' });

  return {
    build: building({
      options: null,
      applies: (state, way) =>
        (isNew(state, way) ? isBuildable(state, way) : isRebuilt(state, way)) &&
        !(way.binary && isOfParts(state, way)),
    }),
    'build-with-a-second-kernel': building({ options: '-D SECOND', applies: takesMacros }),
    'build-with-options': building({
      options: '-cl-mad-enable',
      applies: (state, way) => way.from !== 'source' && isNew(state, way) && isRebuilt(state, way),
      outcome: 'may be refused',
    }),
    'failed-build': building({ options: '-D FAIL', applies: takesMacros, outcome: 'fails' }),
    'failed-build-with-other-options': building({
      options: '-D FAIL=2',
      applies: (state, way) =>
        hasSource(state, way) && state.builds.every(({ status }) => status === 'ERROR'),
      outcome: 'fails',
    }),
    'build-for-the-other-device': building({ options: '-D OTHER -D LOGGED', applies: isShared, only: 0 }),
    'build-for-this-device': building({ options: '-D THIS -D LOGGED', applies: isShared, only: 1 }),
    'failed-build-for-the-other-device': building({
      options: '-D FAIL',
      applies: isShared,
      only: 0,
      outcome: 'fails',
    }),
    'build-with-a-global-variable': building({
      options: `${optionsOf(device)} -D KEPT`,
      when: 'global-variables',
      applies: (state, way) => isNew(state, way) && isShared(state, way),
      only: 1,
    }),
    ...Object.fromEntries(echoes),
    'build-with-an-unknown-option': spoiled('-DKNOWN -cl-no-such-option'),
    'build-with-an-unknown-option-for-this-device': spoiled('-cl-no-such-option', {
      applies: (state, way) => isNew(state, way) && isShared(state, way),
      only: 1,
    }),
    'build-for-a-later-language': spoiled('-cl-std=CL2.0', { when: 'opencl-1.1+ && !opencl-2.0+' }),
    'build-with-an-unresolved-symbol': spoiled('-D UNRESOLVED'),
    compile: building({
      options: '-D COMPILED',
      compiles: true,
      applies: (state, way) => (way.from === 'IL' || way.from === 'source') && isRebuilt(state, way),
    }),
    'failed-compile': building({ options: '-D FAIL', compiles: true, applies: hasSource, outcome: 'fails' }),
    'compile-with-an-unknown-option': spoiled('-DKNOWN -cl-no-such-option', { compiles: true }),
    link: linking({}, ''),
    'link-a-library': linking({ binary: 'LIBRARY' }, '-create-library'),
    'link-with-options': {
      ...linking({}, '-cl-finite-math-only'),
      applies: isPlainObject,
    },
    'link-with-a-second-object': {
      ...linking({ hasSecondKernel: true }, null, 'kernel void second(int unused) {}\n'),
      applies: isPlainObject,
    },
    'failed-link': {
      ...linking({ status: 'ERROR', binary: 'unknown' }, null),
      applies: isPlainObject,
      async perform(object) {
        const args = await linkArguments(object, null, 'kernel void first(int twice) {}\n');
        const failed = await object.attempt('clLinkProgram', args, { name: 'linked' });
        if ((await succeeds(failed)) || !(await failed.result()).returned.value)
          unsupported('no link fails with a program');
        object.handle = failed;
      },
    },
    'link-into-another': {
      when: LINKS,
      applies: (state, way) => isOfParts(state, way) && isInUsualPlace(way),
      perform: (object) => link(object, ''),
    },
    'make-a-kernel': {
      applies: (state, way) =>
        hasKernel(state, way) &&
        hasPlainSource(way) &&
        isInUsualPlace(way) &&
        (way.kernel !== 'compiled' || state.isLinked === true),
      perform: makeKernel,
    },
    'refused-build': {
      when: 'compiler',
      applies: (state, way) => hasSource(state, way) && hasKernel(state, way),
      perform(object) {
        makeKernel(object);
        object.call('clBuildProgram', [object.handle, 0, null, text('-D SECOND'), null, null], {
          gives: ANY_ERROR,
        });
      },
    },
    retain: { applies: isNew, perform: (object) => object.call('clRetainProgram', [object.handle]) },
  };
}
