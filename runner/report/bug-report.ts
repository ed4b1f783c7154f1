/** One fault as Markdown, ready to be pasted into a driver's bug tracker. */
import { codeBlock, codeSpan } from './markdown.ts';
import type { DeviceRecord, Result } from './model.ts';
import { webLink } from './results.ts';

const MOST_RESULTS = 20;

export interface Bug {
  title: string;
  results: Result[];
  record: DeviceRecord;
  platform: DeviceRecord;
  /** What the first result's check demands. */
  rule?: string;
  impact?: string;
  /** Of infocheck. */
  version: string;
  reproducer: { language: string; source: string; command: string };
}

/** Plain words stay as they are, so that a title reads as one. */
function prose(text: string): string {
  const isPlain = /^\w[\w ,.;:'()=+/-]*$/.test(text) && !/\b_|_\b|:\/\/|www\./.test(text);
  return isPlain ? text : codeSpan(text);
}

function driverLines({ record, platform }: Bug): string[] {
  const facts = {
    Platform: [platform.name, platform.version],
    Device: record === platform ? [] : [record.name],
    'Driver version': record === platform ? [] : [record.version],
    System: [record.host?.os, record.abi?.arch ?? record.host?.arch],
  };
  return Object.entries(facts).flatMap(([label, texts]) => {
    const known = texts.flatMap((text) => (text ? codeSpan(text) : []));
    return known.length > 0 ? `- ${label}: ${known.join(', ')}` : [];
  });
}

export function renderBugReport(bug: Bug): string {
  const { title, results, rule, impact, version, reproducer } = bug;
  const links = [...new Set(results.flatMap(({ link }) => webLink(link) ?? []))].slice(0, MOST_RESULTS);
  const messages = results.slice(0, MOST_RESULTS).map(({ id, message }) => `${id}\n  ${message ?? ''}`);
  const more = results.length - MOST_RESULTS;
  const paragraphs = [
    `# ${prose(title)}`,
    driverLines(bug).join('\n'),
    '## What happens',
    codeBlock([...messages, ...(more > 0 ? [`and ${more} more`] : [])].join('\n')),
    impact && prose(impact),
    (rule ?? links[0]) && '## What the specification asks',
    ...(rule?.split('\n').map(prose) ?? []),
    links.map((link) => `- <${link}>`).join('\n'),
    '## How to reproduce it',
    `Save the program as \`repro.${reproducer.language}\`. It exits 1 while the fault is present, 0 once it is gone, and 2 if it cannot tell.`,
    codeBlock(reproducer.command, 'sh'),
    codeBlock(reproducer.source, reproducer.language),
    `Found by infocheck ${prose(version)}.`,
  ];
  return `${paragraphs.filter(Boolean).join('\n\n')}\n`;
}
