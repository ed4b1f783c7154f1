/** Turns the tables of one kind of object into the specimens of `checkObjects`. */
import pLimit from 'p-limit';
import { caseWord } from '../../../core/suite/cases.ts';
import { fieldsOf, refuseUnknownFields } from '../../../core/suite/names.ts';
import { conditionsOf, departureOf, describeCase, finalState } from '../../../core/suite/sweep/case.ts';
import { historyValues, valuesOf, type Case } from '../../../core/suite/sweep/case.ts';
import { combinationWith, covering, kindOfLast, operationNamed } from '../../../core/suite/sweep/plan.ts';
import { pairwise, planObjects, rowNames, startOf, stateAfter } from '../../../core/suite/sweep/plan.ts';
import { allOf } from '../../../report/wording/conditions.ts';
import type { Asker, Made, Specimen } from '../checks/specimens.ts';
import type { OpenclDevice } from '../roots.ts';
import { History } from './history.ts';
import type { NamedCase, ObjectTables, Operation, QueryTables } from './tables.ts';

function refuseMistakenTables<Way, State, Arguments>(
  objects: ObjectTables<Way, State>,
  queries: QueryTables<Way, State, Arguments>,
): void {
  const ofObjects = fieldsOf<ObjectTables<Way, State>>({
    noun: 0,
    ways: 0,
    allows: 0,
    make: 0,
    start: 0,
    tellsApart: 0,
    operations: 0,
    release: 0,
  });
  const ofQueries = fieldsOf<QueryTables<Way, State, Arguments>>({
    arguments: 0,
    allows: 0,
    ask: 0,
    named: 0,
  });
  const ofOperation = fieldsOf<Operation<Way, State>>({
    when: 0,
    kind: 0,
    applies: 0,
    effect: 0,
    perform: 0,
  });
  refuseUnknownFields("field of an object's tables", objects, ofObjects);
  refuseUnknownFields("field of the queries' tables", queries, ofQueries);
  for (const operation of Object.values(objects.operations ?? {}))
    refuseUnknownFields('field of an operation', operation, ofOperation);
  const names = [
    ...rowNames(objects.ways),
    ...rowNames(queries.arguments ?? {}),
    ...Object.keys(objects.operations ?? {}),
  ];
  const unfit = names.find(
    (name, at) => names.indexOf(name) !== at || caseWord(name) !== name || !/\D/.test(name),
  );
  if (unfit !== undefined)
    throw new TypeError(
      `each row and operation needs a name of its own, of words and hyphens, unlike "${unfit}"`,
    );
}

export function sweep<Way, State = object, Arguments = object>(
  device: OpenclDevice,
  objects: ObjectTables<Way, State>,
  queries: QueryTables<Way, State, Arguments>,
): Specimen[] {
  refuseMistakenTables(objects, queries);
  const { arguments: argumentTable = {}, named = {} } = queries;
  const inTurn = pLimit(1);
  const mayHave = (when = 'true'): boolean => device.has(when) !== false;
  const isAllowed = (one: Case<Way, Arguments>): boolean =>
    queries.allows?.(one.args.fields, finalState(objects, one), one.way.fields) !== false;

  async function make(one: Case<Way, Arguments>, asker: Asker): Promise<Made> {
    const { way, args, isAskedBefore } = one;
    const values = [
      caseWord(objects.noun),
      ...way.unusual,
      ...historyValues(one),
      ...(isAskedBefore ? [asker.object] : []),
    ];
    const object = new History(device, values.join('.'), way.fields, startOf(objects, way.fields));
    const operations = one.operations.map((name) => operationNamed(objects, name));
    let earlier: Made['earlier'];
    object.handle = await objects.make(object);
    for (const [at, operation] of operations.entries()) {
      if (isAskedBefore && at === operations.length - 1) {
        await object.confirm();
        const answers = await asker.askEveryQuery(await queries.ask(object, args.fields));
        object.follow(...answers);
        if (!operation.effect) earlier = answers;
      }
      await operation.perform(object);
      object.state = stateAfter(operation, object.state, way.fields);
    }
    await object.confirm();
    const made = { ...(await queries.ask(object, args.fields)), earlier };
    // The checks of errors go on to use the plain object.
    if (objects.release && way.unusual.length + operations.length > 0) {
      const answers = await Promise.all([asker.askEveryQuery(made), asker.askEveryQuery(made, 'protocol')]);
      object.follow(...answers.flat());
      object.call(objects.release, [object.handle]);
      await object.confirm();
    }
    return made;
  }

  function specimenOf(one: Case<Way, Arguments>, own: Partial<Specimen> = {}): Specimen {
    const values = valuesOf(objects, one);
    return {
      name: values.join('.'),
      case: values,
      departure: departureOf(objects, one),
      description: describeCase(objects.noun, one),
      ...(!own.name && { creation: '' }),
      ...own,
      when: allOf(...conditionsOf(objects, one), own.when),
      make: (_, asker) => (objects.release ? inTurn(make, one, asker) : make(one, asker)),
    };
  }

  function namedSpecimen([name, { is, ...own }]: [string, NamedCase]): Specimen {
    const rows = [...rowNames(objects.ways), ...rowNames(argumentTable)];
    const [way, args] = [combinationWith(objects.ways, is), combinationWith(argumentTable, is)];
    return specimenOf({ way, args, operations: is.filter((one) => !rows.includes(one)) }, { name, ...own });
  }

  const argumentLists = pairwise(argumentTable, mayHave);
  const cases = planObjects(objects, mayHave)
    .flatMap((planned) => argumentLists.map((args) => ({ ...planned, args })))
    .filter(isAllowed);
  // Each kind of operation once on a new object, and once on one with a past.
  const askedBefore = covering(
    cases.filter(({ operations }) => operations.length > 0),
    ({ operations }) => [`${kindOfLast(objects, operations)} ${operations.length > 1}`],
  ).map((one) => ({ ...one, isAskedBefore: true }));
  const withIds = new Map(
    Object.entries(named)
      .map(namedSpecimen)
      .map((one) => [String(one.case), one]),
  );
  if (withIds.size < Object.keys(named).length) throw new TypeError('two named cases are the same case');
  const generated = [...cases, ...askedBefore].map((one) => specimenOf(one));
  return [...new Set([...generated.map((one) => withIds.get(String(one.case)) ?? one), ...withIds.values()])];
}
