import { itRunsTheExamplesOf } from './worked-examples.ts';

describe('the worked examples', () => {
  for (const page of ['needs', 'dump', 'own-queries', 'clinfo']) itRunsTheExamplesOf(`docs/${page}.md`);
});
