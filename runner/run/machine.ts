/** The backends of one command, live or saved, and the subjects that the user selected from them. */
import { openBackend } from '../backends/index.ts';
import type { Backend, BackendOptions, Subject } from '../backends/subject.ts';
import { BACKENDS, type BackendName, type DeviceRecord } from '../report/model.ts';
import { select, type DeviceFilters, type Selected } from './selection.ts';

export interface MachineOptions extends BackendOptions {
  /** Empty for the default: OpenCL, or all that a recording holds. */
  backends: BackendName[];
  filters: DeviceFilters;
  recording?: DeviceRecord[];
}

const TITLES: Record<BackendName, string> = { opencl: 'OpenCL', sycl: 'SYCL' };

export function backendsOf({ backends, recording = [] }: MachineOptions): BackendName[] {
  const recorded = BACKENDS.filter((name) => recording.some(({ backend }) => backend === name));
  return [backends, recorded].find((names) => names.length > 0) ?? ['opencl'];
}

export interface Survey extends Selected {
  /** Whether any device was selected. */
  hasDevice: boolean;
  /** Drivers that did not start, with their reasons. */
  troubles: string[];
}

export class Machine {
  private readonly backends = new Map<BackendName, Backend>();
  private closing?: Promise<unknown>;

  /** Starts the probes. */
  constructor(private readonly options: MachineOptions) {
    for (const name of backendsOf(options)) {
      const backend = openBackend(name, options, options.recording);
      // Its failure is taken up by `survey`, which may come later.
      backend.subjects.catch(() => undefined);
      this.backends.set(name, backend);
    }
  }

  get problems(): string[] {
    return [...this.backends.values()].flatMap(({ problems }) => problems);
  }

  get unnumbered(): string | undefined {
    return [...this.backends.values()].find(({ unnumbered }) => unnumbered)?.unnumbered;
  }

  async survey(): Promise<Survey> {
    const all = (await Promise.all([...this.backends.values()].map(({ subjects }) => subjects))).flat();
    const selected = select(all, this.options.filters);
    const hasDeviceIn = (subjects: Subject[], backend?: BackendName): boolean =>
      subjects.some(
        ({ record }) => record.kind === 'device' && record.backend === (backend ?? record.backend),
      );
    const shortfalls = [...this.backends].flatMap(([name, { advice, shortfalls: own }]) => {
      if (!hasDeviceIn(all, name)) return [...own, `no ${TITLES[name]} device was found.\n${advice}`];
      const isUnexplained = !hasDeviceIn(selected.subjects, name) && selected.shortfalls.length === 0;
      return isUnexplained ? [...own, `the selection holds no ${TITLES[name]} device`] : own;
    });
    const hint = this.unnumbered
      ? `no device has an index, because ${this.unnumbered}`
      : '`infocheck list` shows them';
    const unmatched = hasDeviceIn(all) ? selected.shortfalls.map((shortfall) => `${shortfall}; ${hint}`) : [];
    return {
      ...selected,
      shortfalls: [...shortfalls, ...unmatched],
      hasDevice: hasDeviceIn(selected.subjects),
      troubles: all.flatMap(({ record, trouble }) =>
        trouble ? `${record.name} did not start: ${trouble}` : [],
      ),
    };
  }

  close(): Promise<unknown> {
    return (this.closing ??= Promise.all([...this.backends.values()].map((backend) => backend.close())));
  }
}
