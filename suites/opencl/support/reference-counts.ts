/** Reference counts are stale on return and drivers add their own, so only a count of 0 is a failure. */
import {
  check,
  expect,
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
  make(name: string): Handle;
  when?: string;
  covers?: string[];
}

export function checkReferenceCount(device: OpenclDevice, counted: CountedObject): void {
  const { query, retain, release, make, when, covers } = counted;
  const rule = `An idle object's count starts at 1; ${retain} adds 1 and ${release} takes 1.`;
  check(`history/${query}`, { rule, spec: retain, when, covers, advisory: true }, async () => {
    const object = make('counted');
    const fresh = await object.ask(query);
    expect(fresh, 'a new object').to.equal(1);
    const retained = await object.after(device.call(retain, [object], { after: [fresh] })).ask(query);
    expect(retained, `after ${retain}`).to.equal(2);
    const released = await object.after(device.call(release, [object], { after: [retained] })).ask(query);
    expect(released, `after ${release}`).to.equal(1);
  });
}
