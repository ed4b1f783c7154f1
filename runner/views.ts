/** Hands each factory the platform or device in the form of its backend. */
import { BACKEND_NAMES, judgingOf } from './backends.ts';
import { registerFactory, type Factory } from './core/suite/factories.ts';
import type { OpenclDevice, OpenclPlatform } from './opencl/suite/roots.ts';
import type { SyclDevice, SyclRoot } from './sycl/suite/roots.ts';

/** By backend: what `eachPlatform` and `eachDevice` give. */
interface Views {
  opencl: { platform: OpenclPlatform; device: OpenclDevice };
  sycl: { platform: SyclRoot; device: SyclDevice };
}

type Registration<Kind extends 'platform' | 'device'> = <Backend extends keyof Views>(
  prefix: `${Backend}/${string}`,
  declare: (view: Views[Backend][Kind]) => void,
) => void;

function registration(scope: Factory['scope']): Registration<never> {
  return (prefix, declare) => {
    const [, backend = ''] = /^(\w+)\/[^\s,]+$/.exec(String(prefix)) ?? [];
    if (!BACKEND_NAMES.includes(backend) || typeof declare !== 'function') {
      throw new TypeError(
        `expected a name such as 'opencl/queue' and a function, but got ${JSON.stringify(prefix)}`,
      );
    }
    registerFactory({
      prefix,
      backend,
      scope,
      declare: (subject) => declare(judgingOf(backend)?.viewOf(subject) as never),
    });
  };
}

/** Declares checks for every selected device. Their ids start with `prefix`, such as `opencl/queue`. */
export const eachDevice = registration('device') as Registration<'device'>;

export const eachPlatform = registration('platform') as Registration<'platform'>;

/** Like `eachPlatform`, and also for a driver that did not start. */
export const eachDriver = registration('driver') as Registration<'platform'>;

/** Takes an anchor in the backend's specification, or a whole address. */
export function specificationLink(backend: string, spec: string | undefined): string | undefined {
  return spec && judgingOf(backend)?.linkTo(spec);
}
