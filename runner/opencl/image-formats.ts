/** The image formats that a device has listed in the course of a run. */
import type { DeviceRecord, FeatureList } from '../report/model.ts';
import { ANY_ABI, answerType } from './catalogue/c-types.ts';
import { decode } from './catalogue/decode.ts';
import { isOutput, isReference, type Evidence } from './recipe.ts';

const ACCESS: Record<string, string> = {
  CL_MEM_READ_ONLY: 'read-only',
  CL_MEM_WRITE_ONLY: 'write-only',
  CL_MEM_READ_WRITE: 'read-write',
  CL_MEM_KERNEL_READ_AND_WRITE: 'kernel-read-and-write',
};

export function listedFormats({ evidence, abi = ANY_ABI }: DeviceRecord): FeatureList['formats'] {
  const formats: Record<string, Record<string, string>[]> = {};
  for (const { call, args, status, outputs } of Object.values(evidence) as Evidence[]) {
    if (call !== 'clGetSupportedImageFormats' || status !== 0 || !outputs) continue;
    const [context = null, flags, type, length, list = null] = args;
    const [access, shape] = [ACCESS[String(flags)], /^CL_MEM_OBJECT_IMAGE(\w+)$/.exec(String(type))?.[1]];
    if (!access || !shape || !isReference(context) || !/^context-[\da-f]+$/.test(context.ref)) continue;
    const use = `${access}/${shape.toLowerCase()}`;
    const count = decode(outputs.at(-1)!.bytes, answerType('cl_uint', abi));
    if (count === 0) formats[use] ??= [];
    if (!isOutput(list) || count !== length) continue;
    const room = decode(outputs[0]!.bytes, answerType(list.out, abi)) as Record<string, string>[];
    // A faulty driver counts only as many formats as it was offered room for.
    if (Number(length) > (formats[use]?.length ?? 0)) formats[use] = room.slice(0, Number(length));
  }
  const nameOf = (format: object): string => Object.values(format).join('/').replace(/\bCL_/g, '');
  const uses = Object.keys(formats)
    .sort()
    .map((use) => [use, formats[use]!.map(nameOf).join(' ')]);
  return uses.length > 0 ? Object.fromEntries(uses) : undefined;
}
