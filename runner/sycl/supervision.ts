/** Runs the SYCL probe under the core's supervision. */
import type { BackendOptions } from '../core/backend.ts';
import { Lanes } from '../core/lanes.ts';
import { ProbeProcess } from '../core/probe-process.ts';
import type { BuiltProbe } from './build/probe.ts';
import { requestFor } from './cpp/parts.ts';
import { MAKE, type PlatformList, type Outcome, type Question } from './evidence.ts';

/** In place of its platforms, a probe may give what `platform::get_platforms()` threw. */
export type SyclProbes = Lanes<Question, PlatformList | Outcome>;

/** What the probe writes. `absent` names the question or object that it lacks. */
type Message = Omit<Outcome, 'absent'> & { absent?: string };

function outcomeOf(message: Message, { leftOut }: BuiltProbe): Outcome {
  const { absent } = message;
  // The build has no reason for a part that compiled: its class does not take the call.
  return absent ? { absent: true, message: leftOut[absent] } : (message as Outcome);
}

/** `settings` are added to the environment. */
export function startProbes(
  built: BuiltProbe,
  settings: Record<string, string>,
  { launcher, deadlines }: BackendOptions,
): SyclProbes {
  const launch = { program: [built.program], environment: { ...process.env, ...settings }, launcher };
  return new Lanes({
    deadlines,
    start: (listener) =>
      new ProbeProcess(launch, {
        ...listener,
        onMessage: (message) => listener.onMessage(outcomeOf(message, built)),
      }),
    requestFor: ({ scope }, step) => `${scope} ${requestFor(step)}`,
    isQuery: ({ question }) => question !== MAKE,
    crashKeyOf: ({ object, question, call }) => [
      call ?? (question === MAKE ? `making the ${object}` : question),
    ],
    dimensionsOf: ({ object, args = [object] }) => args.map(String),
  });
}
