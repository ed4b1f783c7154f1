import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { chromium } from 'playwright-core';
import { diffReports } from '../../runner/report/diff/compare.ts';
import { renderDiffHtml } from '../../runner/report/diff/html.tsx';
import { renderHtml } from '../../runner/report/html/index.tsx';
import { printable } from '../../runner/terminal.ts';
import { locate, need } from '../support/drivers.ts';
import { scratchDir } from '../support/paths.ts';
import { fullSample, HOSTILE, sample } from './samples.ts';

describe('the HTML pages, in Chromium', () => {
  let browser;
  let mishaps: string[];

  before(async function () {
    need(this, 'chromium');
    browser = await chromium.launch({ executablePath: locate('chromium') });
  });
  after(() => browser?.close());
  afterEach(() => expect(mishaps, 'errors and requests').to.deep.equal([]));

  async function open(html: string, options = {}) {
    const file = join(scratchDir(), 'page.html');
    writeFileSync(file, html);
    const url = pathToFileURL(file).href;
    const page = await browser.newPage({ offline: true, ...options });
    mishaps = [];
    page.on('pageerror', (error) => mishaps.push(error.message));
    page.on('console', (message) => mishaps.push(message.text()));
    page.on('request', (request) => request.url() === url || mishaps.push(request.url()));
    await page.goto(url);
    return page;
  }
  const shownQueries = (page) => page.locator('.matrix tbody th:visible').allTextContents();

  it('shows failures first, with their link and evidence, even with scripts turned off', async () => {
    const page = await open(renderHtml(fullSample()), { javaScriptEnabled: false });
    expect(await page.textContent('h1')).to.equal('infocheck: 4 unexpected results');
    expect((await page.locator('h2').allTextContents()).slice(0, 3)).to.deep.equal([
      'Summary',
      'Failures',
      'Warnings',
    ]);
    const card = page.locator('#failures article', { hasText: 'opencl/device/wrong' });
    expect(await card.getByRole('link').getAttribute('href')).to.equal('https://example.org/spec#size');
    await card.getByText('Evidence from Second').click();
    expect(await card.locator('pre:visible').first().textContent()).to.include('"size":4');
    expect(await shownQueries(page)).to.have.length(5);
  });

  it('searches and shows only differences, by keyboard alone', async () => {
    const page = await open(renderHtml(fullSample()));
    await page.keyboard.press('/');
    await page.keyboard.type('cl_device');
    expect(await shownQueries(page)).to.deep.equal([
      'CL_DEVICE_MAX_SAMPLERS',
      'CL_DEVICE_NAME',
      'CL_DEVICE_UUID',
    ]);
    await page.keyboard.press('Tab');
    await page.keyboard.press('Space');
    expect(await shownQueries(page)).to.deep.equal(['CL_DEVICE_MAX_SAMPLERS', 'CL_DEVICE_NAME']);
    await page.keyboard.press('Shift+Tab');
    await page.keyboard.type('32');
    expect(await shownQueries(page)).to.deep.equal(['CL_DEVICE_MAX_SAMPLERS']);
    expect(await page.textContent('output')).to.equal('1 of 5 queries');
  });

  it('finds the one difference among 100 devices, and names each that fails', async () => {
    const devices = Array.from({ length: 100 }, (_, index) => ({
      values: { SAME: 1, ODD: index === 99 },
      checks: { a: 'FAIL' as const },
    }));
    const page = await open(renderHtml(sample(devices)));
    await page.getByLabel('Differences only').check();
    await page.getByText('97 to 100 of 100').click();
    expect(await shownQueries(page)).to.deep.equal(['ODD', 'ODD']);
    expect(await page.textContent('#failures article'))
      .to.include('92 more devices')
      .and.include('cpu~100');
  });

  it('draws measurements to scale', async () => {
    const page = await open(renderHtml(fullSample()));
    const [bar, whole] = await Promise.all(
      ['.chart rect', '.chart svg'].map((part) => page.locator(part).first().boundingBox()),
    );
    expect(bar.width / whole.width).to.be.closeTo(0.9, 0.01);
  });

  it('does not look clean when the run could not test', async () => {
    const page = await open(renderHtml(sample([], { problems: ['no device'] })));
    expect(await page.textContent('main'))
      .to.include('could not test')
      .and.include('no device');
  });

  for (const colorScheme of ['light', 'dark']) {
    it(`has a contrast of 4.5 or more for all text in ${colorScheme} colours`, async () => {
      const page = await open(renderHtml(fullSample()), { colorScheme });
      const pairs = await page.$$eval('main *', (elements) =>
        elements.map((element) => {
          let ground = element;
          while (getComputedStyle(ground).backgroundColor === 'rgba(0, 0, 0, 0)')
            ground = ground.parentElement;
          return [getComputedStyle(element).color, getComputedStyle(ground).backgroundColor];
        }),
      );
      for (const [text, ground] of pairs) {
        const ratio = (luminance(text) + 0.05) / (luminance(ground) + 0.05);
        expect(colorScheme === 'dark' ? ratio : 1 / ratio, `${text} on ${ground}`).to.be.at.least(4.5);
      }
    });
  }

  it('keeps a hostile name as text, in a report and in a diff', async () => {
    const [old, next] = [fullSample('text', 'PASS'), fullSample(HOSTILE)].map((report) => ({
      name: HOSTILE,
      report,
    }));
    const diff = diffReports(old, next, {
      traitsOf: () => ({}),
      failOn: ['failures'],
      pairs: ['First=First'],
    });
    for (const html of [renderHtml(next.report), renderDiffHtml(diff)]) {
      const page = await open(html);
      expect(await page.locator('img, main script, a[href^="javascript"]').count()).to.equal(0);
      expect(await page.textContent('main')).to.include(printable(HOSTILE).slice(0, -2));
    }
  });
});

/** As WCAG 2 defines it. */
function luminance(color: string) {
  const [red, green, blue] = color.match(/\d+/g).map((part) => {
    const share = Number(part) / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
