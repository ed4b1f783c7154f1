import { itRunsTheExamplesOf } from '../needs/worked-examples.ts';

describe('the sample of findings', () => itRunsTheExamplesOf('docs/findings.md'));
