/** One result for each answer that only one state of a program has, so that a fault there hides no other. */
import { check, expect, queryNamed, type OpenclDevice } from 'infocheck';
import type { ProgramSpecimen } from './program-specimens.ts';
import { setUp } from './programs.ts';
import { Collection, NOT_ASKED, Refusal, type Specimen } from './specimen-collection.ts';
import { judgeValue } from './value.ts';

/** Declares those checks for one entry point, and gives the specimens for the checks of all other answers. */
export function checkStates(device: OpenclDevice, object: string, specimens: ProgramSpecimen[]): Specimen[] {
  const collection = new Collection(device, specimens);
  return specimens.map((specimen) => {
    const { name, when, apart = [] } = specimen;
    for (const queryName of apart) {
      const query = queryNamed(queryName);
      if (query.object !== object) continue;
      const rule = `${queryName} gives the answer or the error that is specified for this program: ${name}.`;
      check(
        `when-${name}/${queryName}`,
        { rule, spec: query.link, when: `(${query.when}) && (${when ?? 'true'})` },
        async () => {
          const { handle, answers = {} } = await setUp(() => collection.one(specimen));
          const [expected, answer] = [answers[queryName], await handle.ask(query.name)];
          if (expected instanceof Refusal) return expect(answer.status).to.equal(expected.statuses[0]);
          if (typeof expected === 'function') expected(answer);
          else expect(answer).to.equal(expected);
          return judgeValue(answer, query, device);
        },
      );
    }
    return {
      ...specimen,
      make: async () => {
        const made = await collection.one(specimen);
        return {
          ...made,
          answers: { ...made.answers, ...Object.fromEntries(apart.map((query) => [query, NOT_ASKED])) },
        };
      },
    };
  });
}
