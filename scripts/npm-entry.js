// `npm start` and `npm test`. Plain JavaScript, because a fresh checkout has nothing installed.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';

const ROOT = join(import.meta.dirname, '..');
const BIN = join(ROOT, 'bin/infocheck.js');
const SOURCES = ['runner', 'suites', 'schemas', 'scripts'];
const DEMO = join(ROOT, 'fixtures/recordings/pocl-3.1.json');
const NO_DEVICE = 77;
/** npm keeps for itself the flags that come before `--`, and leaves them in the environment. */
const SWALLOWED = /^npm_config_(backend|platform|device|icd|from|junit|tap|html|baseline|filter|type|param)$/;

const [script, ...args] = process.argv.slice(2);

function say(message) {
  // Standard output may be a report, and standard error is for trouble.
  if (!args.some((arg) => arg === '-' || arg.endsWith('=-'))) console.log(message);
}

function stop(message) {
  console.error(`infocheck: ${message}`);
  process.exit(2);
}

function changedAt(path) {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function npm(...npmArgs) {
  const { status, stdout, stderr } = spawnSync('npm', [...npmArgs, '--loglevel=error'], {
    cwd: ROOT,
    encoding: 'utf8',
  });
  if (status !== 0) stop(`npm ${npmArgs.join(' ')} failed:\n${stdout}${stderr}`);
}

function setUp() {
  if (changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
    say('Installing the npm dependencies...');
    npm('ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund');
  }
  const sources = SOURCES.flatMap((folder) =>
    ['', ...readdirSync(join(ROOT, folder), { recursive: true })].map((file) => join(folder, file)),
  );
  const builtAt = Math.min(...['main', 'probe', 'suites'].map((name) => changedAt(`dist/${name}.cache`)));
  if ([...sources, 'package.json', 'package-lock.json'].some((file) => changedAt(file) > builtAt)) {
    say('Building...');
    npm('run', 'build');
  }
}

function node(...nodeArgs) {
  return spawnSync(process.execPath, nodeArgs, { stdio: 'inherit' }).status ?? 2;
}

const swallowed = Object.keys(process.env).find((name) => SWALLOWED.test(name));
if (swallowed) {
  const flag = swallowed.replace('npm_config_', '--');
  stop(`npm took ${flag} for itself. Put -- before the flags: npm ${script} -- ${flag} ...`);
}
setUp();

if (args.length > 0) {
  process.chdir(process.env.INIT_CWD ?? '.');
  process.argv = [process.execPath, BIN, ...args];
  await import(BIN);
} else if (script === 'test') {
  process.exitCode = node('--import', 'tsx', join(ROOT, 'scripts/self-test/main.ts'));
} else {
  process.exitCode = node(BIN, '--backend', 'opencl', '--skip-if-no-device');
  if (process.exitCode === NO_DEVICE) {
    say(
      '\nRECORDING: what follows is not this machine. It is a bundled recording of PoCL 3.1, judged again.\n',
    );
    process.exitCode = node(BIN, '--from', DEMO);
  }
}
