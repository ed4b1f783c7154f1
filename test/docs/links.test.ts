import { expect } from 'chai';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { ROOT } from '../support/paths.ts';

const read = (path: string) => readFileSync(join(ROOT, path), 'utf8');

/** What `files` in package.json names, and what npm always adds. `npm pack` would build the package first. */
function packedFiles(): string[] {
  const listed: string[] = JSON.parse(read('package.json')).files;
  return [...listed, 'package.json', 'README.md', 'LICENSE'].flatMap((path) =>
    /\.|^LICENSE$/.test(path)
      ? path
      : readdirSync(join(ROOT, path), { recursive: true, encoding: 'utf8' }).map((file) => join(path, file)),
  );
}

const proseOf = (page: string) => read(page).replace(/^```[^]*?^```/gm, '');

/** As GitHub and GitLab make them from headings. */
function anchorsOf(page: string): string[] {
  return [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading = '']) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );
}

function relativeLinksOf(page: string): { file: string; anchor?: string }[] {
  const text = proseOf(page).replace(/`[^`\n]*`/g, '');
  return [...text.matchAll(/\]\((?!\w+:)([^#)]*)(?:#([^)]*))?\)/g)].map(([, path, anchor]) => ({
    file: path ? join(dirname(page), path) : page,
    anchor,
  }));
}

describe('the installed manual', () => {
  const packed = packedFiles();
  const pages = packed.filter((path) => path.endsWith('.md'));

  it('links only to files and headings that the package has', () => {
    const dead = pages.flatMap((page) =>
      relativeLinksOf(page)
        .filter(({ file, anchor }) => !packed.includes(file) || (anchor && !anchorsOf(file).includes(anchor)))
        .map(({ file, anchor }) => `${page}: ${file}${anchor ? `#${anchor}` : ''}`),
    );
    expect(dead).to.eql([]);
  });

  it("has every page in the README's table", () => {
    const linked = relativeLinksOf('README.md').map(({ file }) => file);
    expect(linked).to.include.members(pages.filter((page) => page.startsWith('docs/')));
  });
});
