import { expect } from 'chai';
import { allOf } from '../../runner/opencl/suite/wording.ts';

describe('conditions that are joined', () => {
  for (const [conditions, joined] of [
    [['opencl-1.0+', 'true', undefined], undefined],
    [['images && !custom', '!custom'], 'images && !custom'],
    [['opencl-1.0+', 'a || b'], 'a || b'],
    [['a || b', 'c'], '(a || b) && c'],
    [['(a || b) && c', 'd'], '(a || b) && c && d'],
    [['(a && b) || (c && d)', 'a'], '((a && b) || (c && d)) && a'],
    [['!(a && b && c)', 'b'], '!(a && b && c) && b'],
  ] as const) {
    it(`read ${joined ?? 'as nothing'}`, () => expect(allOf(...conditions)).to.equal(joined));
  }
});
