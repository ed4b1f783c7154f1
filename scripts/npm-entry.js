// `npm start`, `npm test`, `npm run test:all` and npm's `prepare` step.
// Plain JavaScript, because a fresh checkout has nothing installed.
import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, realpathSync, statSync, unlinkSync } from 'node:fs';
import { basename, join } from 'node:path';

const ROOT = join(import.meta.dirname, '..');
const BIN = join(ROOT, 'bin/infocheck.js');
const SELF_TEST = join(ROOT, 'scripts/self-test/main.ts');
const SOURCES = ['runner', 'suites', 'schemas', 'configs', 'scripts'];
const DEMO = join(ROOT, 'fixtures/recordings/pocl-3.1.json.gz');
const CLEAN_INSTALL = ['ci', '--ignore-scripts', '--no-audit', '--no-fund'];
const NO_DEVICE = 77;
/** npm keeps for itself the flags that come before `--`, and leaves them in the environment. */
const SWALLOWED = /^npm_config_(backend|platform|device|icd|from|junit|tap|html|baseline|filter|type|param)$/;

const [script, ...args] = process.argv.slice(2);

function say(message) {
  // Standard output may be a report, and standard error is for trouble.
  if (script !== 'prepare' && !args.some((arg) => arg === '-' || arg.endsWith('=-'))) console.log(message);
}

function stop(message) {
  console.error(`infocheck: ${message}`);
  process.exit(2);
}

function changedAt(path) {
  return statSync(join(ROOT, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
}

function npm(npmArgs, folder = ROOT) {
  // The npm that runs us hands down its settings, such as those of `npm install --global`.
  const here = ['--prefix', folder, '--global=false', '--location=project', '--dry-run=false'];
  const { status, stdout, stderr } = spawnSync('npm', [...npmArgs, ...here, '--loglevel=error'], {
    cwd: folder,
    encoding: 'utf8',
  });
  if (status !== 0) stop(`npm ${npmArgs.join(' ')} failed:\n${stdout}${stderr}`);
}

function setUp() {
  const hasTools = changedAt('node_modules/tsx') > 0;
  if (!hasTools || changedAt('node_modules/.package-lock.json') < changedAt('package-lock.json')) {
    say('Installing the npm dependencies...');
    npm([...CLEAN_INSTALL, '--include=dev']);
  }
  const sources = SOURCES.flatMap((folder) =>
    ['', ...readdirSync(join(ROOT, folder), { recursive: true })].map((file) => join(folder, file)),
  );
  // The build writes this file last.
  const builtAt = changedAt('dist/suites.cjs');
  if ([...sources, 'package.json', 'package-lock.json'].some((file) => changedAt(file) > builtAt)) {
    say('Building...');
    npm(['run', 'build']);
  }
}

/**
 * To install a git URL globally, npm runs `npm install` in a temporary clone with --global still set. That
 * replaces the folder that is being installed, dependencies and all, with a link to the clone.
 */
function undoGlobalLinkToClone() {
  const target = join(process.env.npm_config_global_prefix ?? '', 'lib/node_modules/infocheck');
  if (!basename(ROOT).startsWith('git-clone') || !existsSync(target) || realpathSync(target) !== ROOT) return;
  unlinkSync(target);
  for (const file of ['package.json', 'package-lock.json']) cpSync(join(ROOT, file), join(target, file));
  npm([...CLEAN_INSTALL, '--omit=dev'], target);
}

function node(...nodeArgs) {
  return spawnSync(process.execPath, nodeArgs, { stdio: 'inherit' }).status ?? 2;
}

const swallowed = Object.keys(process.env).find((name) => SWALLOWED.test(name));
if (swallowed && script !== 'prepare') {
  const flag = swallowed.replace('npm_config_', '--');
  stop(`npm took ${flag} for itself. Put -- before the flags: npm ${script} -- ${flag} ...`);
}
setUp();

if (script === 'prepare') {
  npm(['run', 'build:package']);
  // The variable is set within that inner `npm install`, which still needs its link.
  if (!process.env._PACOTE_NO_PREPARE_) undoGlobalLinkToClone();
} else if (script === 'test:all') {
  process.exitCode = node('--import', 'tsx', SELF_TEST, '--all');
} else if (args.length > 0) {
  process.chdir(process.env.INIT_CWD ?? '.');
  process.argv = [process.execPath, BIN, ...args];
  await import(BIN);
} else if (script === 'test') {
  process.exitCode = node('--import', 'tsx', SELF_TEST);
} else {
  process.exitCode = node(BIN, '--backend', 'opencl', '--skip-if-no-device');
  if (process.exitCode === NO_DEVICE) {
    say(
      '\nRECORDING: what follows is not this machine. It is a bundled recording of PoCL 3.1, judged again.\n',
    );
    process.exitCode = node(BIN, '--from', DEMO);
  }
}
