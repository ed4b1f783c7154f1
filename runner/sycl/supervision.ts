/** Runs the SYCL probe under the core's supervision. */
import type { BackendOptions } from '../core/backend.ts';
import { Lanes } from '../core/lanes.ts';
import { ProbeProcess } from '../core/probe-process.ts';
import { maskPrivatePaths } from '../private-paths.ts';
import { MAKE, type Greeting, type Outcome, type Question } from './evidence.ts';

/** In place of a greeting, a probe may give what `platform::get_platforms()` threw. */
export type SyclProbes = Lanes<Question, Greeting | Outcome>;

/** `settings` are added to the environment. */
export function startProbes(
  program: string,
  settings: Record<string, string>,
  { launcher, deadlines }: BackendOptions,
): SyclProbes {
  // A selector would renumber the devices, which --device and %{run} choose among.
  const environment = { ...process.env, ONEAPI_DEVICE_SELECTOR: undefined, ...settings };
  return new Lanes({
    deadlines,
    start: (listener) =>
      new ProbeProcess(
        { program: [program], environment, launcher },
        {
          ...listener,
          onMessage: (message) => listener.onMessage(JSON.parse(maskPrivatePaths(JSON.stringify(message)))),
        },
      ),
    requestFor: ({ scope }, { object, question }) => `${scope} ${object} ${question}`,
    isQuery: ({ question }) => question !== MAKE,
    culpritOf: ({ object, question }) => [question === MAKE ? `making the ${object}` : question],
  });
}
