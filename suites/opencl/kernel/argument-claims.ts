// RUN: %{run} %s
import { array, bytes, check, eachDevice, expect, struct, unsupported } from 'infocheck';
import type { Call, Fact, QueryName } from 'infocheck';
import { expectUsable, handleArgument, launch, prepare } from '../support/launches.ts';
import type { KernelArgument, LaunchPlan } from '../support/launches.ts';
import { needsFullSize, program, setUp, showcaseLanguage } from '../support/programs.ts';
import { MARK, PRELUDE } from '../support/showcase-source.ts';

const LARGEST_DEFAULT_BYTES = 16 * 1024 * 1024;
const LARGEST_DEFAULT_PARAMETERS = 64 * 1024;
const MOST_ARGUMENTS = 1024;

eachDevice('opencl/kernel', (device) => {
  const claim = (
    query: QueryName,
    when: string,
    what: string,
    judge: (maximum: Fact<number>) => unknown,
  ): void =>
    check(
      `claim/${query}`,
      {
        rule: `A kernel can use ${what} that the device reports.`,
        spec: query,
        when: `compiler && ${when}`,
        covers: ['LIM-10'],
      },
      () => judge(device.reported(query) as Fact<number>),
    );
  const pointerBytes = (): number => device.number('CL_DEVICE_ADDRESS_BITS') / 8;
  const wordsIn = (size: number, largestDefault: number): number => {
    if (size > largestDefault) needsFullSize('so many bytes');
    return size >= 4 ? Math.floor(size / 4) : unsupported('there is no room for a word');
  };
  const lastOf = (words: number): KernelArgument => [4, array('cl_uint', [words - 1])];

  /** The kernel shows that it ran, and reached the end of its memory, by storing the mark. */
  const marks = async (plan: LaunchPlan, maximum: Fact<number>, first: Call[] = []): Promise<void> => {
    await expectUsable(first, maximum);
    const { settings, enqueued, seen } = await launch(device, plan);
    await expectUsable([...settings, enqueued], maximum);
    expect(await seen('mark'), 'what the kernel found')
      .given(maximum)
      .to.equal(MARK);
  };
  /** Builds a kernel that takes these parameters after its first. */
  const taking = (
    name: string,
    parameters: string[],
    body: string,
    types = '',
  ): Required<Pick<LaunchPlan, 'name' | 'kernel' | 'program'>> => {
    const source = `${PRELUDE}${types}kernel void many(global uchar4 *seen, ${parameters.join(', ')}) {\n${body}\n}\n`;
    const language = name === 'read-write' ? `-cl-std=CL${showcaseLanguage(device)}` : '';
    return { name, kernel: 'many', program: program(device, name, source, language) };
  };

  claim('CL_DEVICE_LOCAL_MEM_SIZE', '!custom', 'all the local memory', async (maximum) => {
    const plan = { name: 'all-local', kernel: 'uses_local' };
    const { kernel } = await prepare(device, { ...plan, name: 'some-local', args: [[4, null]] });
    // An implementation may need some of it for itself.
    const own = await setUp(async () => {
      const used = await kernel.with(device).ask('CL_KERNEL_LOCAL_MEM_SIZE');
      return Math.max(Number(used.value) - 4, 0);
    });
    const words = wordsIn(Number(maximum.value) - own, LARGEST_DEFAULT_BYTES);
    await marks({ ...plan, args: [[4 * words, null], lastOf(words)] }, maximum);
  });

  claim('CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE', '!custom', 'the largest constant buffer', async (maximum) => {
    const size = Math.min(Number(maximum.value), device.number('CL_DEVICE_MAX_MEM_ALLOC_SIZE'));
    const words = wordsIn(size, LARGEST_DEFAULT_BYTES);
    const buffer = device.call('clCreateBuffer', [device.context, 'CL_MEM_READ_ONLY', 4 * words, null], {
      name: 'constants',
    });
    const written = device.call('clEnqueueWriteBuffer', [
      device.queue,
      buffer,
      true,
      4 * (words - 1),
      4,
      array('cl_uint', [MARK]),
      0,
      null,
      null,
    ]);
    const finished = device.call('clFinish', [device.queue], { after: [written] });
    const args = [handleArgument(device, buffer.after(finished)), lastOf(words)];
    await marks({ name: 'all-constant', kernel: 'uses_constant', args }, maximum, [buffer, written]);
    await device.call('clReleaseMemObject', [buffer], { name: 'after-use' }).result();
  });

  claim('CL_DEVICE_MAX_PARAMETER_SIZE', '!custom', 'all the bytes of arguments', (maximum) => {
    const words = wordsIn(Number(maximum.value) - pointerBytes(), LARGEST_DEFAULT_PARAMETERS);
    const block = Buffer.alloc(4 * words);
    block.writeUInt32LE(MARK, block.length - 4);
    const type = `typedef struct { uchar4 words[${words}]; } Block;\n`;
    const plan = taking('all-parameters', ['Block block'], `seen[0] = block.words[${words - 1}];`, type);
    return marks({ ...plan, args: [[block.length, bytes(block)]] }, maximum, [plan.program.build]);
  });

  /** As many arguments of one kind as both their maximum and that of the bytes allow. `use` is a statement for each. */
  const many = (
    query: QueryName,
    when: string,
    name: string,
    type: string,
    use: (name: string) => string,
    object: (index: number) => Call,
    fixed = '',
  ): void =>
    claim(query, when, `the number of ${name} arguments`, (maximum) => {
      needsFullSize('a build for each kind of argument');
      const room =
        Math.floor(device.number('CL_DEVICE_MAX_PARAMETER_SIZE') / pointerBytes()) - (fixed ? 2 : 1);
      const count = Math.min(maximum.value, room, MOST_ARGUMENTS) || unsupported('the maximum is 0');
      const names = Array.from({ length: count }, (_, index) => `a${index}`);
      const parameters = [...names.map((one) => `${type} ${one}`), ...(fixed ? [fixed] : [])];
      const body = `float sum = 0;\n${names.map(use).join('\n')}\nPUT(1, (uint)sum);\nPUT(0, MARK);`;
      const plan = taking(name, parameters, body);
      const objects = [
        ...names.map((_, index) => object(index)),
        ...(fixed ? [image('CL_MEM_READ_ONLY')(0)] : []),
      ];
      return marks({ ...plan, args: objects.map((object) => handleArgument(device, object)) }, maximum, [
        plan.program.build,
      ]);
    });
  const image =
    (flags: string) =>
    (index: number): Call => {
      const format = struct(['cl_uint', 'CL_RGBA'], ['cl_uint', 'CL_UNORM_INT8']);
      return device.call('clCreateImage2D', [device.context, flags, format, 1, 1, 0, null], {
        name: `image-${index}`,
      });
    };
  const ORIGIN = '(int2)(0, 0)';
  const write = (name: string): string => `write_imagef(${name}, ${ORIGIN}, (float4)(0));`;

  many(
    'CL_DEVICE_MAX_CONSTANT_ARGS',
    '!custom',
    'constant',
    'constant float *',
    (name) => `sum += *${name};`,
    () =>
      device.call('clCreateBuffer', [device.context, 'CL_MEM_READ_ONLY', 4, null], { name: 'one-constant' }),
  );
  const sampler = (): Call =>
    device.call('clCreateSampler', [device.context, false, 'CL_ADDRESS_NONE', 'CL_FILTER_NEAREST']);
  many(
    'CL_DEVICE_MAX_READ_IMAGE_ARGS',
    'images',
    'read-only',
    'read_only image2d_t',
    (name) => `sum += get_image_width(${name});`,
    image('CL_MEM_READ_ONLY'),
  );
  many(
    'CL_DEVICE_MAX_WRITE_IMAGE_ARGS',
    'images',
    'write-only',
    'write_only image2d_t',
    write,
    image('CL_MEM_WRITE_ONLY'),
  );
  many(
    'CL_DEVICE_MAX_READ_WRITE_IMAGE_ARGS',
    'read-write-images',
    'read-write',
    'read_write image2d_t',
    write,
    image('CL_MEM_READ_WRITE'),
  );
  many(
    'CL_DEVICE_MAX_SAMPLERS',
    'images',
    'sampler',
    'sampler_t',
    (name) => `sum += read_imagef(picture, ${name}, ${ORIGIN}).x;`,
    sampler,
    'read_only image2d_t picture',
  );
});
