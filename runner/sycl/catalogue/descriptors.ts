/** Looks up SYCL's descriptors, aspects and types. */
import catalogue from '../../generated/sycl-catalogue.ts';
import validators from '../../generated/sycl-validators.cjs';
import { addValidators } from '../../schemas/validators.ts';
import { suggestion } from '../../suggest.ts';
import type { Descriptor } from './model.ts';

addValidators(validators);

export const { extensionAspects: EXTENSION_ASPECTS, enums: syclEnums, types: syclTypes } = catalogue;

/** The aspects of SYCL 2020 itself. */
export const ASPECTS = Object.keys(syclEnums.aspect ?? {}).filter((aspect) => !(aspect in EXTENSION_ASPECTS));

let { descriptors } = catalogue;

/** Puts a list with users' entries in place of the bundled one. */
export function setDescriptors(all: Descriptor[]): void {
  descriptors = all;
}

export function allDescriptors(): Descriptor[] {
  return descriptors;
}

export function descriptorsOf(object: string): Descriptor[] {
  return descriptors.filter((descriptor) => descriptor.object === object);
}

/** Such as `device::name`. */
export function fullName({ object, name }: Descriptor): string {
  return `${object}::${name}`;
}

export function descriptorNamed(object: string, name: string): Descriptor {
  const own = descriptorsOf(object);
  const descriptor = own.find((one) => one.name === name);
  if (descriptor) return descriptor;
  const names = own.map((one) => one.name);
  throw new TypeError(`${name} is not a descriptor of the ${object}${suggestion(String(name), names)}`);
}
