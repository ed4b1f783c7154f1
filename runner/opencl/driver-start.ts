import type { Deadlines } from '../core/backend.ts';
import { Lanes } from '../core/lanes.ts';

import type { StepTraits } from '../core/probe-session.ts';
import { isSystemLibrary } from './icd-registry.ts';
import type { PlatformList } from './messages.ts';
import { argumentsOf, type Step } from './recipe.ts';
import type { Target } from './target.ts';
import type { Death } from '../core/evidence.ts';
import { valuesTriedBy } from '../core/suite/sweep/case.ts';

const STEP_TRAITS: StepTraits<Step> = {
  requestFor: ({ scope, key }, step) => [scope, key, step],
  isQuery: (step) => 'ask' in step || step.prompt === true,
  // A query's value can still be had when the calls of its protocol are fatal.
  crashKeyOf: (step) => ('ask' in step ? [step.query, step.ask] : [step.call]),
  dimensionsOf: (step) => argumentsOf(step).map((argument) => JSON.stringify(argument)),
  caseOf: (step) => ('case' in step && step.case ? valuesTriedBy(step.case) : undefined),
  givesCallback: (step) => 'callback' in step,
  // An event's callback may hang or never come. In this lane, which is nearly idle, few steps wait behind it.
  placementOf: (step) => (step.call === 'clSetEventCallback' ? { lane: 'unadvertised', ...step } : step),
};

export interface StartedProbe {
  lanes: Lanes<Step, PlatformList>;
  firstMessage: PlatformList | Death;
  /** What was added to the environment. */
  settings: Record<string, string>;
}

function troubledLibraries(firstMessage: PlatformList | Death, libraries: string[]): string[] {
  if ('cause' in firstMessage) return firstMessage.cause === 'crash' ? libraries : [];
  if (firstMessage.loaderError) return [];
  return libraries.filter(
    (library) => !firstMessage.platforms.some((platform) => platform.library === library),
  );
}

/** Starts probes, and remembers them so that all can be stopped. */
export class ProbeStarter {
  readonly started: Lanes<Step, PlatformList>[] = [];
  /** Why the system's OpenCL library could not be opened. */
  loaderError?: string;

  private isClosed = false;

  constructor(
    readonly target: Target,
    private readonly deadlines: Deadlines,
  ) {}

  async close(): Promise<void> {
    this.isClosed = true;
    await Promise.all(this.started.map((lanes) => lanes.close()));
  }

  /** Tries once more, with the drivers' own runtime libraries, if one of them does not come up. */
  async start(libraries: string[], settings: Record<string, string>): Promise<StartedProbe> {
    // A driver from outside the system is likely to need them, and looking costs less than a failed start.
    const foreign = libraries.filter((library) => !isSystemLibrary(library));
    const first = await this.startWith(libraries, { ...settings, ...this.target.preloadsFor?.(foreign) });
    const troubled = troubledLibraries(first.firstMessage, libraries).filter(
      (library) => !foreign.includes(library),
    );
    const preloads = troubled.length > 0 && this.target.preloadsFor?.([...foreign, ...troubled]);
    if (!preloads) return first;
    void first.lanes.close();
    return this.startWith(libraries, { ...settings, ...preloads });
  }

  private async startWith(libraries: string[], settings: Record<string, string>): Promise<StartedProbe> {
    const { target, deadlines } = this;
    const lanes = new Lanes<Step, PlatformList>({
      ...STEP_TRAITS,
      deadlines,
      start: (listener) => target.startProbe(libraries, settings, listener),
    });
    if (this.isClosed) void lanes.close();
    this.started.push(lanes);
    const firstMessage = await lanes.firstMessage;
    if ('loaderError' in firstMessage) this.loaderError = firstMessage.loaderError;
    return { lanes, firstMessage, settings };
  }
}
