/** The backends of one command, live or saved, and the subjects that the user selected from them. */
import { BACKEND_NAMES, BACKENDS } from '../backends.ts';
import type { Backend, BackendOptions, Drivers } from '../core/backend.ts';
import type { Subject } from '../core/subject.ts';
import type { Report } from '../report/model.ts';
import { openSaved } from './saved.ts';
import { select, type DeviceFilters, type Selected } from './selection.ts';

export interface MachineOptions extends BackendOptions {
  /** Empty for the default: OpenCL, or all that a recording holds. */
  backends: string[];
  filters: DeviceFilters;
  schemaFiles: string[];
  recording?: Report;
}

export function backendsOf({ backends, recording }: MachineOptions): string[] {
  const recorded = BACKEND_NAMES.filter((name) => recording?.devices.some(({ backend }) => backend === name));
  return [backends, recorded].find((names) => names.length > 0) ?? BACKEND_NAMES.slice(0, 1);
}

export interface Survey extends Selected {
  /** Whether any device was selected. */
  hasDevice: boolean;
  /** Drivers that did not start, with their reasons. */
  startFailures: string[];
}

export class Machine {
  private readonly backends = new Map<string, Drivers>();
  private readonly opening: Promise<Subject[]>[];
  private closing?: Promise<unknown>;

  /** Starts the probes. */
  constructor(private readonly options: MachineOptions) {
    const { recording } = options;
    this.opening = backendsOf(options).map(async (name) => {
      const drivers = await (recording
        ? openSaved(recording.devices, name)
        : (BACKENDS[name] as Backend).open(options));
      this.backends.set(name, drivers);
      if (this.closing) await drivers.close();
      return drivers.subjects;
    });
    // A failure is taken up by `survey`, which may come later.
    for (const subjects of this.opening) subjects.catch(() => undefined);
  }

  get problems(): string[] {
    return [...this.backends.values()].flatMap(({ problems }) => problems);
  }

  get unnumbered(): string | undefined {
    return [...this.backends.values()].find(({ unnumbered }) => unnumbered)?.unnumbered;
  }

  async survey(): Promise<Survey> {
    const all = (await Promise.all(this.opening)).flat();
    const selected = select(all, this.options.filters);
    const hasDeviceIn = (subjects: Subject[], backend?: string): boolean =>
      subjects.some(
        ({ record }) => record.kind === 'device' && record.backend === (backend ?? record.backend),
      );
    const shortfalls = [...this.backends].flatMap(([name, { advice, shortfalls: own }]) => {
      if (!hasDeviceIn(all, name))
        return [...own, `no ${BACKENDS[name]?.title} device was found.\n${advice}`];
      const isUnexplained = !hasDeviceIn(selected.subjects, name) && selected.shortfalls.length === 0;
      return isUnexplained ? [...own, `the selection holds no ${BACKENDS[name]?.title} device`] : own;
    });
    const hint = this.unnumbered
      ? `no device has an index, because ${this.unnumbered}`
      : '`infocheck list` shows them';
    const unmatched = hasDeviceIn(all) ? selected.shortfalls.map((shortfall) => `${shortfall}; ${hint}`) : [];
    return {
      ...selected,
      shortfalls: [...shortfalls, ...unmatched],
      hasDevice: hasDeviceIn(selected.subjects),
      startFailures: all.flatMap(({ record, startFailure }) =>
        startFailure ? `${record.name} did not start: ${startFailure}` : [],
      ),
    };
  }

  close(): Promise<unknown> {
    return (this.closing ??= Promise.all([...this.backends.values()].map((backend) => backend.close())));
  }
}
