/** Image formats: the sizes of their elements, and those that a device lists. */
import { expect, out, struct, type Fact, type Input, type OpenclDevice } from 'infocheck';

export type Format = { image_channel_order: string; image_channel_data_type: string };

export const format = (order: string, type: string): Format => ({
  image_channel_order: order,
  image_channel_data_type: type,
});

export const nameOf = (one: Format): string => `${one.image_channel_order}/${one.image_channel_data_type}`;

/** Gives each format the name of its case, such as `RGBA-UNORM_INT8`. */
export const asCases = (formats: Format[]): [string, Format][] =>
  formats.map((one) => [nameOf(one).replace(/\bCL_/g, ''), one]);

export const formatArgument = (one: Format): Input =>
  struct(['cl_channel_order', one.image_channel_order], ['cl_channel_type', one.image_channel_data_type]);

export const RGBA8 = format('CL_RGBA', 'CL_UNORM_INT8');

const CHANNELS: [RegExp, number][] = [
  [/^CL_(R|A|INTENSITY|LUMINANCE|DEPTH)$/, 1],
  [/^CL_(RG|RA)$/, 2],
  [/^CL_(s?RGBA|s?BGRA|ARGB|ABGR)$/, 4],
];
const CHANNEL_BYTES: [RegExp, number][] = [
  [/_INT8$/, 1],
  [/_INT16$|^CL_HALF_FLOAT$/, 2],
  [/_INT32$|^CL_FLOAT$/, 4],
];
const PACKED_BYTES: [RegExp, number][] = [
  [/_SHORT_5[56]5$/, 2],
  [/_101010/, 4],
];

const lookUp = (table: [RegExp, number][], name: string): number =>
  table.find((row) => row[0].test(name))?.[1] ?? 0;

/** 0 where the size is not settled: padded, planar and vendors' formats. */
export function elementSize({ image_channel_order: order, image_channel_data_type: type }: Format): number {
  return lookUp(PACKED_BYTES, type) || lookUp(CHANNELS, order) * lookUp(CHANNEL_BYTES, type);
}

/** Far more than there are pairs of a channel order and a channel type. */
const MOST_FORMATS = 4096;

export const formatCount = (device: OpenclDevice, flags: string, type: string): Promise<Fact<number>> =>
  device.call('clGetSupportedImageFormats', [device.context, flags, type, 0, null, out('cl_uint')]).read();

/** Asks for the count and then for the list. */
export async function listFormats(
  device: OpenclDevice,
  type: string,
  flags = 'CL_MEM_READ_ONLY',
): Promise<Fact<Format[]>> {
  const count = await formatCount(device, flags, type);
  if (count.value === 0) return count.as('the list of', () => []);
  expect(count).to.be.at.most(MOST_FORMATS);
  const outputs = [count.value, out(`cl_image_format[${count.value}]`), out('cl_uint')];
  const call = device.call('clGetSupportedImageFormats', [device.context, flags, type, ...outputs]);
  return call.read<Format[]>();
}

/** A few formats of known size that between them have every channel order and channel type. */
export function sampleOf(formats: Format[]): Format[] {
  const seen = new Set<string>();
  const addsSomething = (one: Format): boolean => {
    const before = seen.size;
    return seen.add(one.image_channel_order).add(one.image_channel_data_type).size > before;
  };
  return formats.filter(elementSize).filter(addsSomething);
}
