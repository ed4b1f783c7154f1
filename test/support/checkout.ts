import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { mustRun, ROOT, scratchDir } from './cli.ts';

/** A test file as a user of an installed package would write it. */
export const USER_SUITE = `// RUN: %{run} %s
import { eachDevice, expect } from 'infocheck';

eachDevice('opencl/mine', (device) => {
  it('has a compute unit', async () => {
    const units: number = (await device.ask('CL_DEVICE_MAX_COMPUTE_UNITS')).value;
    expect(units).to.be.at.least(1);
  });
});
`;

/** A new git repository of the working tree as it is now, with nothing installed or built. */
export async function committedCopy(): Promise<string> {
  const cwd = scratchDir();
  const files = await mustRun('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of files.split('\0')) {
    if (file && existsSync(join(ROOT, file))) cpSync(join(ROOT, file), join(cwd, file));
  }
  const settings = ['user.name=test', 'user.email=test@test.invalid', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '--no-verify', '--message=Copy']]) {
    await mustRun('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], { cwd });
  }
  return cwd;
}
