import { readInputFile } from '../../runner/report/input-file.ts';
import type { Report } from '../../runner/report/model.ts';
import type { Declaration } from '../../runner/run/declarations.ts';
import { recordedDrivers, type RecordedDriver } from '../recordings/drivers.ts';
import { code, generatedPage, table } from './markdown.ts';

const INTRODUCTION = `These are the faults that a default run finds in the drivers that are recorded in a checkout's \`fixtures/recordings\`.
Each id links to its rule in the specification. To read the rule, and to get a program that shows the fault:

    infocheck explain ID
    infocheck repro ID --from fixtures/recordings/NAME.json.gz

A *flake* is a fault whose result differs from run to run, such as an answer from uninitialised memory.`;

function section(
  { name, recording, faults }: RecordedDriver,
  links: Map<string, string | undefined>,
): string {
  const { devices }: Report = JSON.parse(readInputFile(recording));
  const versions = devices
    .filter(({ kind, id }) => kind === 'device' || !devices.some(({ platform }) => platform === id))
    .map((record) =>
      `${devices.find(({ id }) => id === record.platform)?.name ?? record.name} ${record.version ?? ''}`.trim(),
    );
  const rows = faults.map(({ id, listing, reason = '' }) => {
    const link = links.get(id);
    return [link ? `[${code(id)}](${link})` : code(id), listing.toLowerCase(), reason];
  });
  return [
    `## ${name}`,
    `${versions.join('; ')}.`,
    rows.length > 0 ? table(['Result', 'Kind', 'Fault'], rows) : 'None.',
  ].join('\n\n');
}

export function faultsPage(declarations: Declaration[]): string {
  const links = new Map(declarations.map(({ id, link }) => [id, link]));
  return generatedPage('Faults found in real drivers', [
    INTRODUCTION,
    ...recordedDrivers().map((driver) => section(driver, links)),
  ]);
}
