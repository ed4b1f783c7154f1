import { isAbsolute, join } from 'node:path';
import { PACKAGE_ROOT } from '../paths.ts';
import type { BackendOptions } from '../core/backend.ts';
import { Lanes } from '../core/lanes.ts';
import { ProbeProcess } from '../core/probe-process.ts';
import type { StepTraits } from '../core/probe-session.ts';
import type { Greeting } from './messages.ts';
import type { Step } from './recipe.ts';
import { preloadsFor } from './preloads.ts';
import type { Death } from '../core/evidence.ts';

const PROBE = join(PACKAGE_ROOT, 'bin/probe.cjs');

const STEP_TRAITS: StepTraits<Step> = {
  requestFor: ({ scope, key }, step) => [scope, key, step],
  isQuery: (step) => 'ask' in step,
  // A query's value can still be had when the calls of its protocol are fatal.
  culpritOf: (step) => ('ask' in step ? [step.query, step.ask] : [step.call]),
  placementOf: (step) => step,
};

export interface StartedProbe {
  lanes: Lanes<Step, Greeting>;
  greeting: Greeting | Death;
  /** What was added to the environment. */
  settings: Record<string, string>;
}

function troubledLibraries(greeting: Greeting | Death, libraries: string[]): string[] {
  if ('cause' in greeting) return greeting.cause === 'crash' ? libraries : [];
  if (greeting.loaderError) return [];
  return libraries.filter((library) => !greeting.platforms.some((platform) => platform.library === library));
}

/** Starts probes, and remembers them so that all can be stopped. */
export class ProbeStarter {
  readonly started: Lanes<Step, Greeting>[] = [];
  /** Why the system's OpenCL library could not be opened. */
  loaderError?: string;

  constructor(private readonly options: BackendOptions) {}

  async close(): Promise<void> {
    await Promise.all(this.started.map((lanes) => lanes.close()));
  }

  /** Tries once more, with the drivers' own runtime libraries, if one of them does not come up. */
  async start(libraries: string[], settings: Record<string, string>): Promise<StartedProbe> {
    // A driver from outside the system is likely to need them, and looking costs less than a failed start.
    const foreign = libraries.filter((library) => isAbsolute(library) && !/^(\/usr)?\/lib/.test(library));
    const first = await this.startWith(libraries, { ...settings, ...preloadsFor(foreign) });
    const troubled = troubledLibraries(first.greeting, libraries).filter(
      (library) => !foreign.includes(library),
    );
    const preloads = troubled.length > 0 && preloadsFor([...foreign, ...troubled]);
    if (!preloads) return first;
    void first.lanes.close();
    return this.startWith(libraries, { ...settings, ...preloads });
  }

  private async startWith(libraries: string[], settings: Record<string, string>): Promise<StartedProbe> {
    const { launcher, deadlines } = this.options;
    const program = [process.execPath, PROBE, ...libraries];
    const launch = { program, launcher, environment: { ...process.env, ...settings } };
    const lanes = new Lanes<Step, Greeting>({
      ...STEP_TRAITS,
      deadlines,
      start: (listener) => new ProbeProcess(launch, listener),
    });
    this.started.push(lanes);
    const greeting = await lanes.greeting;
    if ('loaderError' in greeting) this.loaderError = greeting.loaderError;
    return { lanes, greeting, settings };
  }
}
