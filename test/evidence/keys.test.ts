import { expect } from 'chai';
import fc from 'fast-check';
import { Ledger } from '../../runner/core/ledger.ts';
import { keyOf, STEP_RULES } from '../../runner/opencl/keys.ts';

describe("a step's key", () => {
  const buffer = {
    call: 'clCreateBuffer',
    args: [{ ref: 'context-0123456789' }, 'CL_MEM_READ_ONLY|CL_MEM_ALLOC_HOST_PTR', 64, null],
    name: 'input',
    after: ['queue-0123456789'],
  };
  const query = {
    call: 'clGetKernelArgInfo',
    args: [{ ref: 'kernels-0123456789', output: 0, element: 1 }, 2],
    ask: 'value',
    query: 'CL_KERNEL_ARG_NAME',
    paramName: 0x119a,
    type: 'string',
  };
  const withArgument = (index, value) => ({ ...buffer, args: buffer.args.with(index, value) });

  it('is the one that saved reports hold', () => {
    expect([buffer, query].map(keyOf)).to.eql([
      'input-b208a63342',
      'kernels-0123456789[1]/CL_KERNEL_ARG_NAME-1c0d2db56d',
    ]);
  });

  it('does not depend on the order of properties, at any depth', () => {
    const shuffled = (value) => {
      if (Array.isArray(value)) return fc.tuple(...value.map(shuffled));
      if (typeof value !== 'object' || value === null) return fc.constant(value);
      const names = Object.keys(value);
      return fc
        .shuffledSubarray(names, { minLength: names.length })
        .chain((order) =>
          fc.tuple(...order.map((name) => fc.tuple(fc.constant(name), shuffled(value[name])))),
        )
        .map(Object.fromEntries);
    };
    for (const step of [buffer, query]) {
      fc.assert(
        fc.property(shuffled(step), (other) => keyOf(other) === keyOf(step)),
        { seed: 1 },
      );
    }
  });

  it('does not depend on what never reaches the driver', () => {
    const alike = [
      ...[{ lane: 'builds' }, { volatile: true }, { mayFail: true }, { timed: true }].map((more) => ({
        ...buffer,
        ...more,
      })),
      withArgument(1, 'CL_MEM_ALLOC_HOST_PTR | CL_MEM_READ_ONLY'),
      withArgument(1, 20),
      withArgument(3, 0),
    ];
    expect(new Set(alike.map(keyOf))).to.eql(new Set([keyOf(buffer)]));
  });

  it('follows the function, each argument, what came before, and the name', () => {
    const unlike = [
      buffer,
      { ...buffer, call: 'clSVMAlloc' },
      withArgument(0, { ref: 'context-0123456789', offset: 8 }),
      withArgument(2, 65),
      withArgument(3, { text: '0' }),
      { ...buffer, after: [] },
      { ...buffer, name: 'output' },
      query,
      { ...query, args: query.args.with(1, 3) },
      { ...query, ask: 'protocol' },
    ];
    expect(new Set(unlike.map(keyOf)).size).to.equal(unlike.length);
  });

  it('lets later steps go on after an error only if every definition of the call does', () => {
    const ledger = new Ledger(STEP_RULES, {});
    const key = ledger.define({ ...buffer, mayFail: true });
    expect(ledger.step(key).mayFail).to.equal(true);
    ledger.define(buffer);
    expect(ledger.step(key).mayFail).to.not.equal(true);
  });
});
