import { expect } from 'chai';
import fc from 'fast-check';
import { VERSION } from '../../runner/generated/agent-version.ts';
import { FrameReader, FrameWriter, ProtocolError } from '../../runner/opencl/agent/frames.ts';
import { lettersOf, passedAs, ReplyReader } from '../../runner/opencl/agent/wire.ts';
import { checkedPrototype } from '../../runner/opencl/functions.ts';
import { Replies } from '../../runner/opencl/orders.ts';
import { Prober } from '../../runner/opencl/probe/prober.ts';
import type { Step } from '../../runner/opencl/recipe.ts';
import { query } from '../orders/steps.ts';

const SEEDED = { seed: 1, numRuns: Number(process.env.INFOCHECK_FUZZ_RUNS ?? 400) };
const HANDSHAKE = `\ninfocheck-agent ${VERSION} linux s390x 8 big 2 1024 ipp,vp\n`;
const bytes = (text: string) => Buffer.from(text, 'latin1');
const anyText = (...likely: string[]) =>
  fc
    .array(fc.oneof(fc.constantFrom(...likely), fc.string({ unit: 'binary-ascii', maxLength: 2 })))
    .map((parts) => parts.join(''));

function inPieces(text: string, cuts: number[]): Buffer[] {
  const ends = [0, ...cuts.map((cut) => cut % (text.length + 1)).sort((a, b) => a - b), text.length];
  return ends.slice(1).map((end, index) => bytes(text.slice(ends[index], end)));
}

/** What a reader makes of the pieces, or the kind of error that it throws. */
function outcomeOf(reader: { read(piece: Buffer): Iterable<unknown> }, pieces: Buffer[]) {
  try {
    return pieces.flatMap((piece) => [...reader.read(piece)]);
  } catch (error) {
    return (error as Error).constructor;
  }
}

describe("the reader of the agent's replies", () => {
  it('finds the same frames after any banner, however the bytes are cut', () => {
    const frame = fc.record({
      kind: fc.constantFrom(...'rpda'),
      id: fc.nat(),
      text: fc.string({ unit: 'binary-ascii' }),
    });
    const property = fc.property(fc.string(), fc.array(frame), fc.array(fc.nat()), (banner, frames, cuts) => {
      const writer = new FrameWriter();
      const framed = frames.map(({ kind, id, text }) =>
        writer.write({ kind, id, bytes: bytes(text) }).toString('latin1'),
      );
      const reader = new FrameReader();
      expect(outcomeOf(reader, inPieces(banner + HANDSHAKE + framed.join(''), cuts))).to.deep.equal(
        frames.map(({ kind, id, text }) => ({ kind, id, bytes: bytes(text) })),
      );
      expect(reader.handshake!.abi).to.deep.equal({ arch: 's390x', pointerBytes: 8, byteOrder: 'big' });
    });
    fc.assert(property, SEEDED);
  });

  it('never takes a frame that was altered on the way', () => {
    const writer = new FrameWriter();
    const frames = ['first', '', 'third'].map((text, id) => ({ kind: 'r', id, bytes: bytes(text) }));
    const sent = Buffer.concat(frames.map((frame) => writer.write(frame))).toString('latin1');
    const property = fc.property(
      fc.nat(sent.length),
      fc.nat(30),
      anyText('0', 'p', 'd'),
      (at, lost, added) => {
        const taken = outcomeOf(new FrameReader(), [
          bytes(HANDSHAKE + sent.slice(0, at) + added + sent.slice(at + lost)),
        ]);
        if (Array.isArray(taken)) expect(taken).to.deep.equal(frames.slice(0, taken.length));
      },
    );
    fc.assert(property, SEEDED);
  });

  const readers = [
    [
      'frames',
      () => new FrameReader(),
      ProtocolError,
      anyText(
        HANDSHAKE,
        HANDSHAKE.slice(0, 40),
        'r 1 0 72000001\n',
        'r 1 2 0\n',
        'd 1 fffff 0\n',
        'a',
        ' 0',
        '\n',
      ),
    ],
    ['lines', () => new ReplyReader(), RangeError, anyText(' 0', ' :', 'ff', 'f', ' ffffffffffffffff', '\n')],
  ] as const;
  for (const [name, make, refusal, text] of readers) {
    it(`takes or refuses any ${name} alike, however the bytes are cut`, () => {
      const property = fc.property(text, fc.array(fc.nat()), (sent, cuts) => {
        const whole = outcomeOf(make(), [bytes(sent)]);
        if (!Array.isArray(whole)) expect(whole).to.equal(refusal);
        expect(outcomeOf(make(), inPieces(sent, cuts))).to.deep.equal(whole);
      });
      fc.assert(property, SEEDED);
    });
  }

  it('turns any replies into plain evidence, or refuses them', async () => {
    const word = fc.oneof(
      { weight: 3, arbitrary: fc.constant(0n) },
      { weight: 2, arbitrary: fc.bigInt(0n, 15n) },
      { weight: 1, arbitrary: fc.bigInt(0n, 2n ** 64n - 1n) },
    );
    const data = fc.uint8Array({ maxLength: 80 }).map((array) => Buffer.from(array));
    const group = fc.oneof(fc.tuple(word, word, word, word), fc.tuple(word, word, word), fc.tuple(data));
    const names = [
      'CL_DEVICE_NAME',
      'CL_DEVICE_PLATFORM',
      'CL_DEVICE_EXTENSIONS_WITH_VERSION',
      'CL_DEVICE_SPIRV_EXTENSIONS_KHR',
    ];
    const step = fc.constantFrom<Step>(
      ...names.map((name) => query(name, { ref: 'device' })),
      { call: 'clGetDeviceIDs', args: [null, 0, 1, { out: 'cl_device_id' }, null] },
      { call: 'clCreateUserEvent', args: [null], timed: true },
    );
    const startUp = () => [[bytes(''), 1n], [1n, Buffer.alloc(4096, 1)], [], []];
    const property = fc.asyncProperty(step, fc.array(group, { maxLength: 5 }), async (one, groups) => {
      const script = [...startUp(), groups.flat()];
      const abi = { arch: 'ppc', pointerBytes: 4, byteOrder: 'big' } as const;
      const prober = new Prober({ abi, os: 'linux', execute: async () => new Replies(script.shift()!) });
      expect((await prober.start([])).platforms).to.have.length(1);
      const outcome = await prober.carryOut([[0], 'key', one]).catch((error) => error);
      if (outcome instanceof Error) expect(outcome.message).to.match(/^a reply /);
      else
        expect(JSON.parse(JSON.stringify(outcome)))
          .to.deep.equal(outcome)
          .and.not.have.property('death');
    });
    await fc.assert(property, SEEDED);
  });
});

describe("a vendor's prototype", () => {
  const passed = (text: string, pointerBytes: number) =>
    passedAs(lettersOf(checkedPrototype(text)), pointerBytes);

  it('shares a typed call only with those that the target passes alike', () => {
    expect(passed('status(ptr u64)', 8)).to.equal(passed('status(size ptr)', 8));
    expect(passed('status(ptr u64)', 4)).not.to.equal(passed('status(size ptr)', 4));
    expect(passed('status(u32)', 4)).to.equal(passed('status(ptr)', 4));
    expect(passed('status(u32)', 8)).not.to.equal(passed('status(i32)', 8));
  });

  for (const text of [
    '',
    'int(ptr)',
    'status(float)',
    'ptr(status ptr)',
    'status(ptr); exit()',
    'status(ptrstatus)',
  ]) {
    it(`is refused if it is ${JSON.stringify(text)}`, () => {
      expect(() => checkedPrototype(text)).to.throw(TypeError, 'is not a prototype');
    });
  }
});
