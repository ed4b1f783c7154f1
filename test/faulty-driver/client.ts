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

function compute() {
  const context = make('clCreateContext', null, 1, devices, null, null, null);
  const queue = make('clCreateCommandQueue', context, device, 0, null);
  const errors = Buffer.alloc(8);
  make('clCreateBuffer', context, 0, 2 ** 50, null, errors);
  make('clCreateSampler', context, 0, 0x1130, 0x1140, errors.subarray(4));
  const buffer = make('clCreateBuffer', context, 0, 64, null, null);
  const source = ['kernel void k(global int *out) { out[0] = 11; out[1] = 22; }'];
  const create = opencl.func(
    'uint64_t clCreateProgramWithSource(uint64_t, int, const char **, void *, void *)',
  );
  const program = create(context, 1, source, null, null);
  status('clBuildProgram', program, 0, null, null, null, null);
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
console.log(JSON.stringify(job === 'compute' ? compute() : JSON.parse(calls).map(ask)));
