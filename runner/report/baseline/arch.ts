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
