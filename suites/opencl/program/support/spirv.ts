/** The smallest SPIR-V module with a kernel. */
import { bytes, type Call, type OpenclDevice } from 'infocheck';

export const IL_KERNEL = 'from_il';

const [MAGIC, ADDRESSES, KERNEL, OPENCL_MODEL] = [0x07230203, 4, 6, 2];
const [VOID, SIGNATURE, FUNCTION, BLOCK, ID_BOUND] = [1, 2, 3, 4, 5];
const OP = {
  memoryModel: 14,
  entryPoint: 15,
  capability: 17,
  typeVoid: 19,
  typeFunction: 33,
  function: 54,
  functionEnd: 56,
  label: 248,
  return: 253,
};

const instruction = (code: number, ...rest: number[]): number[] => [
  ((rest.length + 1) << 16) | code,
  ...rest,
];

/** The versions in CL_DEVICE_IL_VERSION, oldest first, such as `1.2`. */
export function spirvVersions(device: OpenclDevice): string[] {
  const listed = device.reported('CL_DEVICE_IL_VERSION').value.match(/(?<=SPIR-V_)\d\.\d\b/g);
  return [...new Set(listed)].sort();
}

export function spirvModule(device: OpenclDevice, version: string): Buffer {
  const [major = 1, minor = 0] = version.split('.').map(Number);
  const name = Buffer.from(`${IL_KERNEL}\0`);
  const words = [
    [MAGIC, (major << 16) | (minor << 8), 0, ID_BOUND, 0],
    instruction(OP.capability, ADDRESSES),
    instruction(OP.capability, KERNEL),
    instruction(OP.memoryModel, device.reported('CL_DEVICE_ADDRESS_BITS').number / 32, OPENCL_MODEL),
    instruction(OP.entryPoint, KERNEL, FUNCTION, name.readUInt32LE(0), name.readUInt32LE(4)),
    instruction(OP.typeVoid, VOID),
    instruction(OP.typeFunction, SIGNATURE, VOID),
    instruction(OP.function, VOID, FUNCTION, 0, SIGNATURE),
    instruction(OP.label, BLOCK),
    instruction(OP.return),
    instruction(OP.functionEnd),
  ];
  // A module is made of the host's words.
  const module = Buffer.alloc(4 * words.flat().length);
  words.flat().forEach((word, index) => module.writeUInt32LE(word, 4 * index));
  return device.abi.byteOrder === 'big' ? module.swap32() : module;
}

export const ilFunction = (device: OpenclDevice): string =>
  device.has('opencl-2.1+') ? 'clCreateProgramWithIL' : 'clCreateProgramWithILKHR';

export function fromIl(device: OpenclDevice, version: string, name = `spirv-${version}`): Call {
  const module = spirvModule(device, version);
  return device.call(ilFunction(device), [device.context, bytes(module), module.length], {
    name,
    lane: 'builds',
  });
}

export const oldestSpirv = (device: OpenclDevice): string => spirvVersions(device)[0] ?? '1.0';
