import { expect } from 'chai';
import { readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { StartUp } from '../../runner/opencl/recipe.ts';
import { compiler, localAgent } from '../agent/targets.ts';
import { resultOf, runReport } from '../support/cli.ts';
import { driver, need, registered } from '../support/drivers.ts';
import { folderOf } from '../support/files.ts';
import { scratchDir } from '../support/paths.ts';
import { locate } from '../support/prerequisites.ts';
import { openDevice, query } from '../orders/steps.ts';

const POCL = driver('pocl-3.1').icd;

/** A driver with one platform and one device, whose functions a table or `name` gives. */
const TINY_DRIVER = `
#include <stdint.h>
#include <string.h>
static void *table[200];
static void *object[2] = {table};
static int list(unsigned count, void **handles, unsigned *total) {
  if (count) *handles = object;
  if (total) *total = 1;
  return 0;
}
static int devices(void *platform, uint64_t type, unsigned count, void **handles, unsigned *total) { return list(count, handles, total); }
static int info(void *handle, unsigned name, size_t size, char *value, size_t *needed) {
  if (value && size >= 5) strcpy(value, "tiny");
  if (needed) *needed = 5;
  return handle ? 0 : -5;
}
#ifdef TAGGED
int clIcdGetPlatformIDsKHR(unsigned count, void **handles, unsigned *total) {
  table[0] = (void *)0x4F50454E434C3331;
  return list(count, handles, total);
}
void *clIcdGetFunctionAddressForPlatformKHR(void *platform, const char *name) {
  return strstr(name, "DeviceIDs") ? (void *)devices : strstr(name, "Info") ? (void *)info : 0;
}
#else
#define AS(own) __attribute__((alias(#own)))
int clGetPlatformIDs() AS(list), clGetDeviceIDs() AS(devices), clGetPlatformInfo() AS(info), clGetDeviceInfo() AS(info);
#endif
`;

for (const way of ['koffi', 'the agent']) {
  describe(`the start of a driver, through ${way}`, () => {
    let agent: string | undefined;

    before(async function () {
      need(this, 'cc', 'loader', 'pocl-3.1', 'oclgrind');
      agent = way === 'koffi' ? undefined : await localAgent();
    });

    async function startUps(env: Record<string, string>, ...args: string[]) {
      const all = [...args, ...(agent ? ['--agent', agent] : []), '--filter', 'platform/starts'];
      const { devices } = (await runReport(all, { env })).report;
      const platforms = devices.filter(({ kind }) => kind === 'platform');
      return platforms.map(({ name, evidence }) => ({ name, ...(evidence['start-up'] as StartUp) }));
    }

    const setUps: Record<string, () => Record<string, string>> = {
      'an .icd file with CRLF': () => ({ OCL_ICD_VENDORS: folderOf({ 'a.icd': `${POCL}\r\n` }) }),
      'a variable that this loader does not read': () => ({ ...registered(), OCL_ICD_FILENAMES: POCL }),
      'the same, beside another driver': () => ({
        ...registered(driver('oclgrind')),
        OCL_ICD_FILENAMES: POCL,
      }),
    };
    for (const [name, env] of Object.entries(setUps)) {
      it(`is hidden by the set-up, and not dropped, with ${name}`, async () => {
        const found = await startUps(env());
        expect(found.pop()).to.include({ hiddenBySetUp: true, droppedByLoader: false, deviceCount: 1 });
        expect(found.filter(({ hiddenBySetUp }) => hiddenBySetUp)).to.deep.equal([]);
      });
    }

    it('names the layers, without their folders', async () => {
      const layers = {
        OPENCL_LAYERS: '/opt/libone.so',
        OPENCL_LAYER_PATH: folderOf({ 'a.lay': 'libtwo.so\n' }),
      };
      const [found] = await startUps({ ...registered(driver('pocl-3.1')), ...layers });
      expect([found!.layers, found!.hiddenBySetUp]).to.deep.equal([['libtwo.so', 'libone.so'], undefined]);
    });

    it('reaches a dropped driver whose table is tagged and empty', async () => {
      const device = await openDevice(
        await compiler('cc')(TINY_DRIVER, '-shared', '-fPIC', '-DTAGGED'),
        agent,
      );
      const steps = [
        query('CL_DEVICE_NAME', { ref: 'device' }),
        { ...query('CL_DEVICE_NAME', null), direct: true },
      ];
      const outcomes = await Promise.all(steps.map(device.outcomeOf));
      await device.close();
      expect(outcomes.map(({ calls }) => calls!['size-only']!.status)).to.deep.equal([0, -5]);
    });

    it('calls a function that an old loader lacks, through the dispatch table', async () => {
      const loader = readFileSync(locate('loader')!, 'latin1').replaceAll(
        'BufferWithProperties',
        'BufferWithPropertieZ',
      );
      const folder = scratchDir();
      writeFileSync(join(folder, 'libOpenCL.so.1'), loader, 'latin1');
      const id = 'opencl/memory/create/buffer-with-null-properties';
      const args = ['--icd', POCL, ...(agent ? ['--agent', agent] : []), '--filter', id];
      const { report } = await runReport(args, { env: { LD_LIBRARY_PATH: folder } });
      expect(resultOf(report, id).status).to.equal('PASS');
    });

    it("takes a vendor's own libOpenCL.so, where there is no loader", async () => {
      const library = await compiler('cc', [], 'libOpenCL.so.1')(TINY_DRIVER, '-shared', '-fPIC', '-w');
      const env = { ...registered(), LD_LIBRARY_PATH: dirname(library) };
      for (const args of [[], ['--icd', library]])
        expect(await startUps(env, ...args)).to.deep.equal([
          { name: 'tiny', isIcd: false, droppedByLoader: false, deviceCount: 1 },
        ]);
    });
  });
}
