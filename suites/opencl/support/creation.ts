import { check, type OpenclDevice, type Rule } from 'infocheck';
import { Collection, type Specimen } from './specimen-collection.ts';

/** For a kind of object of which only some specimens are this file's to make. */
export function checkCreation(device: OpenclDevice, specimen: Specimen, rule: Partial<Rule>): void {
  const { name, when } = specimen;
  check(`create/${name}`, { rule: `This legal object can be made: ${name}.`, when, ...rule }, () =>
    new Collection(device, [specimen]).one(specimen),
  );
}
