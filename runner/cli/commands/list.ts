import type { Subject } from '../../core/subject.ts';
import { printable } from '../../terminal.ts';
import type { DeviceFlags } from '../options.ts';
import { withSurvey } from '../surveyed.ts';

function lineOf({ record, trouble }: Subject, subjects: Subject[]): string {
  const { index = '-', name, kind, type, version, values, backend } = record;
  if (kind === 'device') {
    const units = values.CL_DEVICE_MAX_COMPUTE_UNITS ?? values.max_compute_units ?? 'unknown';
    return `    ${index}  ${name} (${type ?? 'unknown type'}, ${units} compute units)`;
  }
  const isEmpty = !subjects.some(({ platform }) => platform?.record === record);
  const state = trouble ? `: did not start: ${trouble}` : isEmpty ? ': no device' : '';
  return `${index}  ${name} (${[backend, version?.replace(/\s+/g, ' ').trim()].filter(Boolean).join(', ')})${state}`;
}

export function runList(flags: DeviceFlags): Promise<number> {
  return withSurvey(flags, { listOnly: true }, ({ subjects }, { unnumbered }) => {
    const lines = subjects.map((subject) => lineOf(subject, subjects));
    if (unnumbered) lines.push(`There are no indices, because ${unnumbered}.`);
    process.stdout.write(lines.map((line) => `${printable(line)}\n`).join(''));
  });
}
