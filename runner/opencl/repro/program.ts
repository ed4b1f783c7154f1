/** A standalone C program that shows a fault, derived from the evidence that its results cite. */
import type { FaultToShow, Reproducer } from '../../core/backend.ts';
import { START_UP_KEY } from '../../report/model.ts';
import { webLink } from '../../report/results.ts';
import { commentLines, wrapped } from './c-text.ts';
import { writeCases } from './cases.ts';
import { helpersFor, includesFor } from './helpers.ts';
import { Listing } from './listing.ts';
import { findDevice, startDriver } from './opening.ts';

const LONGEST_TEXT = 600;

function commandFor({ isWindows }: Listing, code: string, library?: string): string {
  // MinGW keeps its clock in the library of threads.
  const needsThreads = code.includes('pthread_create') || (isWindows && code.includes('clock_gettime'));
  const compile = `cc repro.c -lOpenCL${needsThreads ? ' -pthread' : ''}`;
  if (isWindows) return `${compile} -o repro.exe && ./repro.exe`;
  const choice = library ? `OCL_ICD_VENDORS=/path/to/${library.replace(/[^\w.+-]/g, '_')} ` : '';
  return `${compile} && ${choice}./a.out`;
}

function heading({ title, results: [first], record }: FaultToShow, command: string): string[] {
  const [cited, ...more] = first?.citations ?? [];
  // A lone expectation speaks for itself in the code.
  const isPlain = more.length === 0 && (cited?.expected ?? cited?.facet !== 'value');
  const texts = isPlain || first?.message === title ? [title] : [title, first?.message ?? ''];
  return [
    ...texts.map((text) => (text.length > LONGEST_TEXT ? `${text.slice(0, LONGEST_TEXT)}...` : text)),
    `Seen on ${[record.name, record.version, record.abi?.arch].filter(Boolean).join(', ')}.`,
    webLink(first?.link) ?? '',
    `"${command} [PLATFORM [DEVICE]]" exits 1 if the fault is present, 0 if gone, 2 if unknown.`,
  ].flatMap(commentLines);
}

export function reproduce(fault: FaultToShow): Reproducer {
  const listing = new Listing(fault.record);
  const results = fault.results.filter(({ citations = [] }) =>
    citations.every(({ step }) => step !== START_UP_KEY),
  );
  if (results.length === 0) startDriver(listing, fault.platform);
  else {
    findDevice(listing, fault);
    writeCases(listing, results, fault.record);
  }
  const functions = listing.render();
  const code = [...helpersFor(functions.join('\n')), ...functions].join('\n\n');
  const declarations = listing.declarations.for(code).join('\n');
  const command = commandFor(listing, code, fault.platform.library);
  const top = [...heading(fault, commandFor(listing, code)), ...includesFor(declarations + code)].join('\n');
  return { language: 'c', source: `${top}\n${wrapped(`${declarations}\n${code}`)}\n`, command };
}
