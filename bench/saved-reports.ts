/** The commands that read saved reports, on one device and on a farm of them. */
import { spawnSync } from 'node:child_process';
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { locate } from '../test/support/drivers.ts';
import { median, medians, type Invocation } from './timing.ts';
import {
  contender,
  fileOf,
  infocheck,
  newFolder,
  printLimit,
  printRow,
  recording,
  seconds,
} from './workbench.ts';

const DEVICES = 100;
const MODELS = [
  'pocl-3.1',
  'nvidia-h100',
  'rusticl',
  'intel-2026',
  'oclgrind',
  'pocl-7.1',
  'clover-llvmpipe',
];

/** The reports of a farm, each from a host of its own. The hosts are numbered from `first`. */
function farm(first: number): string[] {
  const texts = MODELS.map((name) => readFileSync(recording(name), 'utf8'));
  return Array.from({ length: DEVICES }, (_, number) => {
    const text = texts[number % texts.length] ?? '';
    return fileOf(text.replaceAll('"cpu":"', `"cpu":"${number + first} `));
  });
}

function timeOf(invocation: Invocation, rounds = 3): number {
  return medians([contender({}, invocation)], rounds, { warmUp: false })[0] ?? 0;
}

function timeReplay(report: string): void {
  const atExit = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';
  const [node, ...args] = infocheck('--from', report);
  const rounds = Array.from({ length: 3 }, () => {
    const start = performance.now();
    const { stderr } = spawnSync(node, ['--import', atExit, ...args], {
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    return { time: (performance.now() - start) / 1000, megabytes: (Number(stderr) * 1024) / 1e6 };
  });
  printLimit(`--from, ${DEVICES} devices`, median(rounds.map(({ time }) => time)), 6);
  const megabytes = median(rounds.map((round) => round.megabytes));
  printRow('Its peak memory', `${megabytes.toFixed(0)} MB`, '', '(target 600 MB)', megabytes <= 600);
}

async function timePage(file: string): Promise<void> {
  const executablePath = locate('chromium');
  if (!executablePath) return printRow('Opening that page', '', 'needs Chromium');
  const browser = await chromium.launch({ executablePath });
  const page = await browser.newPage();
  const untilPainted = async (action: () => Promise<unknown>): Promise<number> => {
    const start = performance.now();
    await action();
    await page.evaluate('new Promise((painted) => requestAnimationFrame(() => setTimeout(painted)))');
    return (performance.now() - start) / 1000;
  };
  printLimit('Opening that page', await untilPainted(() => page.goto(pathToFileURL(file).href)), 2);
  await page.getByLabel('Search').focus();
  printLimit('A search in it', await untilPainted(() => page.keyboard.insertText('image')), 0.2);
  await browser.close();
}

export async function timeSavedReports(): Promise<void> {
  printLimit('--from, one device', timeOf(infocheck('--from', recording('pocl-3.1')), 11), 0.2);
  const [older = '', newer = '', page = ''] = ['old.json', 'new.json', 'page.html'].map((name) =>
    join(newFolder(), name),
  );
  const reports = farm(0);
  printLimit(`merge, ${DEVICES} devices`, timeOf(infocheck('merge', ...reports, '--json', older)), 2);
  printRow('The size of their report', `${(statSync(older).size / 1e6).toFixed(0)} MB`);
  timeOf(infocheck('merge', ...farm(1), '--json', newer), 1);
  printLimit(`diff, ${DEVICES} devices`, timeOf(infocheck('diff', older, newer)), 2);
  timeReplay(older);
  const baseline = ['--baseline', join(newFolder(), 'baseline.txt')];
  const commands = {
    '--update-baseline': ['merge', older, ...baseline, '--update-baseline'],
    '--baseline': ['merge', older, ...baseline],
    'list --require': ['list', '--from', older, '--require', 'images'],
    dump: ['dump', '--from', older],
    '--junit': ['merge', older, '--junit', join(newFolder(), 'junit.xml')],
    '--html': ['merge', older, '--html', page],
  };
  for (const [work, args] of Object.entries(commands))
    printRow(`${work}, ${DEVICES} devices`, seconds(timeOf(infocheck(...args), 1)));
  await timePage(page);
}
