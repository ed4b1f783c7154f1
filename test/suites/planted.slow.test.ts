import { expect } from 'chai';
import { queries } from '../../runner/opencl/catalogue/queries.ts';
import { idsMatching } from '../support/cli.ts';
import { need } from '../support/drivers.ts';
import { idsDeclaredIn } from '../support/replay.ts';
import { plant, plantedTables, realDriverOf } from './planted.ts';
import { OWN_CHECKS } from './values/shapes.ts';

const tables = await plantedTables();

describe('planted faults', () => {
  const caught = new Set<string>();

  for (const [name, table] of Object.entries(tables)) {
    for (const planted of table.default) {
      it(`${name}: ${planted.title}`, async function () {
        need(this, 'faulty-driver', realDriverOf(planted));
        const outcome = await plant(planted);
        for (const id of outcome.caught) caught.add(id);
        if (outcome.unmet.length > 0) expect.fail(outcome.unmet.join('\n'));
      });
    }
  }

  it('have broken every check', async function () {
    const drivers = Object.values(tables).flatMap((table) => table.default.map(realDriverOf));
    need(this, 'faulty-driver', ...new Set(drivers));
    const excused = [
      // values-rules.slow.test.ts breaks these.
      OWN_CHECKS,
      ...queries.filter(({ unaskable }) => unaskable).map(({ name }) => `/${name}$`),
      ...Object.values(tables).flatMap(({ OUT_OF_REACH = [] }) => OUT_OF_REACH.map(idsMatching)),
    ];
    const declared = await idsDeclaredIn('opencl/');
    expect(declared).to.have.length.above(1000);
    const unbroken = declared.filter((id) => !caught.has(id) && !excused.some((one) => id.match(one)));
    expect(unbroken, unbroken.join('\n')).to.eql([]);
  });
});
