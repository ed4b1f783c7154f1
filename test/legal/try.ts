/** Runs infocheck on a legal device: `npx tsx test/legal/try.ts NAME [FLAGS...]`. */
import { spawnSync } from 'node:child_process';
import { BIN } from '../support/cli.ts';
import { LEGAL_DEVICES, type LegalName } from './devices.ts';
import { legalDriver } from './play.ts';

const [name = '', ...flags] = process.argv.slice(2);
if (!Object.hasOwn(LEGAL_DEVICES, name)) {
  console.error(`Name one of these devices: ${Object.keys(LEGAL_DEVICES).join(', ')}`);
  process.exit(2);
}
const { icd, env } = legalDriver(name as LegalName);
const options = { env: { ...process.env, ...env }, stdio: 'inherit' } as const;
process.exitCode = spawnSync(process.execPath, [BIN, '--icd', icd, ...flags], options).status ?? 2;
