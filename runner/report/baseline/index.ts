export { applyBaseline, skippedIds } from './apply.ts';
export { readBaseline, type Baseline } from './file.ts';
export { unmatchedSections } from './unmatched.ts';
export { baselineLines, updatedBaseline } from './update.ts';
