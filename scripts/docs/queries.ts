/** docs/queries.md: OpenCL's queries and features, and SYCL's descriptors and functions. */
import type { Limit, Query } from '../../runner/opencl/catalogue/model.ts';
import { features, queries } from '../../runner/opencl/catalogue/queries.ts';
import catalogue from '../../schemas/sycl/functions.json' with { type: 'json' };
import type { Descriptor } from '../../runner/sycl/catalogue/model.ts';
import { descriptors } from '../../runner/sycl/catalogue/tables.ts';
import { fullName } from '../../runner/sycl/catalogue/descriptors.ts';
import { groupBy } from '../../runner/report/results.ts';
import { code, generatedPage, table } from './markdown.ts';

function describeLimit({ allowed, when, advisory }: Limit): string {
  const level = advisory === 'true' ? ' (warns)' : advisory ? ` (warns with ${code(advisory)})` : '';
  return `${when ? `${code(when)}: ` : ''}${allowed.replaceAll('_', '\\_')}${level}`;
}

function row(query: Query): string[] {
  const notes = [
    query.aliases.length > 0 && `also ${query.aliases.map(code).join(', ')}`,
    query.unaskable && `not asked: ${query.unaskable}`,
    query.advisory && 'undocumented: faults warn',
    query.volatile && 'volatile',
    ...query.limits.map(describeLimit),
  ];
  return [
    `[${code(query.name)}](${query.link})`,
    `0x${query.value.toString(16).toUpperCase().padStart(4, '0')}`,
    code(query.type),
    query.when === 'opencl-1.0+' ? '' : code(query.when),
    notes.filter(Boolean).join('<br>'),
  ];
}

function descriptorRow(descriptor: Descriptor): string[] {
  const { type, when, extension, opencl } = descriptor;
  return [fullName(descriptor), type, when ?? extension, opencl?.query].map((cell) =>
    cell ? code(cell) : '',
  );
}

function functionsRow([topic, places]: [string, Record<string, string[]>]): string[] {
  return [code(topic), Object.values(places).flat().map(code).join('<br>')];
}

export function queriesPage(): string {
  const featureRows = Object.entries(features).map(([name, { description, query, otherwise }]) => [
    code(name),
    description,
    [query, otherwise].flatMap((source) => (source ? code(source) : [])).join(', else '),
  ]);
  return generatedPage('Queries', [
    `This page lists the ${queries.length} OpenCL queries that infocheck knows, by function, and then the features and SYCL's descriptors and functions. "Needs" gives the [features](catalogue.md#features) with which a driver must answer. For the rules of one query, run \`infocheck explain CL_DEVICE_MAX_SAMPLERS\`.`,
    ...[...groupBy(queries, ({ entryPoint }) => entryPoint)].flatMap(([entryPoint, own]) => [
      `## ${entryPoint}`,
      table(['Query', 'Value', 'Type', 'Needs', 'Limits and notes'], own.map(row)),
    ]),
    '## Features',
    table(['Feature', 'Meaning', 'Follows from'], featureRows),
    '## SYCL descriptors',
    table(['Descriptor', 'Type', 'Needs', 'OpenCL counterpart'], descriptors.map(descriptorRow)),
    '## SYCL functions',
    'A name in braces stands for each of its values in `schemas/sycl/functions.json`, and `[]` for a `std::vector`.',
    table(['Topic', 'Functions'], Object.entries(catalogue.functions).map(functionsRow)),
  ]);
}
