/** Checks for the objects that are made on a device: contexts, queues, events and kernels. */
import { check, forEvery, together } from 'infocheck';
import type { Rule, SyclAnswer, SyclDevice, SyclObject, SyclSweep } from 'infocheck';
import { answerRule, checkType, judgeAnswer, throwsRule } from './descriptors.ts';
import { passThroughNote } from './opencl.ts';

export type Swept<Way, State> = Pick<SyclSweep<Way, State>, 'forEach'>;

/** Objects by their names, or those of a sweep. */
type Objects<Way, State> = string[] | Swept<Way, State>;

/** Adds objects that have names, each with its way. A user's suite can then ask them of a saved report too. */
export function withNamed<Way, State>(
  device: SyclDevice,
  named: Record<string, Way>,
  swept: Swept<Way, State>,
): Swept<Way, State> {
  return {
    forEach: (judge) =>
      together([
        () => forEvery(Object.entries(named), ([name, way]) => judge(device.object(name), way, {} as State)),
        () => swept.forEach(judge),
      ]),
  };
}

export interface Expectation<Way = object, State = object> extends Partial<
  Pick<Rule, 'rule' | 'when' | 'impact'>
> {
  /** In place of the usual objects. */
  objects?: Objects<Way, State>;
  judge?(answer: SyclAnswer, object: SyclObject, way: Way, state: State): unknown;
}

/** Declares that an object can be made. */
export function checkMade(device: SyclDevice, name: string, rule: Rule): void {
  const impact = 'A program that makes one does not compile, or gets an exception.';
  const titles = { refused: `Making the ${name.replace(/(?<!built)-/g, ' ')} throws an exception` };
  check(
    `made/${name}`,
    { impact, titles, ...rule },
    async () => (await device.object(name).make()).expectDeclared().value,
  );
}

/** Declares the type and value checks of a namespace's descriptors. Null stands for one that has no value. */
export function checkDescriptors<Way = object, State = object>(
  device: SyclDevice,
  namespace: string,
  usual: Pick<Expectation, 'when'> & { objects: Objects<Way, State> },
  expectations: Record<string, Expectation<Way, State> | null>,
): void {
  for (const descriptor of device.descriptorsOf(namespace)) {
    checkType(device, descriptor);
    if (expectations[descriptor.name] === null) continue;
    const { objects, judge, ...more } = { ...usual, ...expectations[descriptor.name] };
    const forEach: SyclSweep<Way, State>['forEach'] = (judgeOne) =>
      Array.isArray(objects)
        ? forEvery(objects, (name) => judgeOne(device.object(name), {} as Way, {} as State))
        : objects.forEach(judgeOne);
    const { throws } = descriptor;
    if (throws) {
      check(`throws/${descriptor.name}`, throwsRule(descriptor, throws, more.when), () =>
        forEach(async (object) => (await object.ask(descriptor)).expectThrown(throws.code)),
      );
    }
    check(`value/${descriptor.name}`, answerRule(device, descriptor, more), () =>
      forEach(async (object, way, state) => {
        const answer = await object.ask(descriptor);
        const hasCounterpart = device.has(`opencl && (${descriptor.opencl?.when ?? 'true'})`);
        const note = hasCounterpart ? await passThroughNote(answer, object, descriptor) : '';
        const judgements: (() => unknown)[] = [() => judgeAnswer(answer, descriptor, device, note)];
        // A descriptor that is not declared must not pass for lack of anything to compare it with.
        if (judge && answer.isDeclared) judgements.push(() => judge(answer, object, way, state));
        return together(judgements);
      }),
    );
  }
}
