/** Chooses the sections that an update writes in. */
import { joinMarks } from '../mark.ts';
import { canonicalArch } from './arch.ts';
import { sectionKey } from './edit.ts';
import type { Baseline, Entry } from './file.ts';
import { narrowness, type Section } from './section.ts';
import { arePeers, isCovered, type Target } from './subjects.ts';
import { entryFor } from './wanted.ts';

export class Placement {
  private readonly covered = new Map<string, Target[]>();
  /** The platforms for which the baseline tells architectures apart. */
  private readonly splitByArch: Set<string>;

  constructor(
    { blocks }: Baseline,
    private readonly subjects: Target[],
  ) {
    this.splitByArch = new Set(
      blocks.flatMap(({ section }) => (section?.arch ? sectionKey(platformOf(section)) : [])),
    );
  }

  subjectsIn(section: Section): Target[] {
    const key = sectionKey(section);
    if (!this.covered.has(key))
      this.covered.set(
        key,
        this.subjects.filter((subject) => isCovered(subject, section)),
      );
    return this.covered.get(key)!;
  }

  /** The widest section in which a subject's own lines belong. */
  widestFor({ identities: [identity] }: Target): Section {
    const whole = platformOf(identity);
    const isSplit = identity.arch && this.splitByArch.has(sectionKey(whole));
    return isSplit ? { ...whole, arch: canonicalArch(identity.arch!) } : whole;
  }

  /**
   * Takes the widest section that excuses no other device, since that one survives a new CPU or driver
   * version. Undefined if none is as narrow as `leastNarrowness`.
   */
  place(entry: Entry, subject: Target, leastNarrowness: number): [Section, Entry] | undefined {
    const sections = this.sectionsFor(subject).filter((section) => narrowness(section) >= leastNarrowness);
    const peersIn = (section: Section): Target[] =>
      this.subjectsIn(section).filter((other) => arePeers(other, subject));
    const agrees = (other: Target): boolean => (entryFor(other, entry.id) ?? entry).listing === entry.listing;
    const section =
      sections.find((candidate) => peersIn(candidate).every((other) => other.record && agrees(other))) ??
      sections.find((candidate) => peersIn(candidate).every(agrees));
    if (section) {
      const mark = joinMarks(peersIn(section).map((other) => entryFor(other, entry.id)?.mark));
      return [section, { ...entry, mark }];
    }
    const narrowest = sections.at(-1);
    // No section tells apart two devices that disagree, so to a baseline the check is flaky.
    return narrowest && [narrowest, { id: entry.id, listing: 'FLAKE' }];
  }

  private sectionsFor(subject: Target): Section[] {
    const { identities, record } = subject;
    const { type, name, version, arch } = identities[1] ?? identities[0];
    const widest = this.widestFor(subject);
    if (record?.kind === 'host') return [widest];
    const [byType, byVersion, byName] = [
      { type },
      { versionPattern: version?.trim() },
      { namePattern: name.trim() },
    ];
    const isOtherArch = (other: Target): boolean => (other.identities[0].arch ?? arch) !== arch;
    const byArch = arch && this.subjectsIn(widest).some(isOtherArch) ? { arch: canonicalArch(arch) } : {};
    const narrowings = [
      [],
      [byType],
      [byArch],
      [byVersion],
      [byName],
      [byArch, byType],
      [byType, byVersion],
      [byType, byName],
      [byArch, byType, byVersion, byName],
    ];
    // A type says nothing about a platform's own checks.
    return narrowings
      .filter((parts) => record?.kind !== 'platform' || parts.at(-1) !== byType)
      .map((parts): Section => Object.assign({ ...widest }, ...parts));
  }
}

function platformOf({ backend, platform }: Pick<Section, 'backend' | 'platform'>): Section {
  return { backend, platform: platform.trim() };
}
