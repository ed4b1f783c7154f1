/** The checks that the specimens can be made. */
import { asItsCase, changing, forEvery, onObject, setUp } from '../../../core/suite/cases.ts';
import { check, refuseMistakenRule } from '../../../core/suite/checks.ts';
import { blocked } from '../../../core/suite/verdict.ts';
import { allOf } from '../../../report/wording/conditions.ts';
import { caseOf, OTHER_CREATIONS, type Specimen, type SpecimenSet } from './specimens.ts';

/** Its other fields are those of a rule. */
const SPECIMEN_FIELDS = ['case', 'departure', 'description', 'separately', 'separateRule'];

/** `spec` stands in where the specimens name no function that makes them. */
export function checkCreations(specimens: SpecimenSet, spec: string, when?: string): void {
  const create = (specimen: Specimen): Promise<unknown> =>
    asItsCase(specimen, () =>
      changing(() => specimens.one(specimen), onObject(specimens.describe(specimen))),
    );
  const hasOwnCheck = (specimen: Specimen): boolean => specimens.creationOf(specimen) !== OTHER_CREATIONS;

  for (const specimen of specimens.planned) {
    if (specimen.departure && !hasOwnCheck(specimen)) continue;
    const { name, make, creation = specimens.creation, ...rest } = specimen;
    if (!name || !make) throw new TypeError('a specimen needs a name and a function `make`');
    const own = Object.entries(rest).filter(([field]) => !SPECIMEN_FIELDS.includes(field));
    const rule = {
      ...Object.fromEntries(own),
      rule: `It is legal to make ${specimens.describe(specimen)}.`,
      spec: creation,
      when: allOf(when, specimen.when),
    };
    refuseMistakenRule(rule);
    if (creation) check(`create/${name}`, rule, () => create(specimen));
  }
  if (specimens.planned.every(hasOwnCheck)) return;

  async function judge(specimen: Specimen): Promise<unknown> {
    const simpler = await specimens.simplerFailure(specimen, hasOwnCheck);
    if (simpler)
      blocked(`needs ${specimens.describe(simpler)}`, `${specimens.prefix}/${specimens.creationOf(simpler)}`);
    // Of a specimen that is written by hand, only `creation` says that its calls must succeed.
    return specimen.departure ? create(specimen) : setUp(() => create(specimen));
  }
  const rule = 'It is legal to make each object that is asked, and to bring it into its state.';
  check(OTHER_CREATIONS, { rule, spec: specimens.creation ?? spec, when }, () =>
    forEvery(
      specimens.applicable.filter((one) => !hasOwnCheck(one)),
      judge,
      caseOf,
    ),
  );
}
