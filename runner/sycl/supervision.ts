/** Runs the SYCL probe under the core's supervision. */
import type { BackendOptions } from '../core/backend.ts';
import { Lanes } from '../core/lanes.ts';
import { ProbeProcess } from '../core/probe-process.ts';
import { maskPrivatePaths } from '../private-paths.ts';
import type { BuiltProbe } from './build/probe.ts';
import { partFor } from './cpp/parts.ts';
import { MAKE, type Greeting, type Outcome, type Question } from './evidence.ts';

/** In place of a greeting, a probe may give what `platform::get_platforms()` threw. */
export type SyclProbes = Lanes<Question, Greeting | Outcome>;

/** What the probe writes. It names the part that it lacks. */
type Message = Omit<Outcome, 'absent'> & { absent?: string };

function outcomeOf(message: Message, { leftOut }: BuiltProbe): Outcome {
  const { absent } = message;
  // A part that compiled, and is not there, is a call that its class does not take.
  const outcome = absent
    ? { absent: true, message: leftOut[absent.replace(/^type:/, '').replace(/:has\(.*/, ':has')] }
    : message;
  return JSON.parse(maskPrivatePaths(JSON.stringify(outcome)));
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
    requestFor: ({ scope }, step) => `${scope} ${step.object} ${partFor(step)}`,
    isQuery: ({ question }) => question !== MAKE,
    culpritOf: ({ object, question }) => [question === MAKE ? `making the ${object}` : question],
  });
}
