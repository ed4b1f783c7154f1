import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { chromium } from 'playwright-core';
import { locate, need } from '../support/drivers.ts';
import { scratchDir } from '../support/paths.ts';

export const PHONE = { viewport: { width: 390, height: 800 } };

/** Gives a function that opens a page in Chromium. An error, a message or a request fails the test. */
export function useBrowser() {
  let browser;
  let mishaps: string[] = [];
  before(async function () {
    need(this, 'chromium');
    browser = await chromium.launch({ executablePath: locate('chromium') });
  });
  after(() => browser?.close());
  afterEach(async () => {
    for (const context of browser?.contexts() ?? []) await context.close();
    expect(mishaps, 'errors and requests').to.eql([]);
    mishaps = [];
  });

  /** Takes a page's text, or the address of one that was opened before. */
  return async (html: string, options = {}) => {
    const file = join(scratchDir(), 'page.html');
    writeFileSync(file, html);
    const url = html.startsWith('file:') ? html : pathToFileURL(file).href;
    const page = await browser.newPage({ offline: true, ...options });
    page.setDefaultTimeout(30_000);
    page.on('pageerror', (error) => mishaps.push(error.message));
    page.on('console', (message) => mishaps.push(message.text()));
    page.on(
      'request',
      (request) => url.startsWith(request.url().split('#')[0]) || mishaps.push(request.url()),
    );
    await page.goto(url);
    return page;
  };
}

/** The texts that reach past the window's right edge, or that a scrolling box cuts off. */
export function outOfSight(page): Promise<string[]> {
  return page.$$eval('main, main *', (elements) =>
    elements
      .filter((element) => element.checkVisibility())
      .filter(
        (element) =>
          element.getBoundingClientRect().right > document.documentElement.clientWidth + 1 ||
          (getComputedStyle(element).overflowY === 'auto' &&
            (element.scrollHeight > element.clientHeight + 1 ||
              element.scrollWidth > element.clientWidth + 1)),
      )
      .map((element) => element.textContent.slice(0, 40)),
  );
}

/** As WCAG 2 defines it. */
function luminance(color: string) {
  const [red, green, blue] = color.match(/\d+/g).map((part) => {
    const share = Number(part) / 255;
    return share <= 0.04045 ? share / 12.92 : ((share + 0.055) / 1.055) ** 2.4;
  });
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

export async function leastContrast(page) {
  const pairs = await page.$$eval('main *', (elements) =>
    elements.map((element) => {
      let ground = element;
      while (getComputedStyle(ground).backgroundColor === 'rgba(0, 0, 0, 0)') ground = ground.parentElement;
      return [getComputedStyle(element).color, getComputedStyle(ground).backgroundColor];
    }),
  );
  const ratios = pairs.map(([text, ground]) => (luminance(text) + 0.05) / (luminance(ground) + 0.05));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}
