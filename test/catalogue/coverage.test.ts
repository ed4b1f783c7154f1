import { expect } from 'chai';
import { queries } from '../../runner/opencl/catalogue/queries.ts';
import { bundledDeclarations } from '../../runner/run/declarations.ts';
import { sections, unchecked } from '../../scripts/docs/requirements.ts';

describe('what the bundled suites cover', () => {
  it('every catalogued query has a check of its value and of its protocol, or a reason why it cannot be asked', async () => {
    const ids = (await bundledDeclarations()).map(({ id }) => id).filter((id) => id.startsWith('opencl/'));
    const isChecked = (name: string) =>
      ['value', 'protocol'].every((aspect) => ids.some((id) => id.endsWith(`/${aspect}/${name}`)));
    expect(
      queries.filter(({ name, unaskable }) => !unaskable && !isChecked(name)).map(({ name }) => name),
    ).to.eql([]);
  });

  it('every requirement has a check, or a reason why it has none', async () => {
    const covered = new Set((await bundledDeclarations()).flatMap(({ covers = [] }) => covers));
    const listed = sections.flatMap(({ requirements }) => Object.keys(requirements));
    expect(listed.filter((id) => !covered.has(id))).to.eql(Object.keys(unchecked));
    expect([...covered].filter((id) => !listed.includes(id))).to.eql([]);
  });
});
