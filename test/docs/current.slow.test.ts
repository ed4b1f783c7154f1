// These follow from the checks. They are left out of the quick tests, so that a change to a check needs no new page.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { generatedPages } from '../../scripts/docs/pages.ts';
import { itRunsTheExamplesOf } from '../needs/worked-examples.ts';
import { ROOT } from '../support/paths.ts';

describe('the generated pages', () => {
  it('are current', async () => {
    const stale = Object.entries(await generatedPages())
      .filter(([path, text]) => readFileSync(join(ROOT, path), 'utf8') !== text)
      .map(([path]) => path);
    expect(stale, 'run `npm run docs`, which needs no driver').to.eql([]);
  });
});

describe('the sample of findings', () => itRunsTheExamplesOf('docs/findings.md'));
