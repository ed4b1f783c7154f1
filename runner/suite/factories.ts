/** A suite file registers factories. Each is run for every platform or device, and declares its cases. */
import type { Subject } from '../backends/subject.ts';
import { BACKENDS, type BackendName } from '../report/model.ts';

export interface Factory {
  /** `backend/object`: how its cases' ids start. */
  prefix: string;
  backend: BackendName;
  /** `driver` is every platform, and also every driver that did not start. */
  scope: 'driver' | 'platform' | 'device';
  declare(subject: Subject): unknown;
}

let registered: Factory[] | undefined;

export function registerFactory(prefix: string, scope: Factory['scope'], declare: Factory['declare']): void {
  const [, backend] = /^(\w+)\/[^\s,]+$/.exec(String(prefix)) ?? [];
  if (!BACKENDS.includes(backend as BackendName) || typeof declare !== 'function') {
    throw new TypeError(
      `expected a name such as 'opencl/queue' and a function, but got ${JSON.stringify(prefix)}`,
    );
  }
  if (!registered)
    throw new TypeError('register factories at the top of a suite file, and run it with infocheck');
  registered.push({ prefix, backend: backend as BackendName, scope, declare });
}

/** The factories that evaluating a module registers. */
export function collectFactories(evaluate: () => void): Factory[] {
  const factories: Factory[] = (registered = []);
  try {
    evaluate();
  } finally {
    registered = undefined;
  }
  return factories;
}

export function appliesTo({ backend, scope }: Factory, { record, trouble }: Subject): boolean {
  if (backend !== record.backend) return false;
  return scope === 'driver' ? record.kind === 'platform' : scope === record.kind && !trouble;
}
