/** What an implementation's headers hold, as the preprocessor shows them. */

export class Headers {
  readonly files: string[];
  readonly macros = new Map<string, string>();
  private readonly code: string;
  private readonly words: Set<string>;

  /** `text` is the output of `-E -dD`. */
  constructor(text: string) {
    this.files = [...new Set(text.match(/(?<=^# \d+ ")\/.*(?=")/gm))];
    for (const [, action, name = '', value = ''] of text.matchAll(/^#(define|undef) (\w+) ?(.*)/gm)) {
      if (action === 'define') this.macros.set(name, value.trim());
      else this.macros.delete(name);
    }
    this.code = text.replace(/^#.*/gm, '');
    this.words = new Set(this.code.match(/\w+/g));
  }

  /** The first class, namespace or member that this C++ names, and that cannot be declared since it is nowhere in the headers. */
  undeclaredIn(code: string): string | undefined {
    const isUnknown = (word: string): boolean => !this.words.has(word) && !this.macros.has(word);
    // An attribute needs no declaration.
    for (const name of code.match(/(?<!\[\[)\bsycl(::\w+)+/g) ?? []) {
      const words = name.split('::');
      if (words.some(isUnknown)) return words.slice(0, words.findIndex(isUnknown) + 1).join('::');
    }
    return undefined;
  }

  /** The enumerators of every scoped enumeration with this name, in any namespace. */
  readonly enumeratorsOf = (name: string): string[] =>
    [...this.code.matchAll(new RegExp(`enum class ${name}\\b[^{;]*\\{([^}]*)`, 'g'))].flatMap(
      ([, body = '']) => body.replace(/"[^"]*"/g, '').match(/(?<=(^|,)\s*)[A-Za-z_]\w*/g) ?? [],
    );

  /** The macros that tell of extensions, backends and the implementation, with their versions. */
  get featureMacros(): Record<string, number> {
    const own = [...this.macros].filter(([name]) => /^SYCL_(KHR|EXT|BACKEND|IMPLEMENTATION)_/.test(name));
    return Object.fromEntries(own.map(([name, value]) => [name, /^\d/.test(value) ? parseInt(value) : 1]));
  }

  /** Its name and version, such as `AdaptiveCpp 24.06.0`. SYCL has no query for either. */
  get implementation(): string {
    const value = (macro: string): string | undefined => this.macros.get(macro)?.replaceAll('"', '');
    const version = (prefix: string): string =>
      ['MAJOR', 'MINOR', 'PATCH'].map((part) => value(`${prefix}_VERSION_${part}`)).join('.') +
      (value(`${prefix}_VERSION_SUFFIX`) ?? '');
    if (value('__LIBSYCL_MAJOR_VERSION')) return `DPC++ ${value('__SYCL_COMPILER_VERSION')}`;
    const prefix = ['ACPP', 'HIPSYCL'].find((one) => value(`${one}_VERSION_MAJOR`));
    if (prefix) return `AdaptiveCpp ${version(prefix)}`;
    if (value('SIMSYCL_VERSION_MAJOR')) return `SimSYCL ${version('SIMSYCL')}`;
    const vendor = Object.keys(this.featureMacros).find((name) => name.startsWith('SYCL_IMPLEMENTATION_'));
    return vendor?.replace('SYCL_IMPLEMENTATION_', '') ?? 'an unnamed SYCL implementation';
  }
}
