import { appendFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import type { Report } from '../../runner/report/model.ts';
import { infocheck, resultOf, run, runReport, scratchDir } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { folderWith } from './support.ts';

const TINY = join(import.meta.dirname, 'tiny');

describe('a SYCL implementation that lacks nearly everything', () => {
  const env = { XDG_CACHE_HOME: scratchDir() };
  let report: Report;
  let reportFile: string;

  before(async function () {
    need(this, 'g++');
    const schema = {
      'x-entry-point': 'sycl::info::device',
      properties: {
        bead_count: {
          $ref: 'types.json#/$defs/uint32_t',
          'x-cpp': 'sycl::ext::tiny::info::device::bead_count',
          minimum: 8,
        },
      },
    };
    const own = join(folderWith({ 'tiny.json': JSON.stringify(schema) }), 'tiny.json');
    const args = ['--backend', 'sycl', '--sycl-cxx', 'g++', '--sycl-flags', '-Itiny', '--schema', own];
    ({ report, reportFile } = await runReport(args, { env, cwd: import.meta.dirname }));
  });

  const verdicts: [id: string, status: string, message?: string][] = [
    ['device/value/name', 'PASS'],
    ['device/type/local_mem_size', 'FAIL', 'info::device::local_mem_size is not declared'],
    ['device/type/max_work_item_sizes<3>', 'FAIL', 'max_work_item_sizes<3> is not declared'],
    ['device/type/address_bits', 'FAIL', 'is std::int32_t; expected std::uint32_t'],
    ['device/type/driver_version', 'FAIL', 'driver_version'],
    ['device/type/vendor_id', 'FAIL', 'vendor_id is still to do'],
    ['device/value/vendor', 'FAIL', 'no library defines the symbol _ZN4sycl10vendorName'],
    ['device/aspect/fp64', 'FAIL', 'aspect::fp64 is not declared'],
    ['backend/get_backend/platform', 'FAIL', 'platform.get_backend() does not compile'],
    ['context/made/context', 'FAIL', 'the compiler says'],
    ['queue/made/queue', 'FAIL', 'sycl::queue is not declared'],
    ['queue/value/device', 'UNSUPPORTED', 'does not compile'],
    ['device/value/native_vector_width_half', 'CRASH', 'SIGABRT'],
    ['device/value/max_clock_frequency', 'PASS'],
    ['device/value/khr_max_work_group_range_size', 'FAIL', 'at least 1'],
    [
      'device/type/khr_max_work_group_range<1>',
      'FAIL',
      'although the implementation has SYCL_KHR_MAX_WORK_GROUP_QUERIES',
    ],
    ['device/value/ext_intel_gpu_slices', 'FAIL', 'it must return'],
    ['device/throws/ext_intel_gpu_eu_count', 'FAIL', 'it must throw errc::feature_not_supported'],
    ['device/type/ext_intel_uuid', 'UNSUPPORTED', 'needs SYCL_EXT_INTEL_DEVICE_INFO-2+'],
    ['device/value/bead_count', 'FAIL', 'is 7; expected at least 8'],
  ];
  for (const [id, status, message] of verdicts) {
    it(`gives ${status} for ${id}`, () => {
      const result = resultOf(report, `sycl/${id}`);
      expect(result.status, result.message).to.equal(status);
      if (message) expect(result.message).to.include(message);
    });
  }

  it('is named with its backend, and leaves nothing unresolved', () => {
    expect(report.devices[0]?.version).to.equal('TINY on abacus');
    expect(report.results.filter(({ status }) => status === 'UNRESOLVED')).to.eql([]);
  });

  async function reproducer(id: string) {
    const cwd = scratchDir();
    const written = await infocheck(['repro', `sycl/${id}`, '--from', reportFile, '-o', 'repro.cpp'], {
      cwd,
    });
    expect(written.status, written.stderr).to.equal(0);
    return (flags = '', include = TINY) =>
      run(
        'bash',
        ['-c', `g++ -std=c++17 -Wall -Wextra -isystem "$0" ${flags} repro.cpp -o repro && ./repro`, include],
        { cwd },
      );
  }

  for (const id of [
    'value/max_compute_units',
    'type/address_bits',
    'throws/profile',
    'value/ext_intel_gpu_slices',
    'value/native_vector_width_int',
  ]) {
    it(`has a reproducer for ${id} that exits 1, and 0 once it is mended`, async () => {
      const build = await reproducer(`device/${id}`);
      const [present, mended] = [await build(), await build('-DMENDED')];
      expect([present.status, mended.status, present.stderr]).to.eql([1, 0, '']);
    });
  }

  it('has a reproducer for a crash', async () => {
    const { status, stdout } = await (await reproducer('device/value/native_vector_width_half'))();
    expect(stdout).to.match(/expected: it returns\n.*actual: +it does not return/);
    expect(status).to.equal(1);
  });

  it('has a reproducer that cannot tell once the aspect behind the rule is gone', async () => {
    const include = scratchDir();
    cpSync(TINY, include, { recursive: true });
    const header = join(include, 'sycl/sycl.hpp');
    writeFileSync(
      header,
      readFileSync(header, 'utf8').replace(' || one == aspect::ext_intel_gpu_slices', ''),
    );
    const build = await reproducer('device/value/ext_intel_gpu_slices');
    expect(await build('', include)).to.include({ status: 2 });
  });

  for (const [id, name] of [
    ['device/type/local_mem_size', 'local_mem_size'],
    ['device/value/vendor', 'vendorName'],
  ] as const) {
    it(`has a reproducer for ${id} whose build names what is missing`, async () =>
      expect((await (await reproducer(id))()).stderr).to.include(name));
  }

  describe('whose flags lack something', () => {
    const folder = folderWith({
      'needs.hpp': 'int helper();\nstatic int helped = helper();\n',
      'helper.cpp': 'int helper() { return 0; }',
    });
    const check = (flags: string) =>
      infocheck(
        [
          '--backend',
          'sycl',
          '--sycl-cxx',
          'g++',
          '--sycl-flags',
          `-I${TINY} -include ${folder}/needs.hpp ${flags}`,
        ],
        { env },
      );

    it("exits 2 with the linker's words where a library is missing", async () => {
      const { status, stderr } = await check('');
      expect(stderr).to.include("undefined reference to `helper()'").and.not.to.include('PoCL');
      expect(status).to.equal(2);
    });

    it("exits 2 with the loader's words where a library is not found", async () => {
      await run('g++', ['-shared', '-fPIC', 'helper.cpp', '-o', 'libhelper.so'], { cwd: folder });
      const { status, stderr } = await check(`-L${folder} -lhelper`);
      expect(stderr).to.include('libhelper.so: cannot open').and.not.to.include('PoCL');
      expect(status).to.equal(2);
    });
  });

  it('is compiled again when a header, a static library or what a wrapper adds changes, and only then', async () => {
    const folder = folderWith({
      'g++':
        '#!/bin/sh\ncase "$*" in *-###*|*" -E "*) ;; *) echo >> "$0.calls";; esac\nexec g++ "$@" $(cat "$0.flags")',
      'g++.flags': '',
    });
    const include = scratchDir();
    const lib = scratchDir();
    cpSync(TINY, include, { recursive: true });
    const archive = async (vendor: string) => {
      writeFileSync(
        join(lib, 'v.cpp'),
        `#include <string>\nnamespace sycl { std::string vendorName() { return "${vendor}"; } }`,
      );
      await run('bash', ['-c', 'g++ -c v.cpp && ar rc libtiny.a v.o'], { cwd: lib });
    };
    const look = async () => {
      const flags = [
        '--sycl-cxx',
        join(folder, 'g++'),
        '--sycl-flags',
        `-I${include} ${join(lib, 'libtiny.a')}`,
      ];
      const { values } = (
        await runReport(['--backend', 'sycl', ...flags, '--filter', 'value/vendor$'], { env })
      ).report.devices[1]!;
      return [values.vendor, values.max_compute_units, values.name];
    };
    const calls = () => readFileSync(join(folder, 'g++.calls')).length;

    await archive('first');
    expect(await look()).to.eql(['first', 0, 'Tiny device']);
    const before = calls();
    await look();
    expect(calls()).to.equal(before);
    await archive('second');
    expect(await look()).to.eql(['second', 0, 'Tiny device']);
    appendFileSync(join(folder, 'g++.flags'), '-DMENDED');
    expect(await look()).to.eql(['second', 4, 'Tiny device']);
    const header = join(include, 'sycl/sycl.hpp');
    writeFileSync(header, readFileSync(header, 'utf8').replace('Tiny device', 'Tiny abacus'));
    expect(await look()).to.eql(['second', 4, 'Tiny abacus']);
  });
});
