// What a contributor does to the checks, in a copy of the checkout.
import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { committedCopy } from '../support/checkout.ts';
import { mustRun, ROOT, run } from '../support/cli.ts';
import { need } from '../support/drivers.ts';

const NEW_CHECKS = `// RUN: %{run} %s
import { check, eachDevice, expect } from 'infocheck';

eachDevice('opencl/new', (device) => {
  const units = () => device.reported('CL_DEVICE_MAX_COMPUTE_UNITS');
  check('passes', { rule: 'It has a compute unit.' }, () => expect(units()).to.be.at.least(1));
  check('fails', { rule: 'It has a thousand.' }, () => expect(units()).to.be.at.least(1000));
  check('calls', { rule: 'A buffer has its size.', covers: ['CALL-08'] }, async () =>
    expect(await device.makeBuffer('odd', 0, 77).ask('CL_MEM_SIZE')).to.equal(77),
  );
});`;

const NEW_SYCL_CHECK = `// RUN: %{run} %s
import { check, eachDevice, expect } from 'infocheck';

eachDevice('sycl/new', (device) => {
  check('calls', { rule: 'It has its device.' }, async () =>
    expect(await device.object('finished-queue').ask('queue::device')).to.equal('device'),
  );
});`;

const ACCEPT = 'npm run record -- --accept';

describe('a contributor', function () {
  this.timeout(600_000);
  let cwd: string;

  const write = (path: string, text: string) => writeFileSync(join(cwd, path), text);
  // The copy's own coverage is not this checkout's.
  const shell = (command: string) => run('sh', ['-c', command], { cwd, env: { NODE_V8_COVERAGE: '' } });
  const testRecordings = () =>
    shell('npm run build && npx mocha test/fixtures/recordings.test.ts -g oclgrind');

  function replace(path: string, before: string, after: string) {
    const text = readFileSync(join(cwd, path), 'utf8');
    expect(text.includes(before), `${path} holds ${before}`).to.equal(true);
    write(path, text.replace(before, after));
  }

  function editDeviceQueries(edit: (queries) => void) {
    const schema = JSON.parse(readFileSync(join(cwd, 'schemas/opencl/device.json'), 'utf8'));
    edit(schema.properties);
    write('schemas/opencl/device.json', JSON.stringify(schema));
  }

  beforeEach(async function () {
    need(this, 'git');
    cwd = await committedCopy();
    symlinkSync(join(ROOT, 'node_modules'), join(cwd, 'node_modules'));
  });

  it('keeps the quick tests green with new checks, a new query and another shared context', async () => {
    write('suites/opencl/device/new.ts', NEW_CHECKS);
    write('suites/sycl/device/new.ts', NEW_SYCL_CHECK);
    editDeviceQueries((queries) => {
      queries.CL_DEVICE_NEW = { ...queries.CL_DEVICE_VENDOR_ID, 'x-value': '0x10F0' };
    });
    replace('runner/opencl/suite/roots.ts', "makeContext('context')", "makeContext('never-recorded')");
    // `npm test` itself would install the packages anew, through the link.
    const { status, stdout, stderr } = await shell('npm run build && npx tsx scripts/self-test/main.ts');
    expect(status, stdout + stderr).to.equal(0);
    expect(stdout).to.match(/^\d{3,} passed, 0 failed, \d+ skipped\n$/m);
  });

  it('is told of a verdict that a stricter rule changes, and accepts it with one command', async () => {
    editDeviceQueries((queries) => {
      queries.CL_DEVICE_MAX_COMPUTE_UNITS['x-limits'] = [{ minimum: 2 }];
    });
    const { status, stdout } = await testRecordings();
    expect(status).to.equal(1);
    expect(stdout).to.include('CL_DEVICE_MAX_COMPUTE_UNITS on 0:0: PASS → FAIL').and.include(ACCEPT);
    expect(await shell(ACCEPT)).to.include({ status: 0 });
    expect(await testRecordings()).to.include({ status: 0 });
    expect(await mustRun('git', ['status', '--short', 'fixtures/recordings'], { cwd })).to.equal('');
    expect(readFileSync(join(cwd, 'fixtures/baselines/oclgrind.txt'), 'utf8')).to.match(
      /^## .+\nopencl\/device\/value\/CL_DEVICE_MAX_COMPUTE_UNITS,Fail/m,
    );
  });

  it('cannot accept a check that is broken, or a false alarm on a confirmed verdict', async () => {
    write('suites/opencl/device/new.ts', NEW_CHECKS.replace('device.reported', 'device.misspelt'));
    editDeviceQueries((queries) => {
      queries.CL_DEVICE_MAX_WRITE_IMAGE_ARGS['x-limits'] = [{ minimum: 1000 }];
    });
    const { stdout } = await shell(`${ACCEPT} && npx mocha test/fixtures/recordings.test.ts -g nvidia-h100`);
    expect(stdout).to.include('The fault lies in the check').and.include('It is FAIL, and not WARN');
  });
});
