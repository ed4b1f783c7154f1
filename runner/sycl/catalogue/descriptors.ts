/** Looks up SYCL's descriptors, aspects and types. */
import EXTENSION_ASPECTS from '../../generated/sycl-aspects.ts';
import syclEnums from '../../generated/sycl-enums.ts';
import syclTypes from '../../generated/sycl-types.ts';
import type { Descriptor } from './model.ts';

export { EXTENSION_ASPECTS, syclEnums, syclTypes };

/** The aspects of SYCL 2020 itself. */
export const ASPECTS = Object.keys(syclEnums.aspect ?? {}).filter((aspect) => !(aspect in EXTENSION_ASPECTS));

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
