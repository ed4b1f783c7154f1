export { applyBaseline, skippedIds, unmatchedSections } from './apply.ts';
export { readBaseline, type Baseline } from './file.ts';
export type { Section } from './section.ts';
export { baselineLines, updatedBaseline } from './update.ts';
