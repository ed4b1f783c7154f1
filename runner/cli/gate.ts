/** Holds a run's report against its baseline, or rewrites the baseline from it. */
import {
  applyBaseline,
  baselineLines,
  readBaseline,
  unmatchedSections,
  updatedBaseline,
} from '../baseline/index.ts';
import type { Baseline, Section } from '../baseline/index.ts';
import type { Report } from '../report/model.ts';
import { writeOutput } from './output.ts';

export interface GateFlags {
  baseline?: string;
  updateBaseline?: boolean;
  allowFixes?: boolean;
}

export interface Gated {
  report: Report;
  notes: string[];
}

export function gate(
  report: Report,
  baseline: Baseline,
  flags: GateFlags,
  isSelected: (section: Section) => boolean,
): Gated {
  const { baseline: path = '', updateBaseline, allowFixes } = flags;
  if (updateBaseline) {
    writeOutput(path, updatedBaseline(baseline, report));
    const applied = applyBaseline(readBaseline(path), report, { allowFixes });
    return { ...applied, notes: [...applied.notes, `Updated ${path}.`] };
  }
  if (report.complete) report.problems.push(...unmatchedSections(baseline, report.devices, isSelected));
  const applied = applyBaseline(baseline, report, { allowFixes });
  const lines = baselineLines(applied.report);
  return {
    ...applied,
    notes: [...applied.notes, ...(lines ? [`To expect these results, add to ${path}:\n${lines}`] : [])],
  };
}
