/** Generates SYCL objects from the same kind of tables as OpenCL's. */
import type { Features } from '../../core/subject.ts';
import { asItsCase, changing, forEvery, onObject } from '../../core/suite/cases.ts';
import { check, currentDeclarations, type Rule } from '../../core/suite/checks.ts';
import { expectMet, holds } from '../../core/suite/features.ts';
import { conditionsOf, departureOf, describeCase, finalState } from '../../core/suite/sweep/case.ts';
import { valuesOf, type Case } from '../../core/suite/sweep/case.ts';
import { combinationWith, operationNamed, planObjects } from '../../core/suite/sweep/plan.ts';
import type { OperationRules, Tables } from '../../core/suite/sweep/tables.ts';
import { blocked, isMistake, type Verdict } from '../../core/suite/verdict.ts';
import { allOf } from '../../report/wording/conditions.ts';
import type { SyclObject } from './object.ts';

export interface SyclOperation<Way, State> extends OperationRules<Way, State> {
  /** Gives the object as it is afterwards. */
  perform(object: SyclObject, way: Way): SyclObject;
}

export interface SyclTables<Way, State = object> extends Tables<Way, State>, Pick<Rule, 'when' | 'spec'> {
  make(way: Way): SyclObject;
  operations?: Record<string, SyclOperation<Way, State>>;
}

type Judge<Way, State> = (object: SyclObject, way: Way, state: State) => unknown;

const CREATION = 'made/every-way';

export class SyclSweep<Way, State = object> {
  private readonly creationCheck = `${currentDeclarations('sweep').prefix}/${CREATION}`;
  private cases?: Case<Way>[];

  constructor(
    private readonly features: Features,
    private readonly tables: SyclTables<Way, State>,
  ) {
    const { noun, spec, when } = tables;
    const rule = `It is legal to make ${noun} in each way that is asked, and to bring it into its state.`;
    const impact = 'A program that makes one so does not compile, or gets an exception.';
    check(CREATION, { rule, impact, spec, when }, () =>
      this.forEveryCase(async (object) => (await object.make()).expectDeclared().value),
    );
  }

  /** Judges each object as a case. One that could not be made is blocked by the check of its making. */
  forEach(judge: Judge<Way, State>): Promise<void> {
    return this.forEveryCase(async (object, way, state) => {
      await object
        .make()
        .then((made) => made.expectDeclared().value)
        .catch((verdict: Verdict) => {
          if (isMistake(verdict) || verdict.status === 'UNSUPPORTED') throw verdict;
          blocked(verdict.message, this.creationCheck);
        });
      return judge(object, way, state);
    });
  }

  private forEveryCase(judge: Judge<Way, State>): Promise<void> {
    const { tables, features } = this;
    const mayHave = (when = 'true'): boolean => holds(when, features) !== false;
    this.cases ??= planObjects(tables, mayHave).map((one) => ({ ...one, args: combinationWith({}, []) }));
    const judgeCase = (one: Case<Way>): Promise<void> => {
      const when = allOf(...conditionsOf(tables, one));
      if (when) expectMet(when, features);
      const judgeObject = (): unknown => judge(this.objectOf(one), one.way.fields, finalState(tables, one));
      return asItsCase({ departure: departureOf(tables, one), when }, () =>
        changing(judgeObject, onObject(describeCase(tables.noun, one))),
      );
    };
    return forEvery(this.cases, judgeCase, (one) => valuesOf(tables, one));
  }

  /** An object that an operation changes is no other case's. */
  private objectOf({ way, operations }: Case<Way>): SyclObject {
    const steps = operations.map((name) => operationNamed(this.tables, name));
    let object = this.tables.make(way.fields);
    if (steps.some(({ effect }) => effect)) object = object.apart(operations.join('-'));
    for (const step of steps) object = step.perform(object, way.fields);
    return object;
  }
}
