/** The OpenCL backend on this machine's drivers. */
import type { DeviceRecord } from '../report/model.ts';
import type { Drivers, BackendOptions } from '../core/backend.ts';
import { diskProblems, type DiskUse } from '../core/disk-space.ts';
import { messageOf } from '../errors.ts';
import { assignIds } from '../core/records.ts';
import { discoverPlatforms, type FoundPlatform } from './discovery.ts';
import { ProbeStarter } from './driver-start.ts';
import type { Evidence } from './recipe.ts';
import type { OpenclSubject } from './subject.ts';
import { koffiTarget, startAgent } from './target.ts';

const ADVICE = [
  'Install a driver, such as PoCL for the CPU (apt-get install pocl-opencl-icd),',
  'or name one that is not registered: --icd LIBRARY.',
].join('\n');

const ADVICE_ON_NAMED =
  'Check that its hardware is present. Some drivers also need a setting, such as RUSTICL_ENABLE=llvmpipe.';

function diskUseOf(records: DeviceRecord[], printed: string): DiskUse {
  const steps = records.flatMap(({ evidence }) => Object.values(evidence) as Evidence[]);
  const builds = steps.filter(({ call }) => /^cl(Build|Compile|Link)Program$/.test(call));
  return {
    builds: builds.map(({ status }) => status === 0),
    hasDeath: steps.some(({ death }) => death),
    printed,
  };
}

export function openOpencl(options: BackendOptions): Drivers {
  const connecting = startAgent(options);
  let starter: ProbeStarter | undefined;
  const problems: string[] = [];
  let records: DeviceRecord[] = [];
  const owners = new Map<DeviceRecord, FoundPlatform>();
  const backend: Drivers = {
    subjects: findSubjects(),
    advice: options.icds.length > 0 ? ADVICE_ON_NAMED : ADVICE,
    problems,
    shortfalls: [],
    async close() {
      await starter?.close();
      const connection = await connecting.catch(() => undefined);
      if (starter && !connection?.loss) {
        const use = diskUseOf(records, starter.started.map(({ output }) => output).join(''));
        problems.push(
          ...(await diskProblems(use, starter.target.disks).catch((error) => [messageOf(error)])),
        );
      }
      const status = await connection?.close();
      // The packaged agent stands in for the probe, so its launcher's output and status count.
      const packaged = options.agent ? undefined : connection;
      if (packaged && status)
        problems.push(`could not test a driver: ${packaged.name} ended with exit status ${status}`);
      for (const [record, { probe }] of owners) {
        const output = (probe?.lanes.output ?? '') + String(packaged?.stderr ?? '');
        if (output) record.output = output;
      }
      const kills = starter?.started.flatMap(({ outsideKills }) => outsideKills) ?? [];
      problems.push(...new Set(kills.map(({ detail }) => `could not test a driver: ${detail}`)));
    },
  };

  async function findSubjects(): Promise<OpenclSubject[]> {
    const connection = await connecting;
    const target = connection
      ? await (await import('./agent/target.ts')).agentTarget(connection, !options.agent)
      : koffiTarget(options.launcher);
    starter = new ProbeStarter(target, options.deadlines);
    // The catalogue loads while the drivers do.
    const [{ platforms, shortfalls = [], unnumbered }, { subjectsOf }] = await Promise.all([
      discoverPlatforms(options, starter),
      import('./live-subjects.ts'),
    ]);
    Object.assign(backend, { shortfalls, unnumbered });
    if (starter.loaderError) {
      backend.advice = `The OpenCL loader did not open (${starter.loaderError}); Debian's is ocl-icd-libopencl1.\n${ADVICE}`;
    }
    const groups = await Promise.all(platforms.map((found) => subjectsOf(found, target)));
    groups.forEach(
      ([platform], index) => platform && owners.set(platform.record, platforms[index] as FoundPlatform),
    );
    assignIds(groups.flat());
    records = groups.flat().map(({ record }) => record);
    return groups.flat();
  }
  return backend;
}
