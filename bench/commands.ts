/** Each command on one device, as `infocheck` and through `npm test --`. */
import { join } from 'node:path';
import { PACKAGE_ROOT } from '../runner/paths.ts';
import { DRIVERS } from '../test/support/drivers.ts';
import { medians } from './timing.ts';
import { contender, infocheck, newFolder, printRow, recording, seconds, withDrivers } from './workbench.ts';

const FAULT = 'opencl/device/value/CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES';

export function timeCommands(): void {
  const pocl = withDrivers(DRIVERS['pocl-3.1'].icd);
  const output = (name: string): string => join(newFolder(), name);
  const example = (name: string): string => join(PACKAGE_ROOT, 'examples', name);
  const from = ['--from', recording('pocl-3.1')];
  const commands = {
    '--help': ['--help'],
    list: ['list'],
    'list --require': ['list', '--require', `@${example('needs.txt')}`],
    select: ['select', '--type', 'cpu'],
    dump: ['dump'],
    explain: ['explain', FAULT],
    repro: ['repro', FAULT],
    'repro all --from': ['repro', 'all', ...from, '-o', newFolder()],
    agent: ['agent', '-o', output('agent.c')],
    diff: ['diff', recording('pocl-3.1'), recording('pocl-7.1')],
    '--from a clinfo dump': ['--from', example('clinfo.txt')],
    '--from, with all four report formats': [
      ...from,
      ...['json', 'junit', 'tap', 'html'].flatMap((format) => [`--${format}`, output(format)]),
    ],
    'Whole run': ['--backend', 'opencl'],
    'Whole run with --schema': ['--schema', example('acme.json')],
    'Whole run with --update-baseline': ['--baseline', output('baseline.txt'), '--update-baseline'],
  };
  for (const [work, args] of Object.entries(commands)) {
    const ways = [
      contender(pocl, infocheck(...args)),
      contender(pocl, ['npm', '--prefix', PACKAGE_ROOT, 'test', '--', ...args]),
    ];
    const [direct = 0, throughNpm = 0] = medians(ways, 3);
    printRow(work, seconds(direct), `npm test ${seconds(throughNpm)}`);
  }
}
