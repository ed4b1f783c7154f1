/** A standalone C program that shows one result's fault, derived from the evidence that the result cites. */
import { queryStep } from '../answers.ts';
import { findSignature } from '../functions.ts';
import { START_UP_KEY } from '../../core/evidence.ts';
import type { Evidence, StartUp } from '../recipe.ts';
import { ANY_ABI, answerType } from '../catalogue/c-types.ts';
import { findQuery } from '../catalogue/queries.ts';
import { UserError } from '../../errors.ts';
import type { Citation, DeviceRecord, Result } from '../../report/model.ts';
import { commentText, cString } from './c-text.ts';
import { C_TYPES, CallWriter } from './calls.ts';
import { helpersFor } from './helpers.ts';
import { ObservationWriter } from './observations.ts';

const HEADERS = ['signal.h', 'stddef.h', 'stdint.h', 'stdio.h', 'stdlib.h', 'string.h', 'unistd.h'];
const MOST_DEVICES = 256;

/** A dump has values and no evidence, but the calls behind its values are known. */
function stepFinder(record: DeviceRecord): (key: string) => Evidence {
  return (key) => {
    const [owner = '', name = ''] = key.split('/');
    const query = findQuery(name);
    const step = record.evidence[key] ?? (query && queryStep(query, 'value', [{ ref: owner }]));
    if (!step) throw new UserError(`the report lacks the evidence ${key}`);
    return step as Evidence;
  };
}

/** Makes a citation of one of the record's own values say what that value is, whatever the evidence holds. */
function withRecordedValue(citation: Citation, record: DeviceRecord): Citation {
  const name = citation.step.replace(`${record.kind}/`, '');
  const recorded =
    citation.facet === 'value'
      ? record.values[name]
      : citation.facet === 'status'
        ? record.errors[name]
        : undefined;
  return citation.expected || recorded === undefined || !record.importedFrom
    ? citation
    : { ...citation, expected: { noneOf: [recorded] } };
}

function prototypes(code: string): string[] {
  const names = new Set([...code.matchAll(/\b(cl[A-Z]\w*?)(?:_function)?\b/g)].map(([, name = '']) => name));
  return [...names].sort().flatMap((name) => {
    const signature = findSignature(name);
    if (!signature) return [];
    const result = { status: 'int32_t ', ptr: 'void *', void: 'void ' }[signature.result];
    const parameters = signature.parameters.map((kind) => C_TYPES[kind]).join(', ');
    return signature.origin === 'extension'
      ? `typedef ${result}(*${name}_function)(${parameters});`
      : `${result}${name}(${parameters});`;
  });
}

function opening(record: DeviceRecord, platform: DeviceRecord, namesHandles: boolean): string[] {
  const { deviceIndex = Number(record.index?.split(':')[1] ?? 0) } = (record.evidence[START_UP_KEY] ??
    {}) as StartUp;
  const isDevice = record.kind === 'device';
  return [
    `void *platform = find_platform(argc > 1 ? argv[1] : NULL, ${cString(platform.name)},\n      ${cString(platform.version ?? '')});`,
    'set_up("Finding the platform", platform != NULL);',
    `void *devices[${MOST_DEVICES}] = {0};`,
    `clGetDeviceIDs(platform, 0xFFFFFFFF /* CL_DEVICE_TYPE_ALL */, ${MOST_DEVICES}, devices, NULL);`,
    ...(isDevice
      ? [
          `void *device = devices[argc > 2 ? atoi(argv[2]) % ${MOST_DEVICES} : ${Number(deviceIndex)}];`,
          'set_up("Finding the device", device != NULL);',
        ]
      : []),
    ...(namesHandles
      ? [
          'name(platform, 1, "platform");',
          ...(isDevice ? ['name(device, 1, "device");'] : []),
          `for (int each = 0; each < ${MOST_DEVICES} && devices[each]; each++) {`,
          '  char *text = malloc(16);',
          '  sprintf(text, "device-%d", each);',
          '  name(devices[each], 1, text);',
          '}',
        ]
      : []),
  ];
}

function holdsHandles(step: Evidence): boolean {
  return !('ask' in step) || ['handle', 'property'].includes(answerType(step.type, ANY_ABI).element.form);
}

export function reproducer(result: Result, record: DeviceRecord, platform: DeviceRecord): string {
  const stepAt = stepFinder(record);
  const citations = (result.citations ?? []).filter(({ step }) => step !== START_UP_KEY);
  const isStartUp = citations.length === 0;
  const namesHandles = citations.some(({ step, facet }) => facet === 'value' && holdsHandles(stepAt(step)));
  const writer = new CallWriter(stepAt, namesHandles, record.abi ?? ANY_ABI);
  const observations = new ObservationWriter(writer, stepAt, new Set(citations.map(({ step }) => step)));
  for (const citation of citations) observations.write(withRecordedValue(citation, record));
  const finding = opening(record, platform, namesHandles);
  const body = [
    'int faulty = 1;',
    ...(isStartUp
      ? ['watch("Listing the platform and its devices");', ...finding, 'faulty &= survived();']
      : finding),
    '',
    ...writer.statements,
    '',
    'puts(faulty ? "The fault is present." : "The fault is gone.");',
    'fflush(stdout);',
    '/* The objects are still alive, and a driver may crash if it is unloaded now. */',
    '_exit(faulty);',
  ];
  const main = ['int main(int argc, char **argv) {', ...body.map((line) => line && `  ${line}`), '}'].join(
    '\n',
  );
  const code = [...helpersFor(main), main].join('\n\n');
  const about = [
    `${result.actual ?? result.status}: ${result.id}`,
    `on ${record.name}, ${record.version ?? 'version unknown'}`,
    '',
    result.message ?? '',
    result.link ?? '',
    '',
    'cc repro.c -lOpenCL && ./a.out [PLATFORM-INDEX [DEVICE-INDEX]]',
    'Exit status: 1 while the fault exists, 0 once it is gone, 2 if it could not be looked for.',
  ];
  const sections = [
    ['/*', ...about.map((line) => ` * ${commentText(line)}`.trimEnd()), ' */'],
    ['#define _GNU_SOURCE', ...HEADERS.map((header) => `#include <${header}>`)],
    [
      '/* Declared here, so that no OpenCL header is needed. */',
      ...[...writer.constants].map(
        ([name, value]) =>
          `#define ${name} ${value < 0n ? `(${value})` : `0x${value.toString(16).toUpperCase()}`}`,
      ),
      ...prototypes(code),
    ],
    [code],
  ];
  return `${sections.map((lines) => lines.join('\n')).join('\n\n')}\n`;
}
