/** Checks for the functions that take no descriptor. */
import { check, expect, fail, forEvery, together } from 'infocheck';
import type { Rule, SyclAnswer, SyclObject, SyclRoot } from 'infocheck';

/** The kernels and constants of the probe, which exist only where the compiler can build kernels. */
const NEEDS_KERNELS = /\b[A-Z]\w+(Kernel|Constant)\b/;

/** Declares, for each function of a topic, that all its overloads are there and have the specified types. */
export function checkSignatures(root: SyclRoot, topic: string): void {
  const functions = root.functionsOf(topic);
  for (const plainName of new Set(functions.map((one) => one.plainName))) {
    const overloads = functions.filter((one) => one.plainName === plainName);
    const [{ title: name, link }] = overloads as [(typeof overloads)[number]];
    const rule: Rule = {
      rule: `${name} is declared with each of its parameter lists. It returns the specified type, and is const and noexcept as specified.`,
      impact: 'A program that calls it does not compile, or gets another type than it was written for.',
      spec: link,
      titles: { 'wrong-value': `${name} is not declared as specified` },
    };
    check(`type/${plainName}`, rule, () =>
      forEvery(
        overloads,
        async (overload) => {
          const { key, type, isNoexcept } = overload;
          if (NEEDS_KERNELS.test(key)) root.needs('sycl-compiler');
          const answer = (await root.typeOf(overload)).expectDeclared();
          const { returned } = answer.value;
          const spelling = type.replace(/^const (.* &)$/, '$1');
          return together([
            () =>
              returned.includes(spelling) || fail(`${key} returns ${returned[0]}; expected ${type}`, answer),
            () => answer.value.isNoexcept || !isNoexcept || fail(`${key} is not noexcept`, answer),
          ]);
        },
        ({ key }) => key,
      ),
    );
  }
}

/** Declares the check of what a function returns. `rule` says what that must be, and starts with the function's name. */
export function checkValue(
  root: SyclRoot,
  topic: string,
  name: string,
  rule: Rule,
  judge: () => unknown,
): void {
  const { link, title } = root.functionsOf(topic).find((one) => one.plainName === name) ?? {};
  if (!title) throw new TypeError(`${name} is no function of the topic ${topic}`);
  const impact =
    'A program that chooses a device or a code path by this answer chooses wrongly, or gets an exception.';
  check(`value/${name}`, { impact, spec: link, ...rule }, judge);
}

/** The answer names this very object. */
export const expectObject = (answer: SyclAnswer, { name }: SyclObject): unknown =>
  expect(answer).to.equal(name);

/** The answer names each of these objects once, and no other. */
export const expectObjects = (answer: SyclAnswer, objects: SyclObject[]): unknown =>
  expect(answer).to.have.members(objects.map(({ name }) => name));
