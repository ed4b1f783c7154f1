import { expect } from 'chai';
import fc from 'fast-check';
import { pairwise, planObjects } from '../../runner/core/suite/sweep/plan.ts';
import { SEEDED } from '../report/samples.ts';

const always = () => true;

/** Dimensions of these sizes, whose rows are named `a0`, `a1`, `b0` and so on. */
const dimensionsOf = (sizes: number[]) =>
  Object.fromEntries(
    sizes.map((size, at) => {
      const name = 'abcde'[at];
      const rows = Array.from({ length: size }, (_, row) => [`${name}${row}`, { [name]: row }]);
      return [name, Object.fromEntries(rows)];
    }),
  );
const anySizes = fc.array(fc.integer({ min: 1, max: 4 }), { minLength: 2, maxLength: 5 });
const namesOf = (combinations) => combinations.map(({ values }) => values.join('.'));

describe('the plan of a sweep', () => {
  it('has every pair of rows, and the plain way first', () =>
    fc.assert(
      fc.property(anySizes, (sizes) => {
        const dimensions = dimensionsOf(sizes);
        const plan = pairwise(dimensions, always);
        expect(plan[0].unusual).to.eql([]);
        const rows = Object.values(dimensions).flatMap(Object.keys);
        for (const one of rows)
          for (const other of rows.filter((row) => row[0] > one[0]))
            expect(plan.some(({ values }) => values.includes(one) && values.includes(other))).to.equal(true);
      }),
      SEEDED,
    ));

  it('keeps its cases when a row is added', () =>
    fc.assert(
      fc.property(anySizes, ([first, ...others]) => {
        const [before, after] = [first, first + 1].map((size) =>
          pairwise(dimensionsOf([size, ...others]), always),
        );
        expect(namesOf(after)).to.include.members(namesOf(before));
      }),
      SEEDED,
    ));

  it('changes other dimensions to make a pair valid, and leaves out the rows that a device lacks', () => {
    const dimensions = { ...dimensionsOf([2, 2, 2]), d: { d0: {}, d1: { when: 'lacking' } } };
    const allows = ({ a, c }) => a === 0 || c === 1;
    const names = namesOf(pairwise(dimensions, (when) => when === undefined, allows));
    expect(names).to.include('a1.b1.c1.d0');
    expect(names.filter((name) => /a1.*c0|d1/.test(name))).to.eql([]);
  });

  const counter = {
    noun: 'a counter',
    ways: dimensionsOf([2]),
    make: () => undefined,
    start: () => ({ count: 0 }),
    operations: {
      up: { applies: ({ count }) => count < 2, effect: ({ count }) => ({ count: count + 1 }), perform() {} },
      reset: { applies: ({ count }) => count > 0, effect: { count: 0 }, perform() {} },
    },
  };

  it('has each operation in each state by its shortest history, and with each way', () => {
    const plan = planObjects(counter, always).map(({ way, operations }) =>
      [...way.values, ...operations].join(' '),
    );
    expect(plan).to.eql([
      'a0',
      'a1',
      'a0 up',
      'a1 up',
      'a0 up up',
      'a0 up reset',
      'a1 up reset',
      'a0 up up reset',
    ]);
  });

  it('refuses states without end', () => {
    const up = { effect: ({ count }) => ({ count: count + 1 }), perform() {} };
    expect(() => planObjects({ ...counter, operations: { up } }, always)).to.throw(
      'a counter has over 200 states',
    );
  });
});
