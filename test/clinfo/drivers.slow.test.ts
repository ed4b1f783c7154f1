import { expect } from 'chai';
import { parseTree, type Node } from 'jsonc-parser';
import { loadRecording } from '../../runner/cli/recording.ts';
import { findConstant } from '../../runner/opencl/catalogue/c-types.ts';
import { findQuery } from '../../runner/opencl/catalogue/queries.ts';
import { diffReports } from '../../runner/report/diff/compare.ts';
import { concealMachine } from '../../runner/report/identifiers.ts';
import type { DeviceRecord, Report, Value } from '../../runner/report/model.ts';
import { unexpected } from '../support/cli.ts';
import { DRIVER_NAMES, need } from '../support/drivers.ts';
import { liveRecording, replay } from '../support/replay.ts';
import { clinfo, FORMATS, saved } from './dumps.ts';

const recordsOf = ({ devices }: Report) => devices.filter(({ kind }) => kind !== 'host');
const fieldsOf = (node: Node) =>
  node.children!.map(({ children }) => [children![0]!.value.trim() as string, children![1]!] as const);
const field = (node: Node, name: string) => fieldsOf(node).find(([key]) => key === name)?.[1];

/** Holds a live value against clinfo's JSON without the importer: numbers by their digits, bits by their sum. */
function expectSame(live: Value | undefined, node: Node, json: string, query: string) {
  const digits = ({ offset, length }: Node) => json.substr(offset, length);
  const raw = node.type === 'object' ? field(node, 'raw') : undefined;
  if (node.type === 'number') {
    expect(String(live), query).to.equal(digits(node));
  } else if (node.type === 'array') {
    expect(live, query).to.deep.equal(node.children!.map(({ value }) => (value === 'CL_NONE' ? 0 : value)));
  } else if (raw && field(node, 'version')) {
    expect(live, query).to.equal(field(node, 'version')!.value);
  } else if (raw) {
    const bits = (live as string[]).reduce((sum, name) => sum + (findConstant(name) ?? BigInt(name)), 0n);
    expect(String(bits), query).to.equal(digits(raw));
  } else if (node.type === 'object') {
    const list = fieldsOf(node).map(([name, entry]) => ({ name, version: field(entry, 'version')!.value }));
    expect(live, query).to.deep.equal(list);
  } else {
    expect(live, query).to.equal(node.value);
  }
}

function countSame(record: DeviceRecord, object: Node, json: string) {
  const shown = fieldsOf(object).flatMap(([name, node]) => {
    const query = findQuery(name);
    // A report holds digests of identifiers, which the tests of the importer compare below.
    const isComparable = query?.object === record.kind && !query.volatile && !query.identifier;
    return isComparable ? { query: query.name, node } : [];
  });
  for (const { query, node } of shown) {
    if (/: error -\d+>$/.test(node.value)) expect(record.errors).to.have.property(query);
    else expectSame(record.values[query], node, json, query);
  }
  return shown.length;
}

for (const name of DRIVER_NAMES) {
  describe(`clinfo beside a live run of ${name}`, () => {
    const leastValues = name === 'clover' ? 6 : 60;
    let live: Report;
    before(async function () {
      need(this, 'clinfo', name);
      live = await liveRecording(name);
    });

    it('decodes every answer as `clinfo --json` shows it', async () => {
      const json = await clinfo('json', name);
      const root = parseTree(json)!;
      const objects = [
        ...field(root, 'platforms')!.children!,
        ...field(field(root, 'devices')!.children![0]!, 'online')!.children!,
      ];
      expect(recordsOf(live)).to.have.length(objects.length);
      const counts = recordsOf(live).map((record, index) => countSame(record, objects[index]!, json));
      expect(counts.reduce((sum, count) => sum + count)).to.be.at.least(leastValues);
    });

    for (const format of FORMATS) {
      it(`reads --${format} as the same records and values, with no new failure or change`, async () => {
        const dump = concealMachine(await loadRecording(saved(await clinfo(format, name))));
        expect(dump).to.deep.include({ complete: true, problems: [], results: [] });
        const identity = ({ id, name, index, type, version, platform }: DeviceRecord) => [
          id,
          name,
          index,
          type,
          version,
          platform,
        ];
        expect(dump.devices.map(identity)).to.deep.equal(recordsOf(live).map(identity));
        dump.devices.forEach(({ values, errors, partialValues = {} }, index) => {
          const record = recordsOf(live)[index]!;
          const steady = Object.entries(values).filter(([query]) => !findQuery(query)!.volatile);
          expect(record.values).to.deep.include(Object.fromEntries(steady));
          expect(record.errors).to.include(errors);
          for (const [query, flags] of Object.entries(partialValues)) {
            const hidden = 'CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT';
            expect((record.values[query] as string[]).filter((flag) => flag !== hidden)).to.deep.equal(flags);
          }
        });
        expect(dump.devices.flatMap(({ values }) => Object.keys(values))).to.have.length.at.least(
          leastValues,
        );

        const judged = await replay(dump);
        const failures = (report: Report) => unexpected(report).map(({ device, id }) => `${device} ${id}`);
        expect(failures(live)).to.include.members(failures(judged));
        const sides = [
          { name: 'dump', report: judged },
          { name: 'live', report: live },
        ] as const;
        const { pairs } = diffReports(...sides, { failOn: [], pairs: [] });
        expect(pairs.flatMap(({ changes }) => changes)).to.deep.equal([]);
      });
    }
  });
}
