import { expect } from 'chai';
import { renderHtml } from '../../runner/report/html/index.tsx';
import { replay, savedRecording } from '../support/replay.ts';
import { leastContrast, outOfSight, PHONE, useBrowser } from './html-browser.ts';
import { fullSample, HOSTILE, sample } from './samples.ts';

describe('the HTML report, in Chromium', () => {
  const open = useBrowser();
  const shown = (page, selector: string) => page.locator(`${selector}:visible`).allTextContents();
  const shownQueries = (page) => shown(page, '.matrix tbody th');
  let h100: string;

  /** Like devices. The last has an answer and a failure of its own. */
  const fleet = (count: number) =>
    sample(
      Array.from({ length: count }, (_, index) => ({
        values: { SAME: 1, ODD: index === count - 1 },
        checks: {
          'all/fail': 'FAIL',
          'one/fails': index === count - 1 ? { status: 'FAIL', message: 'a rare fault' } : 'PASS',
        },
      })),
    );

  before(async () => {
    h100 = renderHtml(await replay(await savedRecording('nvidia-h100')));
  });

  it("gives the H100's findings worst first, as calls and answers, even with scripts turned off", async () => {
    const page = await open(h100, { javaScriptEnabled: false });
    const kinds = await page.locator('article .badge').allTextContents();
    expect([...new Set(kinds)]).to.eql(['crash', 'wrong answer', 'wrong error', 'warning']);
    const card = page.locator('article', { hasText: 'sampler/create/with-null-properties' });
    expect(await card.locator('.calls').first().innerText()).to.match(
      /clCreateSamplerWithProperties\(\w+, NULL\) → crash: SIGSEGV/,
    );
    expect(await card.getByRole('link', { name: 'Specification' }).getAttribute('href')).to.match(/^https:/);
    expect(await page.textContent('main'))
      .to.include('580.178.04')
      .and.not.match(/"calls"|&&|\|\|/);
  });

  it('opens at the address of a finding, and of a result that is folded away', async () => {
    const page = await open(h100);
    await page.locator('#failures article .anchor').last().click();
    await page.waitForURL(/#F-/);
    const atFinding = await open(page.url());
    const { y } = await atFinding.locator('#failures article').last().boundingBox();
    expect(y).to.be.within(0, 200);
    const id = 'opencl/image/claim/CL_DEVICE_IMAGE3D_MAX_WIDTH/exceeded';
    const atResult = await open(page.url().replace(/#.*/, `#${id}`));
    expect((await atResult.getByRole('link', { name: id }).boundingBox()).y).to.be.within(0, 200);
  });

  it('opens at the address of a filtered view, and leaves it for a finding that it hides', async () => {
    const page = await open(renderHtml(fleet(3)));
    const other = await page.locator('article', { hasText: 'all/fail' }).getAttribute('id');
    await page.getByLabel('Device').selectOption({ index: 3 });
    await page.getByLabel('Search').fill('a rare');
    await page.waitForURL(/search=/);
    const copy = await open(page.url());
    expect(await copy.getByLabel('Device').inputValue()).to.match(/~3$/);
    expect(await copy.locator('article:visible').count()).to.equal(1);
    await copy.goto(page.url().replace(/#.*/, `#${other}`));
    await copy.locator(`#${other}`).waitFor();
  });

  it('searches failures and queries, and marks the matches, by keyboard alone', async () => {
    const page = await open(h100);
    await page.keyboard.press('/');
    await page.keyboard.type('image3d_max_width');
    expect(await shownQueries(page)).to.eql(['CL_DEVICE_IMAGE3D_MAX_WIDTH']);
    expect(await shown(page, 'article mark')).to.include('IMAGE3D_MAX_WIDTH');
    expect(await page.textContent('output')).to.match(/^1 of \d+ findings, 1 of \d+ queries$/);
    await page.keyboard.press('Control+a');
    await page.keyboard.press('Delete');
    await page.keyboard.press('Tab');
    await page.keyboard.press('ArrowDown');
    expect(await page.locator('mark').count()).to.equal(0);
    expect(new Set(await shown(page, '.badge'))).to.eql(new Set(['crash']));
  });

  it('finds the one difference among 100 like devices, and shows one device alone', async () => {
    const page = await open(renderHtml(fleet(100)));
    await page.getByLabel('Differences only').check();
    expect(await shownQueries(page)).to.eql(['ODD']);
    expect(await page.locator('.differs td').first().getAttribute('data-label')).to.equal('cpu (#1 to #99)');
    expect(await page.locator('option').filter({ hasText: '#100' }).textContent()).to.include('ODD true');
    await page.getByLabel('Device').selectOption({ index: 100 });
    expect([await shown(page, '.matrix td'), await page.locator('article:visible').count()]).to.eql([
      ['true'],
      2,
    ]);
    await page.getByLabel('Device').selectOption({ index: 1 });
    expect([await shown(page, '.matrix td'), await page.locator('article:visible').count()]).to.eql([
      ['false'],
      1,
    ]);
  });

  it('gives a size in GiB beside its exact number, and folds a long list', async () => {
    const values = { MEMORY: 8 * 2 ** 30, SIZES: [...Array(4096).keys()] };
    const page = await open(renderHtml(sample([{ values }], { queries: { MEMORY: { unit: 'bytes' } } })));
    expect(await page.locator('.matrix td').allInnerTexts()).to.eql(['8589934592 (8 GiB)', '4,096 entries']);
    await page.getByText('4,096 entries').press('Enter');
    expect(await page.innerText('.matrix')).to.include('4094, 4095');
  });

  it('keeps every count and value in sight on a phone', async () => {
    for (const html of [h100, renderHtml(fullSample()), renderHtml(fleet(8))])
      expect(await outOfSight(await open(html, PHONE))).to.eql([]);
    const page = await open(h100, PHONE);
    expect(await page.locator('.summary td[data-label=CRASH]:visible').count()).to.be.above(0);
  });

  it('prints every row, and every result of a finding', async () => {
    const page = await open(h100, { viewport: { width: 718, height: 1000 }, colorScheme: 'dark' });
    await page.emulateMedia({ media: 'print' });
    expect(await outOfSight(page)).to.eql([]);
    for (const part of ['.matrix tbody tr', '.result'])
      expect(await page.locator(`${part}:visible`).count()).to.equal(await page.locator(part).count());
    expect(await page.$eval('body', (body) => getComputedStyle(body).backgroundColor)).to.equal(
      'rgb(255, 255, 255)',
    );
  });

  it("shows a crash that the baseline lists as a known crash, with the baseline's comment", async () => {
    const known = { status: 'XFAIL', actual: 'CRASH', listed: 'CRASH', comment: 'Mended in 7.2.' };
    const page = await open(renderHtml(sample([{ checks: { a: known } }])));
    expect(await page.innerText('#known-failures article'))
      .to.include('known crash')
      .and.include('Mended in 7.2.');
    expect(await page.textContent('h1')).to.equal('infocheck: nothing unexpected');
  });

  it('does not look clean when the run could not test, and keeps the line breaks of its notice', async () => {
    const page = await open(renderHtml(sample([], { problems: ['no device\ntry --icd'] })));
    expect(await page.textContent('h1')).to.include('could not test');
    expect(await page.innerText('.notice')).to.equal('no device\ntry --icd');
  });

  it('draws measurements to scale', async () => {
    const page = await open(renderHtml(fullSample()));
    const [bar, whole] = await Promise.all(
      ['.chart rect', '.chart svg'].map((part) => page.locator(part).first().boundingBox()),
    );
    expect(bar.width / whole.width).to.be.closeTo(0.9, 0.01);
  });

  for (const colorScheme of ['light', 'dark']) {
    it(`has a contrast of 4.5 or more for all text in ${colorScheme} colours`, async () => {
      const page = await open(renderHtml(fullSample()), { colorScheme });
      await page.getByLabel('Search').fill('device');
      expect(await leastContrast(page)).to.be.at.least(4.5);
    });
  }

  it('keeps a hostile name as text, also while it is searched for', async () => {
    const page = await open(renderHtml(fullSample(HOSTILE)));
    await page.getByLabel('Search').fill('<img (b');
    expect(await page.locator('img, main script, a[href^="javascript"]').count()).to.equal(0);
    expect(await shown(page, 'mark')).to.include('<img');
  });
});
