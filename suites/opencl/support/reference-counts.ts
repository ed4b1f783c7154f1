/** Reference counts are stale on return and drivers add their own, so only a count under the references held, or one that never moves, fails. */
import {
  advise,
  check,
  expect,
  unsupported,
  type Answer,
  type FunctionName,
  type Handle,
  type OpenclDevice,
  type QueryName,
} from 'infocheck';

export function isHeld(answer: Answer): void {
  expect(answer).to.be.at.least(1);
}

export interface CountedObject {
  query: QueryName;
  retain: FunctionName;
  release: FunctionName;
  /** Makes an idle object that nothing else uses. */
  make(name: string): Handle | Promise<Handle>;
  when?: string;
  covers?: string[];
}

export function checkReferenceCount(device: OpenclDevice, counted: CountedObject): void {
  const { query, retain, release, make, when, covers } = counted;
  const rule =
    "An object's count is never under the references that the application holds, and is no constant. " +
    `An idle object's should start at 1; ${retain} should add 1 and ${release} take 1.`;
  check(`history/${query}`, { rule, spec: retain, when, covers }, async () => {
    const object = await make('counted');
    const fresh = await object.ask(query);
    const retained = await object.after(device.call(retain, [object], { after: [fresh] })).ask(query);
    const released = await object.after(device.call(release, [object], { after: [retained] })).ask(query);
    // A query that fails, or a count of 0, is the value check's finding.
    if (!fresh.succeeded || fresh.value === 0) unsupported(`needs an answer to ${query}`);
    expect(retained, `after ${retain}`).to.be.at.least(2);
    expect(released, `after ${release}`).to.be.at.least(1);
    if (released.value === fresh.value)
      expect(retained, `after ${retain}`).given(fresh, released).not.to.equal(fresh.value);
    await advise(() => {
      expect(fresh, 'a new object').to.equal(1);
      expect(retained, `after ${retain}`).to.equal(2);
      expect(released, `after ${release}`).to.equal(1);
    });
  });
}
