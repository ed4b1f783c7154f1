/** Puts a result into its reader's words: objects get the names of C variables, and evidence becomes calls and answers. */
import type { InWords } from '../core/backend.ts';
import { HASH_DIGITS, withoutHash } from '../core/evidence.ts';
import { show } from '../core/suite/show.ts';
import { withOthers } from '../report/citation.ts';
import type { Citation, DeviceRecord, Exchange } from '../report/model.ts';
import { ownField } from '../report/values.ts';
import { answeringCall, offeredSize, readAnswer } from './answers.ts';
import { ANY_ABI, answerType, statusName } from './catalogue/c-types.ts';
import { decode } from './catalogue/decode.ts';
import { describeStep } from './describe.ts';
import { CALL_SHAPES } from './query-calls.ts';
import { prerequisitesOf, UNKNOWN_ADDRESS, type Argument, type Evidence } from './recipe.ts';

const SYMBOL = new RegExp(`(?<![\\w.-])(\\w[\\w.-]*-[\\da-f]{${HASH_DIGITS}})\\b(\\[[\\d:]+\\])?`, 'g');
const MOST_CALLS = 24;

/** What a function makes, by the first pattern that its name matches. */
const KINDS: [RegExp, string][] = [
  [/SubDevices/, 'sub_devices'],
  [/DeviceIDs/, 'devices'],
  [/CommandBuffer/, 'command_buffer'],
  [/^clCommand/, 'command'],
  [/Queue/, 'queue'],
  [/^clEnqueueMap/, 'mapping'],
  [/SubBuffer/, 'sub_buffer'],
  [/KernelsInProgram/, 'kernels'],
  [/SVMAlloc/, 'svm'],
  [/MemAlloc/, 'allocation'],
  [/^aligned_alloc/, 'host_ptr'],
];

function kindOf(call: string, isElement: boolean): string {
  if (isElement && call.startsWith('clEnqueue')) return 'event';
  const made = /Context|Program|Buffer|Image|Pipe|Sampler|Kernel|Event|Semaphore/.exec(call)?.[0];
  return KINDS.find(([pattern]) => pattern.test(call))?.[1] ?? made?.toLowerCase() ?? 'result';
}

/** Such as `program_unbuilt`: what the object is, and the name that tells it from its like. */
function variableName(kind: string, label: string, call: string): string {
  const words = label.replace(/\W+/g, '_');
  if (label === call) return kind === 'event' ? `event_of_${call}` : kind;
  if (words.startsWith(`${kind}_of_`) || kind === 'host_ptr' || kind === 'svm') return kind;
  return words.includes(kind) && !/^\d/.test(words) ? words : `${kind}_${words}`;
}

/** Gives a function that names the objects in any text. Two objects never get one name from it. */
export function objectNamer(evidence: DeviceRecord['evidence']): (text: string) => string {
  const names = new Map<string, string>();
  const nameOf = (symbol: string, key: string, index = ''): string => {
    const { call } = (ownField(evidence, key) ?? {}) as Partial<Evidence>;
    if (typeof call !== 'string') return withoutHash(symbol);
    const kind = kindOf(call, index !== '');
    if (!names.has(key + kind)) {
      const wanted = variableName(kind, withoutHash(key), call);
      const taken = new Set(names.values());
      let name = wanted;
      for (let count = 2; taken.has(name); count++) name = `${wanted}_${count}`;
      names.set(key + kind, name);
    }
    return `${names.get(key + kind)}${kind.endsWith('s') ? index : ''}`;
  };
  return (text) => text.replace(SYMBOL, nameOf).replaceAll(UNKNOWN_ADDRESS, 'an unknown address');
}

function isOutput(argument: Argument): argument is { out: string } {
  return typeof argument === 'object' && argument !== null && 'out' in argument;
}

function answerOf(step: Evidence, { abi = ANY_ABI }: DeviceRecord, cited?: Citation): string | undefined {
  if (step.missing) return 'no such function';
  if (step.death) return `${step.death.cause === 'timeout' ? 'hang' : 'crash'}: ${step.death.detail}`;
  if (!('ask' in step)) {
    if (step.status || !cited) return step.status ? statusName(step.status) : undefined;
    const types = step.args.filter(isOutput).map(({ out }) => out);
    const index = Number(/^output-(\d+)/.exec(cited.call ?? '')?.[1]);
    const [output, type] = [step.outputs?.[index], types[index]];
    if (output && type) return show(decode(output.bytes, answerType(type, abi), output.symbols));
    return cited.call === 'returned' ? show(step.returned ?? null) : 'CL_SUCCESS';
  }
  const call = step.calls?.[cited?.call ?? answeringCall(step)];
  const decoded = readAnswer(step, step.type, abi);
  if (!call || call.status) return call && statusName(call.status);
  if (cited?.facet === 'status') return 'CL_SUCCESS';
  if (cited?.facet === 'size') return call.size === undefined ? 'size not written' : `size ${call.size}`;
  if (cited?.facet === 'guard') return `${call.overrun} of the bytes around the buffer changed`;
  if (cited?.facet === 'written') return `nothing written at offsets ${step.unwritten?.join(', ')}`;
  if (cited?.facet === 'bytes' || cited?.facet === 'terminator') return `bytes ${show(call.bytes ?? '')}`;
  return 'value' in decoded ? show(decoded.value) : decoded.error;
}

/** The step with each output that made objects written as their name, and the first such name. */
function withOutputsNamed(step: Evidence, key: string): [Evidence, string | undefined] {
  const symbols = (step.outputs ?? []).map((output) => output.symbols?.[0]);
  let made: string | undefined;
  const args = step.args.map((argument) => {
    if (!isOutput(argument)) return argument;
    const symbol = symbols.shift();
    if (!symbol?.startsWith(key)) return argument;
    made = argument.out.includes('[') ? key : symbol;
    return made === key ? key : `&${symbol}`;
  });
  return [{ ...step, args }, made];
}

function exchangeOf(step: Evidence, key: string, record: DeviceRecord, cited?: Citation): Exchange {
  const answer = answerOf(step, record, cited);
  if ('ask' in step) {
    const isPlain = cited?.facet === 'value' || (step.ask === 'value' && cited?.call === 'exact');
    const shape = (cited?.call ?? step.death?.call)?.replace(/^thread-\d+/, 'no-size-pointer');
    const size = step.death?.dataSize ?? offeredSize(step, record.abi ?? ANY_ABI);
    return {
      call: describeStep(step, isPlain || !Object.hasOwn(CALL_SHAPES, shape ?? '') ? undefined : shape, size),
      answer,
    };
  }
  const [named, made] = withOutputsNamed(step, key);
  const call = describeStep(named);
  return step.returned ? { call: `${key} = ${call}`, makes: key, answer } : { call, makes: made, answer };
}

/** The cited calls, each after the calls that it needs. `named` are the other objects that the message speaks of. */
function exchangesBehind(citations: Citation[], named: string[], record: DeviceRecord): Exchange[] {
  const exchanges: Exchange[] = [];
  const seen = new Set<string>();
  const add = (key: string): void => {
    const step = ownField(record.evidence, key) as Evidence | undefined;
    if (seen.has(key) || !step?.args) return;
    seen.add(key);
    prerequisitesOf(step).forEach(add);
    const own = new Map(citations.filter((one) => one.step === key).map((one) => [one.call, one]));
    for (const cited of own.size > 0 ? own.values() : [undefined])
      exchanges.push(exchangeOf(step, key, record, cited));
  };
  const steps = citations.map(({ step }) => step);
  // The first citation shows the fault, so it reads best at the end.
  [...steps.slice(1), ...named.filter((key) => key !== steps[0]), ...steps.slice(0, 1)].forEach(add);
  return exchanges.slice(-MOST_CALLS);
}

export const inWords: InWords = ({ message, citations }, record) => {
  if (!message || (!citations && message.search(SYMBOL) < 0)) return {};
  const named = objectNamer(record.evidence);
  const cited = (citations ?? []).flatMap(withOthers);
  const objects = citations ? [...message.matchAll(SYMBOL)].map(([, key = '']) => key) : [];
  const worded = named(message);
  try {
    const calls = exchangesBehind(cited, objects, record).map(({ call, makes, answer }) => ({
      call: named(call),
      ...(makes && { makes: named(makes) }),
      ...(answer && { answer: named(answer) }),
    }));
    return { message: worded, ...(calls.length > 0 && { calls }) };
  } catch {
    // No schema holds a saved report's evidence to a shape, and a verdict stands without its listing.
    return { message: worded };
  }
};
