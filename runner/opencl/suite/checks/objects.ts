/** Checks every query of one kind of object on its specimens. */
import { check, refuseMistakenRule, type Rule } from '../../../core/suite/checks.ts';
import { expect } from '../../../core/suite/expect.ts';
import { fieldsOf, refuseUnknownFields, refuseUnknownName } from '../../../core/suite/names.ts';
import {
  advise,
  changing,
  forEvery,
  onObject,
  reworded,
  setUp,
  together,
} from '../../../core/suite/cases.ts';
import { blocked, unsupported, untested } from '../../../core/suite/verdict.ts';
import { allOf } from '../../../report/wording/conditions.ts';
import type { Query } from '../../catalogue/model.ts';
import { queries as catalogued, queriesOf, type QueryName } from '../../catalogue/queries.ts';
import { findSignature } from '../../functions.ts';
import type { Answer } from '../answer.ts';
import type { OpenclDevice } from '../roots.ts';
import { expectStatus } from '../status.ts';
import { checkErrors, type ErrorChecks } from './errors.ts';
import { checkEntryPoint, entryPointSpec, protocolRule, type ProtocolJudge } from './protocol.ts';
import { checkReferenceCount, type CountedObject } from './reference-count.ts';
import { Advice, NOT_ASKED, Refusal, SpecimenSet } from './specimens.ts';
import type { Expected, Made, ReadySpecimen, Specimen } from './specimens.ts';
import { judgeValue, valueRule } from './value.ts';

export interface ObjectChecks extends ErrorChecks {
  /** The first should be one that every device can make. */
  specimens: Specimen[];
  /** An anchor for the function that makes them. With it, each specimen gets a check that it can be made. */
  creation?: string;
  /** By query: what its answer must be, in words, and the requirements that say so. */
  mustBe?: Partial<Record<QueryName, string | [words: string, ...covers: string[]]>>;
  /** By query: more for the rule of its value check, such as `titles` or `impact`. */
  rules?: Partial<Record<QueryName, Partial<Rule>>>;
  /** The requirements that every query's value check covers. */
  covers?: string[];
  /** With this, the reference count is followed through a retain and a release. */
  counted?: CountedObject;
  /** In place of all the object's queries. */
  queries?: readonly Query[];
  /** Queries that do not follow the common protocol, whose checks the suite file declares itself. */
  except?: QueryName[];
}

const SETTINGS = fieldsOf<ObjectChecks>({
  object: 0,
  when: 0,
  nullHandle: 0,
  creationOnly: 0,
  specimens: 0,
  creation: 0,
  mustBe: 0,
  rules: 0,
  covers: 0,
  counted: 0,
  queries: 0,
  except: 0,
});

const askedOfKind = ({ entryPoint }: Query): string | undefined =>
  findSignature(entryPoint)?.declared.parameters[0];

/** Gives the names of the queries that such an object answers. */
function refuseMisspelt(checks: ObjectChecks): string[] {
  const { object, mustBe, rules, except = [], counted = {}, specimens, queries = queriesOf(object) } = checks;
  refuseUnknownFields('setting of checkObjects()', checks, SETTINGS);
  refuseUnknownFields(
    'field of counted',
    counted,
    fieldsOf<CountedObject>({ retain: 0, make: 0, when: 0, covers: 0 }),
  );
  if (queries.length === 0)
    refuseUnknownName('object', object, [...new Set(catalogued.map((one) => one.object))]);
  // An image, for one, also answers the queries of memory objects.
  const names = catalogued
    .filter((query) => askedOfKind(query) === askedOfKind(queries[0] as Query))
    .map(({ name }) => name);
  const written = [
    ...Object.keys({ ...mustBe, ...rules }),
    ...except,
    ...specimens.flatMap((one) => one.separately ?? []),
  ];
  for (const name of written) refuseUnknownName('query of this kind of object', name, names);
  return names;
}

const isCount = ({ name }: Query): boolean => name.includes('_REFERENCE_COUNT');

function expectationOf({ answers }: Made, query: Query): Expected | undefined {
  const entry = answers?.[query.name as QueryName];
  const expected = entry instanceof Advice ? entry.expected : entry;
  return expected === undefined && isCount(query)
    ? (answer: Answer) => expect(answer).to.be.at.least(1)
    : expected;
}

const isAsked = (specimen: ReadySpecimen, query: Query): boolean =>
  expectationOf(specimen, query) !== NOT_ASKED && !specimen.separately?.includes(query.name);

const isAnswered = (specimen: ReadySpecimen, query: Query): boolean =>
  isAsked(specimen, query) && !(expectationOf(specimen, query) instanceof Refusal);

/** One specimen for each size of answer, since an empty list often takes another path through a driver. */
async function oneOfEachSize(
  specimens: ReadySpecimen[],
  query: Query,
  valueCheck: string,
): Promise<ReadySpecimen[]> {
  const answering = specimens.filter((specimen) => isAnswered(specimen, query));
  const endings = await Promise.allSettled(answering.map((specimen) => specimen.answerTo(query)));
  // An answer that cannot be read for want of a size is the protocol's matter.
  const sizeless = endings.findIndex(
    (one) => one.status === 'rejected' && one.reason.status === 'UNSUPPORTED',
  );
  if (sizeless >= 0) return answering.slice(sizeless, sizeless + 1);
  const answers = endings.map((one) => (one.status === 'fulfilled' ? one.value : undefined));
  // A volatile text has no size to go by.
  const sizes = answers.map((answer) => answer?.succeeded && (query.volatile || answer.reportedSize));
  const chosen = answering.filter(
    (_, index) => answers[index]?.succeeded && sizes.indexOf(sizes[index]) === index,
  );
  if (chosen.length > 0) return chosen;
  return answering.length > 0
    ? blocked('no object answers it', valueCheck)
    : unsupported('no object answers it');
}

/** Gives the judge of the protocol, for a suite's own checks of it. */
export function checkObjects(device: OpenclDevice, checks: ObjectChecks): ProtocolJudge {
  const { object, when, mustBe = {}, except = [], queries: all = queriesOf(object) } = checks;
  const specimens = new SpecimenSet(device, object, checks.specimens, refuseMisspelt(checks));
  const queries = all.filter(({ name }) => !except.includes(name as QueryName));
  const first = async (): Promise<ReadySpecimen> => (await specimens.all())[0] as ReadySpecimen;
  const askedOf = async (query: Query): Promise<ReadySpecimen[]> => {
    if (query.unaskable) untested(query.unaskable);
    const asked = (await specimens.all()).filter((specimen) => isAsked(specimen, query));
    return asked.length > 0 ? asked : unsupported('no object that this device can make must answer it');
  };
  const statementOf = (query: Query): string[] =>
    [mustBe[query.name as QueryName] ?? (isCount(query) ? 'at least 1' : [])].flat();

  function judgeAnswer(answer: Answer, specimen: ReadySpecimen, query: Query): unknown {
    const expected = expectationOf(specimen, query);
    const entry = specimen.answers?.[query.name as QueryName];
    const isAdvice = entry instanceof Advice && device.has(entry.when) !== false;
    const weighed = (judge: () => unknown): unknown => (isAdvice ? advise(judge) : judge());
    if (expected instanceof Refusal) return weighed(() => expectStatus(answer, expected.status));
    if (isAdvice && entry.errorsToo && !answer.succeeded)
      return advise(() => expectStatus(answer, 'CL_SUCCESS'));
    const byType = (): unknown => judgeValue(answer, query, device);
    // A part of an element has no value to compare, and is often stray bytes that differ in each run.
    const isRagged = answer.type.isArray && (answer.reportedSize ?? 0) % answer.type.element.width !== 0;
    if (expected === undefined || !answer.succeeded || isRagged) return byType();
    const compare = (): unknown =>
      typeof expected === 'function' ? expected(answer) : expect(answer).to.equal(expected);
    const explain = (message: string): string => {
      const [words] = statementOf(query);
      return words ? `${message}. It ${isAdvice ? 'should' : 'must'} be ${words}` : message;
    };
    const bySpecimen = (): unknown => weighed(() => changing(compare, reworded(explain)));
    // A rule of the specimen's own comes first, since it may allow what the query's type does not.
    if (specimen.separately?.includes(query.name)) return Promise.resolve(bySpecimen()).then(byType);
    return together([byType, bySpecimen]);
  }
  const judge = (specimen: ReadySpecimen, query: Query): Promise<unknown> =>
    changing(
      async () => judgeAnswer(await specimen.answerTo(query), specimen, query),
      onObject(specimen.description),
    );

  for (const specimen of checks.specimens) {
    const {
      name,
      description = specimens.describe(specimen),
      make,
      creation: spec = checks.creation,
      separately = [],
      separateRule,
      ...own
    } = specimen;
    if (!name || !make) throw new TypeError('a specimen needs a name and a function `make`');
    const applies = allOf(when, specimen.when);
    const rule = { ...own, rule: `It is legal to make ${description}.`, spec, when: applies };
    refuseMistakenRule(rule);
    if (spec)
      check(`create/${name}`, rule, () => changing(() => specimens.one(specimen), onObject(description)));
    for (const query of queries.filter((one) => separately.includes(one.name as QueryName))) {
      const rule = `For ${description}, ${query.name} must be ${statementOf(query)[0] ?? 'as specified'}.`;
      check(
        `when-${name}/${query.name}`,
        {
          rule,
          spec: query.link,
          tries: [query.entryPoint, description],
          ...separateRule,
          when: allOf(query.when, applies),
        },
        async () => judge(await setUp(() => specimens.one(specimen)), query),
      );
    }
  }

  const judgeProtocol = checkEntryPoint(device, { spec: entryPointSpec(all[0] as Query), when }, async () => {
    const specimen = await first();
    const askable = queries.filter((query) => !query.unaskable && device.has(query.when));
    return [specimen.handle, askable.filter((query) => isAnswered(specimen, query))];
  });
  for (const query of queries) {
    const [words, ...covers] = statementOf(query);
    const more = { when, rule: words && `It must be ${words}.`, covers: covers.concat(checks.covers ?? []) };
    const [rule, own] = [valueRule(query, more), checks.rules?.[query.name as QueryName]];
    check(`value/${query.name}`, own ? { ...rule, ...own } : rule, async () => {
      await askedOf(query);
      const hasOwnCheck = ({ creation = checks.creation }: Specimen): boolean => creation !== undefined;
      return specimens.forEach(hasOwnCheck, (one) =>
        isAsked(one, query) ? judge(one, query) : unsupported('it is not asked'),
      );
    });
    check(`protocol/${query.name}`, protocolRule(query, when), async () =>
      forEvery(
        await oneOfEachSize(await askedOf(query), query, `${specimens.prefix}/value/${query.name}`),
        ({ handle, description }) => changing(() => judgeProtocol(handle, query), onObject(description)),
      ),
    );
  }
  checkErrors(device, checks, first);
  if (checks.counted) checkReferenceCount(device, String(all.find(isCount)?.name), checks.counted, when);
  return judgeProtocol;
}
