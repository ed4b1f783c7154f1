/** Reference counts are stale on return, and drivers add references of their own, so little about them is a must. */
import { check, type Rule } from '../../../core/suite/checks.ts';
import { expect } from '../../../core/suite/expect.ts';
import { advise, together } from '../../../core/suite/cases.ts';
import { blocked } from '../../../core/suite/verdict.ts';
import { allOf } from '../../../report/wording/conditions.ts';
import { queryNamed, valueCheckOf } from '../../catalogue/queries.ts';
import type { FunctionName } from '../../functions.ts';
import type { Handle } from '../handle.ts';
import type { OpenclDevice } from '../roots.ts';

export interface CountedObject extends Pick<Rule, 'when' | 'covers'> {
  /** Such as `clRetainContext`. The function that releases is named after it. */
  retain: FunctionName;
  /** Makes an idle object that nothing else uses. */
  make(name: string): Handle | Promise<Handle>;
}

export function checkReferenceCount(
  device: OpenclDevice,
  query: string,
  counted: CountedObject,
  when?: string,
): void {
  const { retain, make, covers } = counted;
  const release = retain.replace('Retain', 'Release') as FunctionName;
  const rule =
    "An object's count is never under the references that the application holds, and is no constant. " +
    `An idle object's should start at 1; ${retain} should add 1 and ${release} take 1.`;
  check(`history/${query}`, { rule, spec: retain, when: allOf(when, counted.when), covers }, async () => {
    const object = await make('counted');
    const fresh = await object.ask(query);
    const retained = await object.after(device.call(retain, [object], { after: [fresh] })).ask(query);
    const released = await object.after(device.call(release, [object], { after: [retained] })).ask(query);
    // A query that fails, or a count of 0, is the value check's finding.
    if (fresh.needed.value === 0) blocked(`needs an answer to ${query}`, valueCheckOf(queryNamed(query)));
    return together({
      new: () => advise(() => expect(fresh, 'a new object').to.equal(1)),
      retained() {
        expect(retained, `after ${retain}`).to.be.at.least(2);
        if (released.value === fresh.value)
          expect(retained, `after ${retain}`).given(fresh, released).not.to.equal(fresh.value);
        return advise(() => expect(retained, `after ${retain}`).to.equal(2));
      },
      released() {
        expect(released, `after ${release}`).to.be.at.least(1);
        return advise(() => expect(released, `after ${release}`).to.equal(1));
      },
    });
  });
}
