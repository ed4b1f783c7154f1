/** A suite file registers factories. Each is run for every platform or device, and declares its checks. */
import type { Subject } from '../subject.ts';

export interface Factory {
  /** `backend/object`: how its checks' ids start. */
  prefix: string;
  backend: string;
  /** `driver` is every platform, and also every driver that did not start. */
  scope: 'driver' | 'platform' | 'device';
  declare(subject: Subject): unknown;
}

let registered: Factory[] | undefined;

export function registerFactory(factory: Factory): void {
  if (!registered)
    throw new TypeError('register factories at the top of a suite file, and run it with infocheck');
  registered.push(factory);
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

export function appliesTo({ backend, scope }: Factory, { record, startFailure }: Subject): boolean {
  if (backend !== record.backend) return false;
  return scope === 'driver' ? record.kind === 'platform' : scope === record.kind && !startFailure;
}
