/** Checks for the objects that are made on a device: contexts, queues, events and kernels. */
import { check, forEvery, together } from 'infocheck';
import type { Rule, SyclAnswer, SyclDevice } from 'infocheck';
import { answerRule, checkType, judgeAnswer, throwsRule } from './descriptors.ts';
import { passThroughNote } from './opencl.ts';

export interface Expectation extends Partial<Pick<Rule, 'rule' | 'when' | 'impact'>> {
  /** In place of the usual objects. */
  objects?: string[];
  judge?(answer: SyclAnswer, object: string): unknown;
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
export function checkDescriptors(
  device: SyclDevice,
  namespace: string,
  usual: Pick<Expectation, 'when'> & { objects: string[] },
  expectations: Record<string, Expectation | null>,
): void {
  for (const descriptor of device.descriptorsOf(namespace)) {
    checkType(device, descriptor);
    if (expectations[descriptor.name] === null) continue;
    const { objects, judge, ...more } = { ...usual, ...expectations[descriptor.name] };
    const { throws } = descriptor;
    if (throws) {
      check(`throws/${descriptor.name}`, throwsRule(descriptor, throws, more.when), () =>
        forEvery(objects, async (name) =>
          (await device.object(name).ask(descriptor)).expectThrown(throws.code),
        ),
      );
    }
    check(`value/${descriptor.name}`, answerRule(device, descriptor, more), () =>
      forEvery(objects, async (name) => {
        const object = device.object(name);
        const answer = await object.ask(descriptor);
        const hasCounterpart = device.has(`opencl && (${descriptor.opencl?.when ?? 'true'})`);
        const note = hasCounterpart ? await passThroughNote(answer, object, descriptor) : '';
        const judgements: (() => unknown)[] = [() => judgeAnswer(answer, descriptor, device, note)];
        // A descriptor that is not declared must not pass for lack of anything to compare it with.
        if (judge && answer.isDeclared) judgements.push(() => judge(answer, name));
        return together(judgements);
      }),
    );
  }
}
