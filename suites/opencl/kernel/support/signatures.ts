/** Kernels that take every kind of argument, with what clGetKernelArgInfo must say of each. */
import { once } from '../../support/once.ts';

/** A kernel's parameter, with the endings of the names that clGetKernelArgInfo must give for it. */
export type Parameter = [
  declaration: string,
  type: string,
  address?: string,
  qualifiers?: string,
  access?: string,
];

/** The `#if` condition under which a kernel exists, and then its parameters. */
type Signature = [guard: string, ...Parameter[]];

export const ALWAYS = '1';
export const NEVER = '0';

export const TYPES = `typedef struct { int first, second; } Pair;
struct Block { char tag; float4 rows[5]; };
union Word { int whole; uchar bytes[4]; };
enum Side { LEFT, RIGHT };
typedef ushort Index;
`;

/** Longer than the fixed fields in which drivers have kept names. */
const LONG_NAME = 'with_a_name_that_is_longer_than_the_sixty_four_bytes_of_a_cl_name_version';
const MANY_ARGUMENTS = 70;

export const hasFeature = (name: string): string =>
  `__OPENCL_C_VERSION__ == 200 || defined(__opencl_c_${name})`;

const IMAGES = 'defined(__IMAGE_SUPPORT__)';
const image = (type: string, name: string): Parameter => [
  `read_only ${type} ${name}`,
  type,
  'GLOBAL',
  '',
  'READ_ONLY',
];

export const ODD_SPELLINGS: Parameter[] = [
  ['global int * volatile changing_pointer', 'int*', 'GLOBAL'],
  ['__global unsigned const * const restrict numbers', 'uint*', 'GLOBAL', 'CONST RESTRICT'],
  ['constant volatile char *letters', 'char*', 'CONSTANT', 'CONST VOLATILE'],
  ['constant unsigned char * restrict codes', 'uchar*', 'CONSTANT', 'CONST RESTRICT'],
  ['local const float   *   tile', 'float*', 'LOCAL', 'CONST'],
  ['private const volatile int number', 'int'],
];

export const ODD_TYPES = `struct imagedata { int width; };
typedef int unsigned_count, const_value, sampler_t_like;
`;

/** Names that a compiler uses itself, and names that start as a keyword does. */
export const ODD_NAMES: Parameter[] = [
  ['int entry', 'int'],
  ['int retval', 'int'],
  ['int _', 'int'],
  ['global struct imagedata *image', 'struct imagedata*', 'GLOBAL'],
  ['unsigned_count call', 'unsigned_count'],
  ['global const_value *constants', 'const_value*', 'GLOBAL'],
  ['sampler_t_like tmp', 'sampler_t_like'],
];

export const signatures = once((device): Record<string, Signature> => {
  // The embedded profile may go without 3D images, and then their type does not compile.
  const lacks3d = device.has('images') && device.reported('CL_DEVICE_IMAGE3D_MAX_DEPTH', 1).value === 0;
  const volume = lacks3d ? 'image2d_t' : 'image3d_t';
  const where = (features: string, guard = ALWAYS): string => (device.has(features) ? guard : NEVER);
  // A driver may give each argument eight bytes, and need some for itself.
  const room = Math.floor(device.reported('CL_DEVICE_MAX_PARAMETER_SIZE', 256).number / 12);
  const many = Array.from({ length: Math.max(Math.min(room, MANY_ARGUMENTS), 1) }, (_, index): Parameter => [
    `int n${index}`,
    'int',
  ]);
  return {
    takes_pointers: [
      ALWAYS,
      ['global float *results', 'float*', 'GLOBAL'],
      ['constant int4 *table', 'int4*', 'CONSTANT', 'CONST'],
      ['local volatile unsigned int *counter', 'uint*', 'LOCAL', 'VOLATILE'],
      ['global const Pair * restrict pairs', 'Pair*', 'GLOBAL', 'CONST RESTRICT'],
      ['global short * const fixed_pointer', 'short*', 'GLOBAL'],
      ['global const volatile half *halves', 'half*', 'GLOBAL', 'CONST VOLATILE'],
      ['local float2 * restrict scratch', 'float2*', 'LOCAL', 'RESTRICT'],
      ['global void *anything', 'void*', 'GLOBAL'],
    ],
    takes_values: [ALWAYS, ['const unsigned char n', 'uchar'], ['Pair pair', 'Pair']],
    takes_scalars: [
      ALWAYS,
      ['char letter', 'char'],
      ['unsigned short count', 'ushort'],
      ['float factor', 'float'],
      ['Index position', 'Index'],
    ],
    takes_vectors: [
      ALWAYS,
      ['uchar16 key', 'uchar16'],
      ['short2 corner', 'short2'],
      ['float8 weights', 'float8'],
    ],
    takes_vectors_of_three: [
      where('opencl-1.1+'),
      ['int3 cell', 'int3'],
      ['global float3 *points', 'float3*', 'GLOBAL'],
    ],
    takes_longs: [
      where('int64'),
      ['unsigned long total', 'ulong'],
      ['global long2 *ranges', 'long2*', 'GLOBAL'],
    ],
    takes_doubles: [where('opencl-1.2+', 'defined(cl_khr_fp64)'), ['double exact', 'double']],
    takes_struct: [where('!custom'), ['struct Block block', 'struct Block']],
    takes_aggregates: [
      ALWAYS,
      ['Pair range', 'Pair'],
      ['union Word word', 'union Word'],
      ['enum Side side', 'enum Side'],
      ['global struct Block *blocks', 'struct Block*', 'GLOBAL'],
    ],
    takes_many: [ALWAYS, ...many],
    [`kernel_${LONG_NAME}`]: [ALWAYS, [`int ${LONG_NAME}`, 'int']],
    takes_images: [
      IMAGES,
      [`${volume} volume`, volume, 'GLOBAL', '', 'READ_ONLY'],
      ['write_only image2d_t picture', 'image2d_t', 'GLOBAL', '', 'WRITE_ONLY'],
      ['sampler_t sampler', 'sampler_t'],
    ],
    takes_newer_images: [
      where('opencl-1.2+', IMAGES),
      image('image1d_t', 'line'),
      image('image1d_buffer_t', 'elements'),
      image('image1d_array_t', 'lines'),
      image('image2d_array_t', 'pictures'),
    ],
    takes_read_write_image: [
      `${IMAGES} && (${hasFeature('read_write_images')})`,
      ['read_write image2d_t canvas', 'image2d_t', 'GLOBAL', '', 'READ_WRITE'],
    ],
    takes_pipe: [
      hasFeature('pipes'),
      ['write_only pipe int packets', 'int', 'GLOBAL', 'PIPE', 'WRITE_ONLY'],
      ['pipe float4 arrivals', 'float4', 'GLOBAL', 'PIPE', 'READ_ONLY'],
    ],
    takes_queue: [hasFeature('device_enqueue'), ['queue_t children', 'queue_t']],
  };
});
