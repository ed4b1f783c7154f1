/** Implementations that no registry has. Each is tested when its variable says where it is. */
import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, resultOf, run, runReport, scratchDir } from '../support/cli.ts';
import { ENV } from './support.ts';

const { INFOCHECK_TEST_ADAPTIVECPP: prefix, INFOCHECK_TEST_SIMSYCL_FLAGS: flags } = process.env;

const IMPLEMENTATIONS = [
  prefix && {
    name: /^AdaptiveCpp \S+ on omp$/,
    args: ['--sycl-root', prefix],
    env: { PATH: `${join(prefix, 'bin')}:${process.env.PATH}` },
  },
  flags && {
    name: /^SimSYCL \S+ on simsycl$/,
    args: ['--sycl-cxx', 'g++', '--sycl-flags', flags],
    env: { SYCL_FLAGS: flags },
  },
];

for (const { name, args, env } of IMPLEMENTATIONS.flatMap((one) => one || [])) {
  describe(`SYCL with ${args.join(' ')}`, () => {
    it('gives a whole report, and a reproducer that confirms a failure', async () => {
      const { report, reportFile, status } = await runReport(['--backend', 'sycl', ...args], { env: ENV });
      expect(
        report.devices.map(({ version }) => version).some((version) => name.test(String(version))),
      ).to.equal(true);
      expect([status, report.results.filter((result) => result.status === 'UNRESOLVED')]).to.eql([1, []]);
      expect(resultOf(report, 'sycl/queue/value/device').status).to.equal('PASS');

      const cwd = scratchDir();
      const { stdout } = await infocheck([
        'repro',
        'sycl/device/throws/execution_capabilities',
        '--from',
        reportFile,
        '-o',
        '-',
      ]);
      const [, command] = /^\/\/ (.* && \.\/repro)$/m.exec(stdout) ?? [];
      const shown = await run('bash', ['-c', `printf %s "$0" > repro.cpp; ${command}`, stdout], {
        cwd,
        env: env as Record<string, string>,
      });
      expect(shown.stdout).to.include('actual:   it returned');
      expect(shown.status).to.equal(1);
    });
  });
}
