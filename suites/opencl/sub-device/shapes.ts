// RUN: %{run} %s
// Sub-devices of each size and depth, and what is left of them when others are released.
import { about, blocked, check, eachDevice, expect, expectStatus, fail, forEvery, setUp } from 'infocheck';
import { show, together, untested } from 'infocheck';
import type { Handle, Input } from 'infocheck';
import { fromSource } from '../program/support/programs.ts';
import { BY_COUNTS, byCounts, computeUnits, EQUALLY, HAS_PARTITIONING } from './support/partitions.ts';
import { nestedPart, partition, singleUnits, whole } from './support/partitions.ts';
import type { Partition } from './support/partitions.ts';

const SCHEMES = 'CL_DEVICE_PARTITION_PROPERTIES';
/** The answers that must outlast a parent. They leave out its handle, which means nothing once it is released. */
const KEPT = ['CL_DEVICE_MAX_COMPUTE_UNITS', 'CL_DEVICE_PARTITION_TYPE', 'CL_DEVICE_NAME'];

eachDevice('opencl/sub-device', (device) => {
  const when = `${HAS_PARTITIONING} && (partition-equally || partition-by-counts)`;
  const equally = `${HAS_PARTITIONING} && partition-equally`;
  const made = async (parts: Partition): Promise<Partition> => {
    await setUp(() => expectStatus(parts.call, 'CL_SUCCESS'));
    return parts;
  };

  /** If a device lists splitting equally or by counts, a simple split by one of those schemes must work. */
  async function expectListedToWork(part: Handle, units: number): Promise<void> {
    const schemes = (await part.ask(SCHEMES)).needed;
    const requests: Input[][] = [[EQUALLY, Math.ceil(units / 2), 0], byCounts([1])];
    const listed = requests.filter(([scheme]) => schemes.value.includes(scheme as string));
    const results = await Promise.all(
      listed.map((list) => partition(device, 'claimed', list, part).call.result()),
    );
    // One scheme that works justifies the list, since the others may just not suit this part.
    if (results.length === 0 || results.some(({ succeeded }) => succeeded)) return;
    // A scheme that is not tried here may be the one that works.
    if (units > 1 && schemes.value.some((scheme) => scheme && scheme !== EQUALLY && scheme !== BY_COUNTS))
      return;
    const status = results[0]?.status.value;
    const message = `${SCHEMES} lists ${show(schemes.value)}, but splitting gives ${status}; expected a lone 0`;
    fail(
      message,
      schemes.expecting({ oneOf: [[0]] }),
      ...results.map((one) => one.status.expecting({ oneOf: ['CL_SUCCESS'] })),
    );
  }

  check(
    `claim/${SCHEMES}`,
    {
      rule: 'A device that cannot be split, such as one of a single compute unit, lists no partition scheme.',
      spec: SCHEMES,
      when,
      // The two tables of OpenCL 1.2 differ on it.
      mustSince: 'opencl-2.0',
      titles: { 'wrong-value': `${SCHEMES} lists a scheme for a device that cannot be split` },
      impact:
        'An application that splits devices for as long as they say that they can be split meets an error.',
      covers: ['SUB-07'],
    },
    () => {
      const single = async (): Promise<void> => {
        if (computeUnits(device) === 1) {
          await expectListedToWork(device, 1);
          untested('needs two compute units to show a sub-device');
        }
        const part = (await made(singleUnits(device))).call.element(0);
        return about('a sub-device of one compute unit', () => expectListedToWork(part, 1));
      };
      const large = async (): Promise<void> => {
        device.needs('partition-equally');
        const part = (await whole(device)).call.element(0);
        return about('a sub-device with all the compute units', () =>
          expectListedToWork(part, computeUnits(device)),
        );
      };
      return together([single, large]);
    },
  );

  check(
    'after-release',
    {
      rule: 'A sub-device keeps its answers when the application releases the sub-device that it was split from.',
      spec: 'clReleaseDevice',
      when: equally,
      titles: { 'wrong-value': 'A sub-device changes its answers when its parent is released' },
    },
    async () => {
      const inner = await nestedPart(device, 'orphan');
      const part = inner.call.element(0);
      const before = await Promise.all(KEPT.map((name) => part.ask(name)));
      const release = device.call('clReleaseDevice', [inner.parent], { after: [inner.call, ...before] });
      await expectStatus(release, 'CL_SUCCESS');
      return forEvery(KEPT, async (name) => {
        const later = await part.after(release).ask(name);
        expect(later, "after its parent's release").to.equal((await part.ask(name)).needed);
      });
    },
  );

  check(
    'program/CL_PROGRAM_DEVICES',
    {
      rule: 'A program in a context of a sub-device reports that sub-device, and not its root.',
      spec: 'CL_PROGRAM_DEVICES',
      when: `${when} && compiler`,
    },
    async () => {
      const part = (await made(singleUnits(device))).call.element(0);
      const context = device.makeContext('context-of-one-unit', [part]);
      const program = fromSource(device, 'program-on-part', 'kernel void nothing(void) {}\n', context);
      const [ofContext, ofProgram] = await Promise.all([
        context.ask('CL_CONTEXT_DEVICES'),
        program.ask('CL_PROGRAM_DEVICES'),
      ]);
      // A context that forgets its sub-devices is one fault, and has its own check.
      if (ofContext.needed.value[0] !== part.symbol)
        blocked('the context does not report its sub-device', 'opencl/sub-device/context/CL_CONTEXT_DEVICES');
      expect(ofProgram, 'on a program of a sub-device').to.equal([part]);
    },
  );
});
