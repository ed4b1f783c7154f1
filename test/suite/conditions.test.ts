import { expect } from 'chai';
import { allOf, withCondition } from '../../runner/report/wording/conditions.ts';

describe('conditions that are joined', () => {
  for (const [conditions, joined] of [
    [['opencl-1.0+', 'true', undefined], undefined],
    [['images && !custom', '!custom'], 'images && !custom'],
    [['opencl-1.0+', 'a || b'], 'a || b'],
    [['a || b', 'c'], '(a || b) && c'],
    [['(a || b) && c', 'd'], '(a || b) && c && d'],
    [['(a && b) || (c && d)', 'a'], '((a && b) || (c && d)) && a'],
    [['!(a && b && c)', 'b'], '!(a && b && c) && b'],
    [['(a && b) && a', '((c))'], 'a && b && c'],
    [['X == "p && q"', '{{a|b}}'], 'X == "p && q" && {{a|b}}'],
  ] as const) {
    it(`read ${joined ?? 'as nothing'}`, () => expect(allOf(...conditions)).to.equal(joined));
  }
});

describe('a condition in words', () => {
  for (const [expression, words] of [
    ['opencl-1.0+ && true', ''],
    ['!aspect-fp64', 'without aspect::fp64'],
    ['!images && !(pipes)', 'with neither images nor pipes'],
    ['CL_DEVICE_NAME == "a-b || (c" && gpu', 'with CL_DEVICE_NAME == "a-b || (c" and the GPU device type'],
  ] as const) {
    it(`reads ${expression} as "${words}"`, () => expect(withCondition(expression)).to.equal(words));
  }
});
