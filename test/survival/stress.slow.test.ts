import { expect } from 'chai';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { BIN, infocheck, resultOf, run, runReport, scratchDir, unexpected } from '../support/cli.ts';
import { driver, need } from '../support/drivers.ts';
import { checkDriver, QUERIES_ONLY, spoilt, statuses } from './support.ts';

/** A run that needs more than this heap ends with a signal. */
const heapLimit = (megabytes: number) => ({ NODE_OPTIONS: `--max-old-space-size=${megabytes}` });

describe('under stress', () => {
  const pocl = driver('pocl-3.1');

  before(function () {
    need(this, 'faulty-driver');
  });

  it('four whole runs at once give the verdicts of a run alone', async () => {
    const verdicts = async () => statuses((await runReport(['--icd', pocl.icd])).report);
    const alone = await verdicts();
    for (const together of await Promise.all([1, 2, 3, 4].map(verdicts)))
      expect(together).to.deep.equal(alone);
  });

  for (const reportedSize of [2n ** 32n, 2n ** 64n - 1n]) {
    it(`an answer said to have ${reportedSize} bytes fails, and is not read`, async () => {
      const faulty = spoilt({ query: 'CL_DEVICE_VENDOR', reportedSize });
      const { status, report } = await checkDriver(faulty, [], heapLimit(128));
      expect(status).to.equal(1);
      expect(unexpected(report).filter(({ id }) => !id.endsWith('CL_DEVICE_VENDOR'))).to.deep.equal([]);
      expect(resultOf(report, 'opencl/device/value/CL_DEVICE_VENDOR').message).to.include(
        String(reportedSize),
      );
    });
  }

  it('10,000 extensions are all read', async () => {
    const names = Array.from({ length: 10_000 }, (_, index) => `cl_test_extension_${index}`);
    const faulty = spoilt(
      { query: 'CL_DEVICE_EXTENSIONS', append: ` ${names.join(' ')}` },
      {
        query: 'CL_DEVICE_EXTENSIONS_WITH_VERSION',
        append: names.map((name) => ({ name, version: '1.0.0' })),
      },
    );
    const { status, report } = await checkDriver(faulty, [], heapLimit(128));
    expect(status).to.equal(0);
    expect(report.devices[1]!.values.CL_DEVICE_EXTENSIONS).to.include(names.at(-1));
  });

  it('100 devices each get their results', async () => {
    const env = { POCL_DEVICES: 'basic '.repeat(100).trim(), ...heapLimit(1024) };
    const { status, report } = await checkDriver(spoilt(), [], env);
    expect(status).to.equal(0);
    const passed = report.results.filter(
      (one) => one.id.endsWith('value/CL_DEVICE_NAME') && one.status === 'PASS',
    );
    expect(new Set(passed.map(({ device }) => device)).size).to.equal(100);
  });

  it('a write that runs out of room leaves the old report whole', async () => {
    const folder = scratchDir();
    const file = join(folder, 'report.json');
    writeFileSync(file, 'old');
    // A limit on file size stops a write part of the way, as a full disk does.
    const limited = ['-c', 'trap "" XFSZ; ulimit -f 16; exec "$@"', 'sh', process.execPath, BIN];
    const { status, stderr } = await run(
      'sh',
      [...limited, '--icd', pocl.icd, ...QUERIES_ONLY, '--json', file],
      {
        env: { NODE_V8_COVERAGE: '' },
      },
    );
    expect(status).to.equal(2);
    expect(stderr).to.include(`cannot write ${file}`);
    expect(readFileSync(file, 'utf8')).to.equal('old');
    expect(readdirSync(folder)).to.deep.equal(['report.json']);
  });

  it('an output or temporary folder that cannot be written is named', async () => {
    const file = join(scratchDir(), 'file');
    writeFileSync(file, '');
    const args = ['--icd', pocl.icd, ...QUERIES_ONLY];
    for (const [{ status, stderr }, message] of [
      [await infocheck([...args, '--junit', `${file}/out.xml`]), `cannot write ${file}/out.xml`],
      [await infocheck([...args, '--json', '/dev/full']), 'no space left'],
      [await infocheck(args, { env: { TMPDIR: file } }), 'temporary folder'],
    ] as const) {
      expect(status).to.equal(2);
      expect(stderr).to.include(message).and.not.include('internal error');
    }
  });
});
