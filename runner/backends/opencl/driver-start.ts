import { join } from 'node:path';
import { PACKAGE_ROOT } from '../../paths.ts';
import type { BackendOptions } from '../subject.ts';
import { Lanes } from './lanes.ts';
import type { Greeting } from './messages.ts';
import { preloadsFor } from './preloads.ts';
import type { Death } from './recipe.ts';
import { Supervisor } from './supervisor.ts';

const PROBE = join(PACKAGE_ROOT, 'bin/probe.cjs');

export interface StartedProbe {
  supervisor: Supervisor;
  lanes: Lanes;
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
  readonly supervisors: Supervisor[] = [];
  /** Why the system's OpenCL library could not be opened. */
  loaderError?: string;

  constructor(private readonly options: BackendOptions) {}

  /** Tries once more, with the drivers' own runtime libraries, if one of them does not come up. */
  async start(libraries: string[], settings: Record<string, string>): Promise<StartedProbe> {
    const first = await this.startWith(libraries, settings);
    const troubled = troubledLibraries(first.greeting, libraries);
    const preloads = troubled.length > 0 && (await preloadsFor(troubled));
    if (!preloads) return first;
    void first.supervisor.close();
    return this.startWith(libraries, { ...settings, ...preloads });
  }

  private async startWith(libraries: string[], settings: Record<string, string>): Promise<StartedProbe> {
    const { launcher, deadlines } = this.options;
    const supervise = (): Supervisor => {
      const started = new Supervisor(
        {
          program: [process.execPath, PROBE, ...libraries],
          launcher,
          environment: { ...process.env, ...settings },
        },
        deadlines,
      );
      this.supervisors.push(started);
      return started;
    };
    const supervisor = supervise();
    const greeting = await supervisor.greeting;
    if ('loaderError' in greeting) this.loaderError = greeting.loaderError;
    return { supervisor, lanes: new Lanes(supervisor, supervise), greeting, settings };
  }
}
