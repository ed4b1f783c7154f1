/** A plain OpenCL application: runs the job named by its arguments and prints the outcome as JSON. */
import koffi from 'koffi';

const opencl = koffi.load('libOpenCL.so.1');
type Argument = number | bigint | Buffer | null;

function call(name: string, returns: string, ...args: Argument[]) {
  const types = args.map((arg) => (arg instanceof Buffer ? 'void *' : 'uint64_t'));
  return opencl.func(name, returns, types)(...args.map((arg) => arg ?? 0));
}
const make = (name: string, ...args: Argument[]) => call(name, 'uint64_t', ...args);
const status = (name: string, ...args: Argument[]) => call(name, 'int', ...args);

const platform = Buffer.alloc(8);
const devices = Buffer.alloc(8);
status('clGetPlatformIDs', 1, platform, null);
status('clGetDeviceIDs', platform.readBigUInt64LE(), 0xffffffff, 1, devices, null);
const device = devices.readBigUInt64LE();

/** The status, the reported size, and the first 8 bytes of a buffer that began as 0xEE. */
function ask([query, size, hasBuffer]: [number, number, boolean]) {
  const buffer = Buffer.alloc(64, 0xee);
  const reported = Buffer.alloc(8);
  const code = status('clGetDeviceInfo', device, query, size, hasBuffer ? buffer : null, reported);
  return [code, Number(reported.readBigUInt64LE()), buffer.toString('hex', 0, 8)];
}

function built(context: bigint, source: string, callback: bigint | null = null) {
  const create = opencl.func(
    'uint64_t clCreateProgramWithSource(uint64_t, int, const char **, void *, void *)',
  );
  const program = create(context, 1, [source], null, null);
  status('clBuildProgram', program, 0, null, null, callback, null);
  return program;
}

/** A query's answer as a number, or its error. */
function number(name: string, object: bigint, query: number) {
  const answer = Buffer.alloc(8);
  return status(name, object, query, 8, answer, null) || Number(answer.readBigUInt64LE());
}

const [NUM_ARGS, PROGRAM_DEVICES, MAX_SAMPLERS, START, END] = [0x1191, 0x1162, 0x1018, 0x1282, 0x1283];

/** Asks the same things of objects of several shapes. */
function shapes() {
  const context = make('clCreateContext', null, 1, devices, null, null, null);
  let inCallback;
  const callback = koffi.register(
    (program: bigint) => (inCallback = number('clGetProgramInfo', program, PROGRAM_DEVICES)),
    koffi.pointer(koffi.proto('void Built(uint64_t, void *)')),
  );
  const source = `typedef struct { int a, b; } pair;
    kernel void plain(global pair *p, uint4 u, float f) {} kernel void by_value(int i, pair p) {}`;
  const program = built(context, source, koffi.address(callback));
  const kernels = ['plain', 'by_value'].map((name) =>
    make('clCreateKernel', program, Buffer.from(`${name}\0`), null),
  );

  const parts = Buffer.alloc(16);
  const byCounts = Buffer.from(BigUint64Array.of(0x1087n, 1n, 2n, 0n, 0n).buffer);
  status('clCreateSubDevices', device, byCounts, 2, parts, null);

  const queue = make('clCreateCommandQueue', context, device, 2, null);
  const buffer = make('clCreateBuffer', context, 0, 8, null, null);
  const events = ['clEnqueueWriteBuffer', 'clEnqueueReadBuffer'].map((name) => {
    const event = Buffer.alloc(8);
    status(name, queue, buffer, 1, 0, 8, Buffer.alloc(8), 0, null, event);
    return event.readBigUInt64LE();
  });
  return {
    programDevices: [inCallback, number('clGetProgramInfo', program, PROGRAM_DEVICES)],
    kernelArguments: kernels.map((kernel) => number('clGetKernelInfo', kernel, NUM_ARGS)),
    samplers: [device, ...new BigUint64Array(parts.buffer, parts.byteOffset, 2)].map((one) =>
      number('clGetDeviceInfo', one, MAX_SAMPLERS),
    ),
    times: events.map((event) =>
      [START, END].map((query) => number('clGetEventProfilingInfo', event, query)),
    ),
  };
}

function compute() {
  const context = make('clCreateContext', null, 1, devices, null, null, null);
  const queue = make('clCreateCommandQueue', context, device, 0, null);
  const errors = Buffer.alloc(8);
  make('clCreateBuffer', context, 0, 2 ** 50, null, errors);
  make('clCreateSampler', context, 0, 0x1130, 0x1140, errors.subarray(4));
  const buffer = make('clCreateBuffer', context, 0, 64, null, null);
  const program = built(context, 'kernel void k(global int *out) { out[0] = 11; out[1] = 22; }');
  const kernel = make('clCreateKernel', program, Buffer.from('k\0'), null);
  status('clSetKernelArg', kernel, 0, 8, Buffer.from(BigUint64Array.of(BigInt(buffer)).buffer));
  status('clEnqueueTask', queue, kernel, 0, null, null);
  const read = Buffer.alloc(8);
  status('clEnqueueReadBuffer', queue, buffer, 1, 0, 8, read, 0, null, null);
  const mapped = make('clEnqueueMapBuffer', queue, buffer, 1, 1, 0, 8, 0, null, null, null);
  return {
    hugeBuffer: errors.readInt32LE(0),
    sampler: errors.readInt32LE(4),
    read: [read.readInt32LE(0), read.readInt32LE(4)],
    mapped: koffi.decode(BigInt(mapped), 'int'),
    unmap:
      status('clEnqueueUnmapMemObject', queue, buffer, mapped, 0, null, null) + status('clFinish', queue),
  };
}

const [job, calls = '[]'] = process.argv.slice(2);
console.log(JSON.stringify(job === 'ask' ? JSON.parse(calls).map(ask) : { compute, shapes }[job!]!()));
