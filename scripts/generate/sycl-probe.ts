/** The probe's sources as text that the runner carries, with the part that the catalogue decides. */
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Descriptor, SyclCatalogue } from '../../runner/sycl/catalogue/model.ts';
import { dataModule, type GeneratedFiles } from './schema-files.ts';

const SOURCES = join(import.meta.dirname, '../../runner/sycl/probe');

function enumerators(type: string, members: string[]): string {
  return `template <> Members<${type}> members() {
  Members<${type}> all;
  ${members.map((member) => `MEMBER(${member})`).join(' ')}
  addExtensions(all);
  return all;
}`;
}

/** `struct NAME` finds the implementation's descriptor, or else declares an incomplete type. */
function lookUp({ object, name }: Descriptor, index: number): string {
  return `namespace found${index} { using namespace sycl::info::${object}; using Param = struct ${name}; }`;
}

function definition({ object, name }: Descriptor, index: number): string {
  return `  defineDescriptor<${object}_call, found${index}::Param>("${object}::${name}", 0);`;
}

export function generateSyclProbe(
  { descriptors, enums }: SyclCatalogue,
  spelling: (type: string) => string,
): GeneratedFiles {
  const types = [...new Set(descriptors.map(({ type }) => type))];
  const catalogue = [
    ...Object.entries(enums).map(([type, members]) => enumerators(spelling(type), Object.keys(members))),
    '#include "questions.hpp"',
    'std::vector<std::string> spellingsOf(const std::type_info &type) {',
    '  std::vector<std::string> names;',
    ...types.map((type) => `  if (type == typeid(${type})) names.push_back("${type}");`),
    '  return names;',
    '}',
    ...descriptors.map(lookUp),
    'void defineDescriptors() {',
    ...descriptors.map(definition),
    '}\n',
  ];
  const sources = {
    ...Object.fromEntries(
      readdirSync(SOURCES).map((name) => [name, readFileSync(join(SOURCES, name), 'utf8')]),
    ),
    'catalogue.inc': catalogue.join('\n'),
  };
  return {
    'sycl-probe.ts': dataModule(sources, 'Record<string, string>', ''),
  };
}
