import { expect } from 'chai';
import { mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ROOT, run, runReport, scratchDir } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { ENV, folderWith, on } from './support.ts';

const LISTS_DEVICES = `// REQUIRES: cpu && opencl
// RUN: %{build} -o %t.out
// RUN: %{run} %t.out >> %S/filtered
// RUN: %{run-unfiltered-devices} %t.out >> %S/unfiltered
#include <iostream>
#include <sycl/device.hpp>
int main() {
  for (auto device : sycl::device::get_devices()) std::cout << device.get_info<sycl::info::device::name>() << "\\n";
}
`;

describe('SYCL lit tests', () => {
  it('run once on each device, and show compiler errors', async function () {
    need(this, 'sycl-2025.3.2', 'g++', 'pocl-3.1', 'rusticl');
    const folder = folderWith({
      'lists.cpp': LISTS_DEVICES,
      'broken.cpp': '// RUN: %{build} -o %t.out\nint main() { return undeclared; }\n',
      'doubles.cpp': '// REQUIRES: aspect-fp64\n// RUN: %{run} true\n',
    });
    const env = { ...ENV, POCL_DEVICES: 'pthread basic' };
    const { report } = await runReport([...on('2025.3.2', 'pocl-3.1', 'rusticl'), folder], { env });
    const of = (file: string) => report.results.filter(({ id }) => id.endsWith(file));
    const lines = (file: string) => readFileSync(join(folder, file), 'utf8').trim().split('\n');
    const names = report.devices.filter(({ kind }) => kind === 'device').map(({ name }) => name);

    expect(of('lists.cpp').map(({ status }) => status)).to.eql(['PASS', 'PASS', 'PASS']);
    expect(lines('filtered')).to.have.members(names);
    expect(lines('unfiltered')).to.have.members([...names, ...names, ...names]);
    expect(of('doubles.cpp').map(({ status }) => status)).to.eql(['PASS', 'PASS', 'UNSUPPORTED']);
    expect(of('broken.cpp')).to.have.length(3);
    for (const { status, message, output } of of('broken.cpp')) {
      expect(message).to.match(/^RUN at line 1 did not compile: .undeclared. was not declared/);
      expect(status).to.equal('FAIL');
      expect(output).to.match(/compilation failed[^]*error.*undeclared/);
    }
  });

  it("know DPC++'s substitutions, and keep a selector that the test sets", async function () {
    need(this, 'sycl-2025.3.2', 'g++', 'pocl-3.1');
    const folder = folderWith({
      'options.cpp': `// REQUIRES: any-device-is-cpu, any-target-is-spir
// REQUIRES-INTEL-DRIVER: lin: 26370, win: 101.4502
// UNSUPPORTED: preview-mode || level_zero_dev_kit || arch-intel_gpu_pvc
// RUN: %clangxx %cxx_std_optionc++17 %sycl_options %s -o %t1.out %threads_lib
// RUN: %{run-unfiltered-devices} %t1.out
// RUN: %{run-aux} env ONEAPI_DEVICE_SELECTOR=*:gpu %{run-unfiltered-devices} not %t1.out
#include <sycl/device.hpp>
int main() { return sycl::device::get_devices().empty(); }`,
      'device-code.cpp': '// RUN: %clangxx -fsycl %s -o %t.out',
    });
    const env = { ...ENV, ONEAPI_DEVICE_SELECTOR: '*:gpu' };
    const { report } = await runReport([...on('2025.3.2', 'pocl-3.1'), folder], { env });
    expect(report.results.map(({ status, message }) => [status, message])).to.eql([
      ['UNRESOLVED', "the host's compiler does not take -fsycl; use --sycl-cxx"],
      ['PASS', undefined],
    ]);
  });

  describe('build-once', () => {
    /** How often the compiler runs for three devices. It writes its last argument, and then runs `more`. */
    async function compilations(argumentsIn: (folder: string) => string[], more = '') {
      const tools = folderWith({ cc: `#!/bin/bash\necho >> "$0.calls"\necho built > "\${@: -1}"\n${more}` });
      const scratch = scratchDir();
      const builds = ['0', '1', '2'].map(async (device) => {
        const cwd = join(scratch, device);
        mkdirSync(cwd);
        const args = [cwd, join(tools, 'cc'), ...argumentsIn(cwd), '-o', join(cwd, 'out')];
        await run(join(ROOT, 'bin/lit/build-once'), args, { cwd });
        expect(readFileSync(join(cwd, 'out'), 'utf8')).to.equal('built\n');
      });
      await Promise.all(builds);
      return readFileSync(join(tools, 'cc.calls')).length;
    }

    it('compiles once for all devices', async () =>
      expect(await compilations(() => ['-O2', '-L/usr/lib'])).to.equal(1));

    it('compiles again for other options, inputs of its own, or more outputs', async () => {
      expect(await compilations((folder) => [`-DN=${folder.at(-1)}`])).to.equal(3);
      expect(await compilations((folder) => [join(folder, 'part.o')])).to.equal(3);
      expect(await compilations(() => ['-I.'])).to.equal(3);
      expect(await compilations(() => [], 'touch out.d')).to.equal(3);
    });
  });
});
