import { expect } from 'chai';
import { lastWordsIn } from '../../runner/core/driver-output.ts';
import type { Unanswered } from '../../runner/core/evidence.ts';
import { Lanes } from '../../runner/core/lanes.ts';
import { Ledger } from '../../runner/core/ledger.ts';
import type { Sharing } from '../../runner/core/probe-session.ts';
import { Probe, type ProbeListener } from '../../runner/core/probe.ts';

interface Step {
  name: string;
  call?: string;
  args?: string[];
  needs?: string[];
  ownProcess?: string;
  sharing?: Sharing;
}

/** A backend whose probes answer every step that `isFatal` lets them. */
function backend(isFatal: (name: string) => boolean = () => false, sharing: Sharing = 'free') {
  const processes: string[][] = [];
  const alive = { now: 0, most: 0 };

  class Model extends Probe<object, string> {
    private readonly asked: string[] = [];
    private isAlive = true;

    constructor(listener: ProbeListener) {
      super(listener);
      processes.push(this.asked);
      alive.most = Math.max(alive.most, ++alive.now);
      queueMicrotask(() => this.deliver({}));
    }

    send(names: string[]) {
      for (const name of names) setImmediate(() => this.isAlive && this.answer(name));
    }

    async dismiss() {
      this.kill();
      this.expectMessageWithin(undefined);
    }

    protected kill() {
      if (this.isAlive) alive.now--;
      this.isAlive = false;
    }

    protected catchUp = async () => true;

    private answer(name: string) {
      this.asked.push(name);
      if (!isFatal(name)) return this.deliver({});
      this.print(Buffer.from(`assertion failed in ${name}\n`));
      this.kill();
      this.listener.onDeath(this.deathBy('SIGABRT'));
    }
  }

  const lanes = new Lanes<Step, object>({
    deadlines: { startUp: 60, query: 60, work: 60 },
    start: (listener) => new Model(listener),
    requestFor: ({ key }) => key,
    isQuery: () => true,
    crashKeyOf: ({ name, call = name }) => [call],
    dimensionsOf: ({ args = [] }) => args,
    placementOf: (step) => step,
  });
  const ledger: Ledger<Step, Unanswered> = new Ledger<Step, Unanswered>(
    { keyOf: ({ name }) => name, prerequisitesOf: ({ needs = [] }) => needs },
    {},
    (key) => lanes.request({ scope: 0, ledger, key, sharing: ledger.step(key).sharing ?? sharing }),
  );
  const ask = (...steps: Step[]) => Promise.all(steps.map((step) => ledger.observe(ledger.define(step))));
  return { ask, processes, alive };
}

const numbered = (prefix: string, length: number) =>
  Array.from({ length }, (_, index) => ({ name: `${prefix}-${index}` }));

describe('supervision', () => {
  it('goes on after any number of fatal steps in a row while the driver still answers', async () => {
    const { ask } = backend((name) => name.startsWith('bad'));
    await ask({ name: 'first' });
    const outcomes = await ask(...numbered('bad', 30), { name: 'last' });
    expect(outcomes.pop()).to.deep.equal({ name: 'last' });
    expect(outcomes.map(({ death }) => death?.lastWords)).to.deep.equal(
      numbered('assertion failed in bad', 30).map(({ name }) => name),
    );
  });

  it('gives up a driver that no longer answers what it once did', async () => {
    let isDead = false;
    const { ask, processes } = backend(() => isDead);
    await ask({ name: 'first' });
    isDead = true;
    expect((await ask(...numbered('step', 100))).at(-1)!.abandoned).to.include('died too often');
    expect(processes).to.have.length.below(12);
  });

  describe('of a call that keeps crashing', () => {
    const VALUES = ['0', '1', '2', '3', '4', '5'];
    const pairs = VALUES.flatMap((first) =>
      VALUES.map((second) => ({ name: `bad-${first}-${second}`, call: 'bad', args: [first, second] })),
    );
    async function crashing(steps: Step[]) {
      const { ask } = backend((name) => name.startsWith('bad'));
      await ask({ name: 'first' });
      return { ask, outcomes: await ask(...steps) };
    }

    it('tries each value of each argument before it stops', async () => {
      const { outcomes } = await crashing(pairs);
      const tried = outcomes.filter(({ death }) => death);
      for (const at of [0, 1]) expect([...new Set(tried.map(({ args }) => args![at]))]).to.eql(VALUES);
      expect(tried).to.have.length.below(pairs.length / 2);
    });

    it('records each case past the cap as blocked by that crash', async () => {
      const { outcomes } = await crashing(pairs);
      const crashed = outcomes.filter(({ death }) => death).map(({ name }) => name);
      const capped = outcomes.filter(({ death }) => !death);
      expect(capped).to.not.eql([]);
      for (const { blockedBy, abandoned } of capped) {
        expect(blockedBy).to.be.oneOf(crashed);
        expect(abandoned).to.match(/^bad had already ended \d+ processes/);
      }
    });

    it('tries it again in a new state', async () => {
      const { ask } = await crashing(pairs);
      const again = { name: 'sound', call: 'bad', args: ['0', '0'], needs: ['first'] };
      expect(await ask(again)).to.eql([again]);
    });
  });

  for (const sharing of ['free', 'exclusive'] as const) {
    it(`shares a group's own process with nothing else on a device that is ${sharing}`, async () => {
      const { ask, processes, alive } = backend(undefined, sharing);
      const others = ask({ name: 'context' }, { name: 'other' });
      const groups = ['a', 'b'].map(async (name) => {
        await ask({ name, needs: ['context'], ownProcess: name });
        await ask({ name: `after-${name}`, needs: [name] });
      });
      await Promise.all([others, ...groups]);
      await ask({ name: 'later', needs: ['context'] });
      expect(processes).to.deep.include.members([
        ['context', 'a', 'after-a'],
        ['context', 'b', 'after-b'],
      ]);
      expect(alive.most).to.equal(sharing === 'free' ? 3 : 1);
    });
  }

  it('lets a process finish its shared steps before a step that needs the device alone has its turn', async () => {
    const { ask, processes } = backend();
    await ask({ name: 'event' });
    await ask({ name: 'time', needs: ['event'] }, { name: 'alone', ownProcess: 'a', sharing: 'exclusive' });
    expect(processes).to.deep.equal([['event', 'time'], ['alone']]);
  });

  it('loses no object to the crash of a step that runs aside', async () => {
    const { ask, processes } = backend((name) => name === 'null-handle', 'exclusive');
    await ask({ name: 'context' });
    const [{ death }] = await ask({ name: 'null-handle', sharing: 'aside' });
    await ask({ name: 'later', needs: ['context'] });
    expect(death?.detail).to.equal('SIGABRT');
    expect(processes).to.eql([['context', 'later'], ['null-handle']]);
  });

  it('keeps last words short, and the same in every run', () => {
    expect(
      lastWordsIn('1\n2\n\n3\n/usr/bin/node: symbol lookup error \x1b[1mfree at 0x7f3a12c04000\n'),
    ).to.equal('2\n3\nsymbol lookup error  [1mfree at 0x...');
    expect(lastWordsIn('==7==ERROR\nSUMMARY: AddressSanitizer: SEGV\nShadow bytes\n')).to.equal(
      'SUMMARY: AddressSanitizer: SEGV',
    );
    expect(lastWordsIn('x'.repeat(5000))).to.have.length(600);
  });
});
