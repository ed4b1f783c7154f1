/** Asks one query from several threads at once, many times over, since a race may be rare. */
import type { Question } from './question.ts';
import { words, type Reading } from './reading.ts';
import { watch } from './watch.ts';

const THREADS = 4;
const REPEATS = 1000;

export function readConcurrently(question: Question): Reading {
  const { listing, step } = question;
  const size = question.size();
  const usual = listing.declare('void *', 'usual_answer', `calloc(1, ${size} + 256)`);
  listing.add(`CHECK(${question.call(size, usual, 'NULL')});`);
  const wrong = listing.declare('_Atomic size_t', 'wrong_answers', '0');
  const worker = listing.unusedName('ask_repeatedly');
  listing.functions.set(
    worker,
    `static void *${worker}(void *own) {
  for (int i = 0; i < ${REPEATS}; i++)
    ${wrong} += ${question.call(size, `memset(own, 0, ${size})`, 'NULL')} || memcmp(own, ${usual}, ${size});
  return NULL;
}`,
  );
  const what = `${question.describe()} on ${THREADS} threads`;
  if (step.death) watch(listing, what, step.death);
  const threads = listing.declare('pthread_t', 'threads', undefined, { length: `[${THREADS}]` });
  listing.add(
    `for (int i = 0; i < ${THREADS}; i++) CHECK(pthread_create(&${threads}[i], NULL, ${worker}, malloc(${size} + 256)));`,
    `for (int i = 0; i < ${THREADS}; i++) pthread_join(${threads}[i], NULL);`,
  );
  return {
    what: `Errors and other answers from ${what}`,
    expression: wrong,
    type: listing.typeNamed('size_t'),
    due: { holds: `${wrong} == 0`, words: words('0') },
  };
}
