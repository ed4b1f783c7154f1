import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { infocheck, scratchDir } from '../support/cli.ts';
import { folderOf } from '../support/files.ts';
import { recordingFile, savedRecording } from '../support/replay.ts';
import { leastContrast, outOfSight, PHONE, useBrowser } from './html-browser.ts';
import { fullSample, HOSTILE } from './samples.ts';
import { jsonOf } from '../support/reports.ts';

async function diffPage(old: string, next: string, ...flags: string[]) {
  const file = join(scratchDir(), 'diff.html');
  await infocheck(['diff', old, next, '--html', file, ...flags]);
  return readFileSync(file, 'utf8');
}

function diffPageOf(old, next, ...flags: string[]) {
  const folder = folderOf({ 'old.json': jsonOf(old), 'new.json': jsonOf(next) });
  return diffPage(join(folder, 'old.json'), join(folder, 'new.json'), ...flags);
}

describe('the diff page, in Chromium', () => {
  const open = useBrowser();
  const [older, newer] = ['intel-2025', 'intel-2026'].map(recordingFile);
  let intel: string;

  before(async () => {
    intel = await diffPage(older, newer);
  });

  it('has as many rows of findings and failures as their headings say', async () => {
    const page = await open(await diffPage(newer, older));
    for (const section of ['#findings', '#failures', '#losses']) {
      const rows = await page.locator(`${section} li`).count();
      expect(await page.textContent(`${section} h2`)).to.include(`(${rows})`);
    }
    expect(await page.innerText('#losses')).to.include('- cl_khr_subgroup_rotate');
  });

  it('takes a withdrawn bit for no loss, and says what changed under --fail-on none', async () => {
    const bit = 'CL_COMMAND_BUFFER_CAPABILITY_OUT_OF_ORDER_KHR';
    expect(JSON.stringify((await savedRecording('pocl-6.0')).devices[1].values)).to.include(bit);
    const page = await open(
      await diffPage(recordingFile('pocl-6.0'), recordingFile('pocl-7.1'), '--fail-on', 'none'),
    );
    expect(await page.locator('#losses li', { hasText: bit }).count()).to.equal(0);
    expect(await page.innerText('#changes')).to.include(bit);
    expect(await page.textContent('h1')).to.match(/\d+ for the worse/);
    expect(await page.getAttribute('h1', 'class')).not.to.equal('good');
  });

  it('keeps every row in sight on a phone and on paper, with enough contrast', async () => {
    const page = await open(intel, { ...PHONE, colorScheme: 'dark' });
    expect(await outOfSight(page)).to.eql([]);
    expect(await leastContrast(page)).to.be.at.least(4.5);
    await page.setViewportSize({ width: 718, height: 1000 });
    await page.emulateMedia({ media: 'print' });
    expect(await outOfSight(page)).to.eql([]);
  });

  it('keeps the line breaks of a notice, and a hostile name as text', async () => {
    const next = { ...fullSample(HOSTILE), problems: ['first line\nsecond line'] };
    const page = await open(await diffPageOf(fullSample('text', 'PASS'), next));
    expect((await page.locator('.notice').allInnerTexts()).join()).to.include('first line\nsecond line');
    expect(await page.locator('img, script, a[href^="javascript"]').count()).to.equal(0);
    expect(await page.textContent('main')).to.include('<img src=x');
  });
});
