/** The agent's one C file. */
import { PARTS } from '../../generated/agent-source.ts';
import { VERSION } from '../../generated/agent-version.ts';
import { LOOK_UP_BY_NAME, SIGNATURES, type Prototype } from '../functions.ts';
import { lettersOf } from './wire.ts';

const C_TYPES: Record<string, string> = {
  p: 'void *',
  z: 'size_t',
  u: 'uint32_t',
  i: 'int32_t',
  q: 'uint64_t',
  v: 'void',
};

function typedCall([result = '', ...parameters]: string, index: number): string {
  const types = parameters.map((letter) => C_TYPES[letter]).join(', ') || 'void';
  const args = parameters.map((letter, at) => `${letter.toUpperCase()}(${at})`).join(', ');
  const call = `((${C_TYPES[result]} (API *)(${types}))f)(${args})`;
  const word = result === 'v' ? `${call}, 0` : `(${result === 'p' ? 'uintptr_t' : 'uint32_t'})${call}`;
  return `  case ${index}: return ${word};`;
}

/** `own` are the prototypes of functions that infocheck does not know. */
export function agentSource(own: Prototype[] = []): string {
  const table = [...new Set([...SIGNATURES.values(), LOOK_UP_BY_NAME, ...own].map(lettersOf))];
  const calls = `#define VERSION "${VERSION}"
#define PROTOTYPES "${table.join(',')}"

/* Each call is typed, so that the compiler passes its arguments as the target's ABI wants them. */
#define P(index) (void *)(uintptr_t)a[index]
#define Z(index) (size_t)a[index]
#define U(index) (uint32_t)a[index]
#define I(index) (int32_t)a[index]
#define Q(index) a[index]

static uint64_t call(uint64_t prototype, uintptr_t f, const uint64_t *a) {
  switch (prototype) {
${table.map(typedCall).join('\n')}
  }
  return give_up("a prototype is unknown"), 0;
}
`;
  return [PARTS.common, PARTS.posix, PARTS.windows, calls, PARTS.thread, PARTS.worker, PARTS.parent].join(
    '\n',
  );
}
