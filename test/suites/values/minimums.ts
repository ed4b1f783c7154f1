const [K, M] = [1024, 1024 ** 2];

type Gate = 'always' | 'images' | 'optional';

/** The specification's minimums, written apart from the catalogue: full 1.0, 1.1, 2.0+; embedded 1.x, 2.0+. */
const MINIMUMS: [query: string, Gate, ...floors: number[]][] = [
  ['MAX_COMPUTE_UNITS', 'always', 1, 1, 1, 1, 1],
  ['MAX_WORK_ITEM_DIMENSIONS', 'always', 3, 3, 3, 3, 3],
  ['MAX_WORK_GROUP_SIZE', 'always', 1, 1, 1, 1, 1],
  ['MAX_MEM_ALLOC_SIZE', 'always', 128 * M, 128 * M, 32 * M, M, 32 * M],
  ['MAX_PARAMETER_SIZE', 'always', 256, K, K, 256, 256],
  ['MEM_BASE_ADDR_ALIGN', 'always', 0, K, K, 512, 512],
  ['MIN_DATA_TYPE_ALIGN_SIZE', 'always', 0, 128, 128, 64, 64],
  ['MAX_CONSTANT_BUFFER_SIZE', 'always', 64 * K, 64 * K, 64 * K, K, K],
  ['MAX_CONSTANT_ARGS', 'always', 8, 8, 8, 4, 4],
  ['LOCAL_MEM_SIZE', 'always', 16 * K, 32 * K, 32 * K, K, K],
  ['PRINTF_BUFFER_SIZE', 'always', 0, M, M, K, K],
  ['MAX_READ_IMAGE_ARGS', 'images', 128, 128, 128, 8, 8],
  ['MAX_WRITE_IMAGE_ARGS', 'images', 8, 8, 64, 1, 8],
  ['MAX_READ_WRITE_IMAGE_ARGS', 'images', 0, 0, 64, 0, 8],
  ['IMAGE2D_MAX_WIDTH', 'images', 8192, 8192, 16384, 2048, 2048],
  ['IMAGE2D_MAX_HEIGHT', 'images', 8192, 8192, 16384, 2048, 2048],
  ['IMAGE3D_MAX_WIDTH', 'images', 2048, 2048, 2048, 0, 2048],
  ['IMAGE3D_MAX_HEIGHT', 'images', 2048, 2048, 2048, 0, 2048],
  ['IMAGE3D_MAX_DEPTH', 'images', 2048, 2048, 2048, 0, 2048],
  ['IMAGE_MAX_BUFFER_SIZE', 'images', 0, 64 * K, 64 * K, 2048, 2048],
  ['IMAGE_MAX_ARRAY_SIZE', 'images', 0, 2048, 2048, 256, 256],
  ['MAX_SAMPLERS', 'images', 16, 16, 16, 8, 8],
  ['MAX_GLOBAL_VARIABLE_SIZE', 'optional', 0, 0, 64 * K, 0, 64 * K],
  ['MAX_PIPE_ARGS', 'optional', 0, 0, 16, 0, 16],
  ['PIPE_MAX_ACTIVE_RESERVATIONS', 'optional', 0, 0, 1, 0, 1],
  ['PIPE_MAX_PACKET_SIZE', 'optional', 0, 0, K, 0, K],
  ['QUEUE_ON_DEVICE_PREFERRED_SIZE', 'optional', 0, 0, 16 * K, 0, 16 * K],
  ['QUEUE_ON_DEVICE_MAX_SIZE', 'optional', 0, 0, 256 * K, 0, 64 * K],
  ['MAX_ON_DEVICE_QUEUES', 'optional', 0, 0, 1, 0, 1],
  ['MAX_ON_DEVICE_EVENTS', 'optional', 0, 0, K, 0, K],
];

/** The least that a device may report. `optional` is what OpenCL 2.0 brought and 3.0 made optional. */
export function minimumsOf(version: number, isEmbedded: boolean, has: Record<Gate | 'int64', boolean>) {
  const column = isEmbedded ? (version < 2 ? 3 : 4) : version < 1.1 ? 0 : version < 2 ? 1 : 2;
  const entries = MINIMUMS.map(([query, gate, ...floors]) => {
    const isWidened = isEmbedded && has.int64 && query.includes('ALIGN');
    return [`CL_DEVICE_${query}`, has[gate] ? floors[column]! * (isWidened ? 2 : 1) : 0] as const;
  });
  const unbound = version < 1.1 ? /ALIGN/ : undefined;
  return Object.fromEntries(entries.filter(([query]) => !unbound?.test(query)));
}
