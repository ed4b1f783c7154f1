import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { expect } from 'chai';
import { ROOT } from '../support/paths.ts';

describe("the runner's modules", () => {
  it('import each other in no circle, types included', () => {
    const folder = join(ROOT, 'runner');
    const files = readdirSync(folder, { recursive: true }).filter((name) =>
      /^(?!generated).*\.tsx?$/.test(name),
    );
    const importsOf = (name) =>
      [...readFileSync(join(folder, name), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
        .map(([, path]) => relative(folder, join(folder, dirname(name), path)))
        .filter((path) => files.includes(path));
    const [circles, done] = [[], new Set()];
    const visit = (name, trail) => {
      if (trail.includes(name)) circles.push([...trail.slice(trail.indexOf(name)), name].join(' > '));
      else if (!done.has(name)) for (const next of importsOf(name)) visit(next, [...trail, name]);
      done.add(name);
    };
    for (const name of files) visit(name, []);
    expect(files).to.include('cli/main.ts');
    expect(circles).to.eql([]);
  });
});
