import { DEVICE_TYPES, type DeviceIdentity, type DeviceRecord, type DeviceType } from '../model.ts';

/** Which devices the lines under a `[...]` header speak of. In a pattern, `*` stands for any text. */
export interface Section {
  backend: DeviceRecord['backend'];
  /** The platform's whole name. Empty for the host. */
  platform: string;
  type?: DeviceType;
  namePattern?: string;
  versionPattern?: string;
  /** As Node names it. */
  arch?: string;
}

/** Debian's and uname's names for an architecture, by the name that Node and a report use. */
const SPELLINGS: Record<string, RegExp> = {
  x64: /^(amd64|x86[_-]64)$/,
  ia32: /^(i[3-6]86|x86)$/,
  arm64: /^aarch64$/,
  arm: /^arm(hf|el|v[5-8]\w*)$/,
  ppc64: /^(ppc|powerpc)64(el|le)?$/,
  loong64: /^loongarch64$/,
};

export function canonicalArch(spelling: string): string {
  const name = spelling.trim().toLowerCase();
  return Object.keys(SPELLINGS).find((arch) => SPELLINGS[arch]!.test(name)) ?? name;
}

const EXAMPLE = '[opencl "Portable Computing Language" type=cpu name="cpu-*" version="6.*"]';
const KEYS = ['backend', 'platform', 'type', 'name', 'version', 'arch'];
const WORD = /\s*(?:(\w+)\s*=\s*)?("(?:[^"\\]|\\.)*"|[^\s"\]=]+)/gy;

export function parseSection(line: string, backends?: string[]): Section {
  const words = [...line.slice(1).matchAll(WORD)];
  const rest = line.slice(1 + words.reduce((length, [word]) => length + word.length, 0));
  if (!/^\s*\]\s*(?:#.*)?$/.test(rest)) throw new Error(`a section looks like ${EXAMPLE}`);
  const fields = new Map<string, string>();
  const bare: string[] = [];
  for (const [, name, word] of words) {
    const key = name?.toLowerCase();
    if (key === undefined && fields.size > 0)
      throw new Error(`put quotes around a value that holds a space, as in ${EXAMPLE}`);
    if (key === undefined) bare.push(unquoted(word!));
    else if (!KEYS.includes(key)) throw new Error(`a section has no "${key}", only ${KEYS.join(', ')}`);
    else if (fields.has(key)) throw new Error(`the section gives "${key}" twice`);
    else fields.set(key, unquoted(word!));
  }
  const named = fields.get('backend') ?? bare.shift() ?? '';
  const backend = backends ? oneOf([...backends, 'host'], named, 'backend') : named.toLowerCase();
  if (fields.has('platform')) bare.push(fields.get('platform')!);
  if (bare.length === 0 && backend !== 'host')
    throw new Error(`the section names no platform, as ${EXAMPLE} does`);
  const [type, arch] = [fields.get('type'), fields.get('arch')];
  if (arch !== undefined && !/^[\w-]+$/.test(arch))
    throw new Error(`"${arch}" is no architecture's name, such as arm64`);
  return {
    backend,
    platform: bare.join(' ').trim(),
    type: type === undefined ? undefined : oneOf(DEVICE_TYPES, type, 'device type'),
    namePattern: fields.get('name'),
    versionPattern: fields.get('version'),
    arch: arch && canonicalArch(arch),
  };
}

function unquoted(word: string): string {
  try {
    return word.startsWith('"') ? (JSON.parse(word) as string) : word;
  } catch {
    throw new Error(`${word} is not a JSON string: write a backslash as \\\\`);
  }
}

function oneOf<Name extends string>(names: readonly Name[], text: string, what: string): Name {
  const name = names.find((candidate) => candidate === text.toLowerCase());
  if (!name) throw new Error(`unknown ${what} "${text}": use ${names.join(', ')}`);
  return name;
}

/** Where two lines speak of one check, the section that says more wins. Lines before any section say least. */
export const narrowness = (section?: Section): number =>
  Object.values(section ?? {}).filter((part) => part !== undefined).length;

export function covers(section: Section, identity: DeviceIdentity): boolean {
  return (
    section.backend === identity.backend &&
    section.platform.toLowerCase() === identity.platform.trim().toLowerCase() &&
    (section.arch === undefined || section.arch === canonicalArch(identity.arch ?? '')) &&
    (section.type === undefined || section.type === identity.type) &&
    matchesPattern(section.namePattern, identity.name) &&
    matchesPattern(section.versionPattern, identity.version)
  );
}

/** Not a regular expression: many stars must not make it slow. */
function matchesPattern(pattern = '*', text = ''): boolean {
  const withEnds = (part: string): string => `\0${part.trim().toLowerCase()}\0`;
  let position = 0;
  for (const part of withEnds(pattern).split('*')) {
    const found = withEnds(text).indexOf(part, position);
    if (found < 0) return false;
    position = found + part.length;
  }
  return true;
}
