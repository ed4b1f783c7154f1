/** Splits devices into sub-devices. */
import { array, expectStatus, out, setUp, unsupported, untested } from 'infocheck';
import type { Call, Handle, Input, OpenclDevice } from 'infocheck';

export const EQUALLY = 'CL_DEVICE_PARTITION_EQUALLY';
export const BY_COUNTS = 'CL_DEVICE_PARTITION_BY_COUNTS';
export const BY_AFFINITY = 'CL_DEVICE_PARTITION_BY_AFFINITY_DOMAIN';
export const NEXT_DOMAIN = 'CL_DEVICE_AFFINITY_DOMAIN_NEXT_PARTITIONABLE';
export const MEMORY_DOMAINS = ['NUMA', 'L4_CACHE', 'L3_CACHE', 'L2_CACHE', 'L1_CACHE'].map(
  (level) => `CL_DEVICE_AFFINITY_DOMAIN_${level}`,
);
/** Where clCreateSubDevices exists, and the specification fixes what it does. */
export const HAS_PARTITIONING = 'opencl-1.2+ && platform-opencl-1.2+ && !custom';

/** Bounds the recipes where a device reports an absurd number of compute units. */
const MOST_UNITS = 4096;

export interface Partition {
  /** Its elements are the sub-devices, and output 1 is their number. */
  call: Call;
  list: Input[];
  parent: Handle;
}

/** Ends the case. How a CPU device can be split is up to its host, and not a claim of its own. */
export function notOffered(device: OpenclDevice, message: string): never {
  return device.has('cpu') ? untested(message) : unsupported(message);
}

export function computeUnits(device: OpenclDevice): number {
  const units = device.reported('CL_DEVICE_MAX_COMPUTE_UNITS').number;
  return units >= 1 && units <= MOST_UNITS ? units : untested(`needs 1 to ${MOST_UNITS} compute units`);
}

const mostParts = (device: OpenclDevice): number =>
  device.reported('CL_DEVICE_PARTITION_MAX_SUB_DEVICES').number;

export function partition(
  device: OpenclDevice,
  name: string,
  list: Input[],
  parent: Handle = device,
  caseName?: string,
): Partition {
  const room = computeUnits(device) + 1;
  const outputs = [room, out(`cl_device_id[${room}]`), out('cl_uint')];
  const properties = array('cl_device_partition_property', list);
  return {
    call: device.call('clCreateSubDevices', [parent, properties, ...outputs], { name, case: caseName }),
    list,
    parent,
  };
}

export const byCounts = (counts: number[]): Input[] => [BY_COUNTS, ...counts, 0, 0];

function needsTwoParts(device: OpenclDevice): void {
  if (Math.min(computeUnits(device), mostParts(device)) < 2)
    notOffered(device, 'the device cannot be split in two');
}

/** Sizes that the device should be able to give: the `counts` of two parts, and that of `each` equal part. */
export function partSizes(device: OpenclDevice): { counts: number[]; each: number } {
  needsTwoParts(device);
  const units = computeUnits(device);
  // Halving three compute units gives three parts, which may be too many.
  const each = units === 3 && mostParts(device) === 2 ? 2 : Math.floor(units / 2);
  return { counts: [units - 1, 1], each };
}

/** For a split that the hardware need not allow, although its scheme is supported. */
export async function ifPossible(attempt: Partition): Promise<Partition> {
  const { status } = await attempt.call.result();
  if (status.value === 'CL_DEVICE_PARTITION_FAILED') untested('the device cannot be split in this way');
  await expectStatus(attempt.call, 'CL_SUCCESS');
  return attempt;
}

/** One part with all the compute units, of the root or of such a part. A driver may refuse it, with any error. */
export async function whole(
  device: OpenclDevice,
  outer?: Partition,
  name = 'whole',
  caseName?: string,
): Promise<Partition> {
  needsTwoParts(device);
  const attempt = partition(
    device,
    name,
    [EQUALLY, computeUnits(device), 0],
    outer?.call.element(0),
    caseName,
  );
  return (await attempt.call.result()).succeeded
    ? attempt
    : unsupported('a whole device is refused as a part');
}

/** Splits the first sub-device of `outer`, if that lists the scheme. */
export async function splitAgain(
  device: OpenclDevice,
  name: string,
  outer: Partition,
  list: Input[],
): Promise<Partition> {
  const parent = outer.call.element(0);
  const schemes = await parent.ask('CL_DEVICE_PARTITION_PROPERTIES');
  if (!schemes.succeeded || !schemes.value.includes(list[0] as string))
    notOffered(device, 'a sub-device cannot be split');
  return ifPossible(partition(device, name, list, parent));
}

/** A split of a sub-device that has all the compute units. */
export async function nestedPart(device: OpenclDevice, name: string): Promise<Partition> {
  const outer = await whole(device, undefined, `above-${name}`);
  return setUp(() => splitAgain(device, name, outer, [EQUALLY, partSizes(device).each, 0]));
}

/** Sub-devices of one compute unit each: all that there can be, or two where a device allows fewer. */
export function singleUnitsList(device: OpenclDevice): Input[] {
  needsTwoParts(device);
  if (device.has('partition-equally') && mostParts(device) >= computeUnits(device)) return [EQUALLY, 1, 0];
  if (!device.has('partition-by-counts'))
    notOffered(device, 'the device cannot be split into single compute units');
  return byCounts([1, 1]);
}

export const singleUnits = (device: OpenclDevice): Partition =>
  partition(device, 'single-units', singleUnitsList(device));

export function affinityDomains(device: OpenclDevice): string[] {
  return device.reported('CL_DEVICE_PARTITION_AFFINITY_DOMAIN').value;
}

/** Sub-devices by the first listed scheme, for rules that hold whatever the scheme. */
export async function anyPartition(device: OpenclDevice, name: string): Promise<Partition> {
  if (device.has('partition-equally')) return partition(device, name, [EQUALLY, partSizes(device).each, 0]);
  if (device.has('partition-by-counts')) return partition(device, name, byCounts(partSizes(device).counts));
  device.needs('partition-by-affinity');
  return ifPossible(partition(device, name, [BY_AFFINITY, affinityDomains(device)[0] ?? NEXT_DOMAIN, 0]));
}

/** Splits whose first parts differ in size: half of the compute units, one of them, and all but one. */
export async function partsOfEachSize(device: OpenclDevice): Promise<Partition[]> {
  const usual = await anyPartition(device, 'used');
  if (!device.has('partition-by-counts') || computeUnits(device) < 3) return [usual];
  return [usual, singleUnits(device), partition(device, 'by-counts', byCounts(partSizes(device).counts))];
}
