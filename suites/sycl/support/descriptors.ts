/** Judges a descriptor's type and value against its entry in the catalogue. */
import { check, conforms, descriptorsOf, fail, forEvery, show, syclEnums, syclRevision } from 'infocheck';
import { unsupported, warn } from 'infocheck';
import type { Descriptor, DescriptorLimit, Rule, SyclAnswer, SyclRoot } from 'infocheck';
import { checkAgainstOpencl, passThroughNote } from './opencl.ts';

const UNNAMED = /^0x[0-9A-F]+$/;

function describeLimit({ allowed, when, revision }: DescriptorLimit): string {
  const condition = [when && `with ${when}`, revision && `in revision ${revision}`]
    .filter(Boolean)
    .join(', ');
  return condition ? `${allowed} (${condition})` : allowed;
}

/** An implementation cannot be held to one revision unless the run names it. */
function isBinding({ advisory, revision }: DescriptorLimit): boolean {
  return !advisory && (revision === undefined || syclRevision() !== undefined);
}

export function checkType(root: SyclRoot, descriptor: Descriptor): void {
  const { object, name, type, link, extension, sinceRevision } = descriptor;
  const since = sinceRevision ? ` It is new in revision ${sinceRevision}.` : '';
  const rule = `info::${object}::${name} is declared, and both its return_type and what the call returns are ${type}.${since}`;
  check(`type/${name}`, { rule, spec: link, when: extension, advisory: extension }, async () => {
    const answer = await root.typeOf(descriptor);
    if (!answer.isDeclared) {
      const message = `${answer.description} is not declared, or the call does not take it`;
      if (extension) unsupported(`${message}; it is no part of SYCL`);
      if (!sinceRevision) fail(message, answer);
      const revision = syclRevision();
      if (revision && revision < sinceRevision) unsupported(`it is new in revision ${sinceRevision}`);
      (revision ? fail : warn)(`${message}; revision ${sinceRevision} added it`, answer);
    }
    const { declared, returned } = answer.value;
    if (!declared.includes(type))
      fail(`${answer.description}::return_type is ${declared[0]}; expected ${type}`, answer);
    if (!returned.includes(type))
      fail(`asking ${answer.description} returns ${returned[0]}; expected ${type}`, answer);
  });
}

/** The answer is a value of its type, within the limits that apply. `note` is added to a failure. */
export async function judgeValue(
  answer: SyclAnswer,
  descriptor: Descriptor,
  root: SyclRoot,
  note = '',
): Promise<void> {
  if (answer.thrown && note) fail(`${answer.description} ${answer.ending}; it must return${note}`, answer);
  const { value } = answer;
  const seen = `${answer.description} is ${show(value)}`;
  if (!conforms(descriptor, value)) fail(`${seen}; expected a ${descriptor.type}`, answer);
  const broken = descriptor.limits.filter((limit) => {
    const isOfThisRevision = [undefined, limit.revision].includes(limit.revision && syclRevision());
    return isOfThisRevision && root.has(limit.when ?? 'true') && !conforms(limit, value);
  });
  if (broken.length > 0) {
    await forEvery(broken, (limit) =>
      (isBinding(limit) ? fail : warn)(`${seen}; expected ${describeLimit(limit)}${note}`, answer),
    );
  }
  const unnamed = [value]
    .flat()
    .filter((one) => descriptor.element in syclEnums && UNNAMED.test(String(one)));
  // A backend or an extension may add enumerators.
  if (unnamed.length > 0)
    warn(`${seen}; SYCL defines no ${descriptor.element} ${unnamed.join(', ')}`, answer);
}

export function valueRule(descriptor: Descriptor, more: Partial<Rule> = {}): Rule {
  const { object, name, type, limits, link, when, extension, throws } = descriptor;
  const sentences = limits.map(
    (limit) => `It ${limit.advisory ? 'should' : 'must'} be ${describeLimit(limit)}.`,
  );
  const conditions = [when, extension, throws && `!(${throws.when})`, more.when].filter(Boolean);
  return {
    rule: [`info::${object}::${name} gives a ${type}.`, ...sentences, more.rule].filter(Boolean).join('\n'),
    spec: link,
    // No specification binds an implementation's own descriptors.
    advisory: extension,
    when: conditions.map((condition) => `(${condition})`).join(' && ') || undefined,
  };
}

/** Declares the checks of every descriptor of a platform or root device. */
export function checkOwnDescriptors(root: SyclRoot): void {
  for (const descriptor of descriptorsOf(root.name)) {
    const { name, throws, link } = descriptor;
    checkType(root, descriptor);
    checkAgainstOpencl(root, descriptor, () => root.reported(name));
    if (throws?.when !== 'true') {
      check(`value/${name}`, valueRule(descriptor), async () => {
        const answer = root.answer(name);
        await judgeValue(answer, descriptor, root, await passThroughNote(answer, root, descriptor));
      });
    }
    if (!throws) continue;
    const rule = `Asking a root device for ${name} throws errc::${throws.code}.`;
    check(
      `throws/${name}`,
      { rule, spec: link, when: throws.when === 'true' ? undefined : throws.when },
      () => root.answer(name).expectThrown(throws.code),
    );
  }
}
