import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { mustRun, resultOf, runReport } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';

/** As it loads, this library waits for signals for 1.5 s, with no time limit. */
const WAITING = `
#define _GNU_SOURCE
#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>
static sem_t ready;
static void wake(int number) { sem_post(&ready); }
__attribute__((constructor)) static void wait_for_signal(void) {
  sem_init(&ready, 0, 0);
  signal(SIGALRM, wake);
  ualarm(999999, 0);
  while (sem_wait(&ready)) {}
  ualarm(500000, 0);
  while (sem_wait(&ready)) {}
  puts("woken");
  fflush(stdout);
}`;

describe('a wait in a driver', () => {
  it('is no hang if a signal ends it before the deadline', async function () {
    need(this, 'cc', 'pocl-3.1');
    const cwd = folderOf({ 'waiting.c': WAITING });
    const real = driver('pocl-3.1').icd;
    await mustRun('cc', ['-shared', '-fPIC', 'waiting.c', '-Wl,--no-as-needed', real, '-o', 'w.so'], { cwd });
    const { status, report } = await runReport(['--icd', join(cwd, 'w.so'), '--filter', 'platform/starts']);
    expect([status, report.devices[0].output]).to.deep.equal([0, 'woken\n']);
  });

  it('is sat out once if it never ends', async function () {
    need(this, 'rusticl');
    const { icd, env } = driver('rusticl');
    const cwd = folderOf({ 'log.sh': 'echo started >> starts; exec "$@"' });
    const args = ['--icd', icd, '--launcher', 'sh log.sh', '--filter'];
    const { report } = await runReport([...args, 'callback/user-event'], { env, cwd });
    expect(resultOf(report, 'opencl/callback/user-event').status).to.equal('TIMEOUT');
    // The main probe, and that of the callback's lane.
    expect(readFileSync(join(cwd, 'starts'), 'utf8')).to.equal('started\n'.repeat(2));
  });
});
