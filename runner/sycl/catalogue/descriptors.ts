import { UserError } from '../../errors.ts';
import EXTENSION_ASPECTS from '../../generated/sycl-aspects.ts';
import syclEnums from '../../generated/sycl-enums.ts';
import syclTypes from '../../generated/sycl-types.ts';
import type { Descriptor } from './model.ts';

export { EXTENSION_ASPECTS, syclEnums, syclTypes };

/** Those of SYCL 2020. */
export const ASPECTS = Object.keys(syclEnums.aspect ?? {}).filter((aspect) => !(aspect in EXTENSION_ASPECTS));

export const REVISION_PARAM = 'sycl-revision';
const REVISIONS = ['11', '12'];

let tables: typeof import('./tables.ts') | undefined;

/** Must come before any use of descriptors. A run without SYCL never loads them. */
export async function loadSyclCatalogue(): Promise<void> {
  const bundled = await import('./tables.ts');
  tables ??= bundled;
}

/** Puts a catalogue with users' entries in place of the bundled one. */
export function setSyclCatalogue(catalogue: NonNullable<typeof tables>): void {
  tables = catalogue;
}

function loaded(): NonNullable<typeof tables> {
  if (!tables) throw new TypeError("use SYCL's descriptors inside a factory for SYCL");
  return tables;
}

export function allDescriptors(): Descriptor[] {
  return loaded().descriptors;
}

export function descriptorsOf(object: string): Descriptor[] {
  return allDescriptors().filter((descriptor) => descriptor.object === object);
}

/** Such as `device::name`. */
export function fullName({ object, name }: Descriptor): string {
  return `${object}::${name}`;
}

export function descriptorNamed(object: string, name: string): Descriptor {
  const descriptor = descriptorsOf(object).find((one) => one.name === name);
  if (!descriptor) throw new TypeError(`info::${object}::${name} is not in the catalogue`);
  return descriptor;
}

export function conforms({ validator }: { validator: number }, value: unknown): boolean {
  return loaded().validators[`v${validator}`]?.(value) ?? false;
}

/** The revision of SYCL 2020 that the parameter names. Undefined stands for any of them. */
export function revisionOf(text = 'any'): number | undefined {
  if (text === 'any') return undefined;
  if (REVISIONS.includes(text)) return Number(text);
  throw new UserError(`--param ${REVISION_PARAM}=${text}: choose from any, ${REVISIONS.join(', ')}`);
}
