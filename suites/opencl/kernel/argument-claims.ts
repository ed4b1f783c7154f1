// RUN: %{run} %s
import { array, bytes, check, eachDevice, expect, expectStatus, fail, setUp, unsupported } from 'infocheck';
import type { Call, Fact, QueryName, Rule } from 'infocheck';
import { onePixel } from '../image/support/calls.ts';
import { expectBuilt, program } from '../program/support/programs.ts';
import { ownLanguage } from '../program/support/shared.ts';
import { ANY_FUNCTION, NO_EVENTS } from '../support/calls.ts';
import { isFullSize, needsFullSize } from '../support/full-size.ts';
import { handleArgument, launch, prepare, shownByKernels } from './support/launches.ts';
import type { KernelArgument, LaunchPlan } from './support/launches.ts';
import { MARK, prelude } from './support/sources.ts';

/** A run that is not full-size tries at most this much. Refusing it is a fault too, if the limit is higher. */
const LARGEST_DEFAULT_BYTES = 16 * 1024 * 1024;
const LARGEST_DEFAULT_PARAMETERS = 64 * 1024;
/** A kernel may have no more, whatever their size. */
const MOST_ARGUMENTS = 255;

const ORIGIN = '(int2)(0, 0)';
const WRITE = `write_imagef(@, ${ORIGIN}, (float4)(0));`;

/** Each kind of argument with a maximum of its own, and a statement that uses the argument `@`. */
const KINDS: [name: string, maximum: QueryName, when: string, type: string, use: string][] = [
  ['constant', 'CL_DEVICE_MAX_CONSTANT_ARGS', '!custom', 'constant float *', 'sum += *@;'],
  [
    'read-only',
    'CL_DEVICE_MAX_READ_IMAGE_ARGS',
    'images',
    'read_only image2d_t',
    'sum += get_image_width(@);',
  ],
  ['write-only', 'CL_DEVICE_MAX_WRITE_IMAGE_ARGS', 'images', 'write_only image2d_t', WRITE],
  ['read-write', 'CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS', 'read-write-images', 'read_write image2d_t', WRITE],
  [
    'sampler',
    'CL_DEVICE_MAX_SAMPLERS',
    'images',
    'sampler_t',
    `sum += read_imagef(picture, @, ${ORIGIN}).x;`,
  ],
];

const canUse = (what: string, spec: QueryName, when = '!custom'): Rule => ({
  rule: `A kernel can use ${what} that ${spec} reports.`,
  ...shownByKernels(spec),
  tries: [ANY_FUNCTION, `a kernel that uses ${what} that the device reports`],
  impact: 'An application that sizes its kernels by this limit fails, or gets wrong results.',
  when: `compiler && ${when}`,
  covers: ['LIM-10'],
});

const wordsIn = (size: number): number =>
  Math.floor(size / 4) > 0 ? Math.floor(size / 4) : unsupported('there is no room for a word');

/** A launch, and the calls that must succeed before it. */
type Use = { plan: LaunchPlan; first: Call[] };

const indexOfLast = (words: number): KernelArgument => [4, array('cl_uint', [words - 1])];

eachDevice('opencl/kernel', (device) => {
  const addressBytes = (): number => device.reported('CL_DEVICE_ADDRESS_BITS').number / 8;

  /** The kernel shows that it ran, and reached the end of its memory, by storing the mark. */
  async function expectMark(plan: LaunchPlan, query: QueryName, ...first: Call[]): Promise<void> {
    const maximum = device.reported(query);
    if (plan.program) await expectBuilt(device, plan.program, maximum);
    for (const call of first) await expectStatus(call, 'CL_SUCCESS', maximum);
    const { settings, enqueued, stored } = await launch(device, plan);
    for (const call of [...settings, enqueued]) await expectStatus(call, 'CL_SUCCESS', maximum);
    expect(await stored('mark'), 'what the kernel found')
      .given(maximum)
      .to.equal(MARK);
  }

  /** A kernel that takes these parameters after its first. */
  function taking(name: string, parameters: string[], body: string, types = ''): LaunchPlan {
    const source = `${prelude(device)}${types}kernel void many(global uchar4 *seen, ${parameters.join(', ')}) {\n${body}\n}\n`;
    const language = name === 'read-write' ? `-cl-std=CL${ownLanguage(device)}` : '';
    return { name, kernel: 'many', program: program(device, name, source, language) };
  }

  /**
   * `use` plans a kernel that uses `size` bytes of some memory. CL_OUT_OF_RESOURCES at the very limit may be due to
   * the driver's overhead. It is a failure only if three quarters of the size are refused too, while one word works.
   */
  async function expectAllUsable(
    query: QueryName,
    size: number,
    use: (name: string, words: number) => Use,
  ): Promise<void> {
    const claim = device.reported(query);
    const words = wordsIn(isFullSize() ? size : Math.min(size, LARGEST_DEFAULT_BYTES));
    const firstError = async (name: string, count: number): Promise<Fact<string> | undefined> => {
      const { plan, first } = use(name, count);
      const { settings, enqueued } = await launch(device, plan);
      for (const call of [...first, ...settings, enqueued]) {
        const { status, succeeded } = await call.result();
        if (!succeeded) return status;
      }
      return undefined;
    };
    if ((await firstError('all', words))?.value === 'CL_OUT_OF_RESOURCES') {
      const most = await firstError('most', Math.ceil(0.75 * words));
      if (most?.value === 'CL_OUT_OF_RESOURCES' && !(await firstError('least', 1)))
        fail(
          `${query} is ${claim.value}, but a kernel cannot have ${4 * Math.ceil(0.75 * words)} bytes: ${most.description} is ${most.value}`,
          most.expecting({ oneOf: ['CL_SUCCESS'] }),
          claim,
        );
    }
    const { plan, first } = use('all', words);
    await expectMark(plan, query, ...first);
    if (size > LARGEST_DEFAULT_BYTES) needsFullSize('so many bytes');
  }

  const LOCAL = 'CL_DEVICE_LOCAL_MEM_SIZE';
  check(`claim/${LOCAL}`, canUse('all the local memory', LOCAL), async () => {
    const { kernel } = await prepare(device, { name: 'some-local', kernel: 'uses_local', args: [[4, null]] });
    // An implementation may need some of it for itself.
    const used = await setUp(async () => (await kernel.with(device).ask('CL_KERNEL_LOCAL_MEM_SIZE')).value);
    await expectAllUsable(
      LOCAL,
      device.reported(LOCAL).number - Math.max(Number(used) - 4, 0),
      (name, words) => ({
        plan: { name: `${name}-local`, kernel: 'uses_local', args: [[4 * words, null], indexOfLast(words)] },
        first: [],
      }),
    );
  });

  const CONSTANT = 'CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE';
  check(`claim/${CONSTANT}`, canUse('the largest constant buffer', CONSTANT), async () => {
    const size = Math.min(
      device.reported(CONSTANT).number,
      device.reported('CL_DEVICE_MAX_MEM_ALLOC_SIZE').number,
    );
    await expectAllUsable(CONSTANT, size, (name, words) => {
      const buffer = device.makeBuffer('constants', 'CL_MEM_READ_ONLY', 4 * words);
      const lastWord = [buffer, true, 4 * (words - 1), 4, array('cl_uint', [MARK])];
      const written = device.call('clEnqueueWriteBuffer', [device.queue, ...lastWord, ...NO_EVENTS]);
      const finish = device.call('clFinish', [device.queue], { after: [written] });
      const args = [handleArgument(device, buffer.after(finish)), indexOfLast(words)];
      return { plan: { name: `${name}-constant`, kernel: 'uses_constant', args }, first: [buffer, written] };
    });
  });

  const PARAMETERS = 'CL_DEVICE_MAX_PARAMETER_SIZE';
  check(`claim/${PARAMETERS}`, canUse('all the bytes of arguments', PARAMETERS), () => {
    if (device.reported(PARAMETERS).number > LARGEST_DEFAULT_PARAMETERS) needsFullSize('so many bytes');
    const words = wordsIn(device.reported(PARAMETERS).number - addressBytes());
    const block = new Uint8Array(4 * words);
    new DataView(block.buffer).setUint32(block.length - 4, MARK, device.abi.byteOrder === 'little');
    const type = `typedef struct { uchar4 words[${words}]; } Block;\n`;
    const plan = taking('all-parameters', ['Block block'], `seen[0] = block.words[${words - 1}];`, type);
    return expectMark({ ...plan, args: [[block.length, bytes(block)]] }, PARAMETERS);
  });

  function argumentOf(kind: string, index: number): Call {
    if (kind === 'constant') return device.makeBuffer('one-constant', 'CL_MEM_READ_ONLY', 4);
    if (kind !== 'sampler')
      return onePixel(device, `image-${index}`, `CL_MEM_${kind.toUpperCase().replace('-', '_')}`);
    return device.call('clCreateSampler', [device.context, false, 'CL_ADDRESS_NONE', 'CL_FILTER_NEAREST']);
  }

  for (const [kind, query, when, type, use] of KINDS) {
    check(`claim/${query}`, canUse(`the number of ${kind} arguments`, query, when), () => {
      const picture = kind === 'sampler' ? ['read_only image2d_t picture'] : [];
      // A parameter size of 1024 promises 128 arguments, even where an address has four bytes.
      const room = Math.min(Math.floor(device.reported(PARAMETERS).number / 8), MOST_ARGUMENTS);
      const count =
        Math.min(device.reported(query).number, room - 1 - picture.length) || unsupported('the maximum is 0');
      const names = Array.from({ length: count }, (_, index) => `a${index}`);
      const uses = names.map((name) => use.replace('@', name)).join('\n');
      const body = `float sum = 0;\n${uses}\nPUT(1, (uint)sum);\nPUT(0, MARK);`;
      const plan = taking(kind, [...names.map((name) => `${type} ${name}`), ...picture], body);
      const objects = names.map((_, index) => argumentOf(kind, index));
      if (kind === 'sampler') objects.push(argumentOf('read-only', 0));
      return expectMark({ ...plan, args: objects.map((object) => handleArgument(device, object)) }, query);
    });
  }
});
