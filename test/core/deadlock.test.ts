import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { watchForStandstill } from '../../runner/core/deadlock.ts';

const waitFor = (milliseconds) =>
  `Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ${milliseconds})`;

/** Whether a Node that runs this is seen at a standstill within so many looks. */
async function standsStill(script, looks) {
  const child = spawn(process.execPath, ['-e', `fs.writeSync(1, '.'); ${script}`]);
  try {
    await once(child.stdout, 'data');
    const isAtStandstill = watchForStandstill(child.pid);
    while (looks-- > 0 && !isAtStandstill()) await sleep(10);
    return looks >= 0;
  } finally {
    child.kill('SIGKILL');
  }
}

describe('a standstill', () => {
  before(function () {
    if (!existsSync('/proc/self/syscall') || !['x64', 'arm64'].includes(process.arch)) this.skip();
  });

  it('is a wait that only another thread could end', async () => {
    expect(await standsStill(waitFor('Infinity'), 1000)).to.equal(true);
  });

  for (const [what, script] of Object.entries({
    'a long wait with a time limit': waitFor(60_000),
    'a wait for input': 'fs.readFileSync(0)',
    'a wait for a thread that sleeps': `new worker_threads.Worker(${JSON.stringify(waitFor(60_000))}, { eval: true }); ${waitFor('Infinity')}`,
  })) {
    it(`is not ${what}`, async () => expect(await standsStill(script, 20)).to.equal(false));
  }
});
