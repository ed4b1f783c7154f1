/** Hands each factory the platform or device in the form of its backend. */
import type { Subject } from '../backends/subject.ts';
import { openclLink, syclLink } from '../catalogue/links.ts';
import { loadSyclCatalogue } from '../catalogue/sycl.ts';
import { registerFactory, type Factory } from './factories.ts';
import { openclView, type OpenclDevice, type OpenclPlatform } from './opencl/roots.ts';
import { syclView, type SyclDevice, type SyclRoot } from './sycl/roots.ts';

/** By backend: what `eachPlatform` and `eachDevice` give. */
interface Views {
  opencl: { platform: OpenclPlatform; device: OpenclDevice };
  sycl: { platform: SyclRoot; device: SyclDevice };
}

const BACKEND_PARTS: Record<keyof Views, { view(subject: Subject): unknown; link(spec: string): string }> = {
  opencl: { view: openclView, link: openclLink },
  sycl: { view: syclView, link: syclLink },
};

type Registration<Kind extends 'platform' | 'device'> = <Backend extends keyof Views>(
  prefix: `${Backend}/${string}`,
  declare: (view: Views[Backend][Kind]) => void,
) => void;

function registration(scope: Factory['scope']): Registration<never> {
  return (prefix, declare) =>
    registerFactory(
      prefix,
      scope,
      declare &&
        ((subject) => declare(BACKEND_PARTS[subject.record.backend as keyof Views].view(subject) as never)),
    );
}

/** Declares cases for every selected device. Their ids start with `prefix`, such as `opencl/queue`. */
export const eachDevice = registration('device') as Registration<'device'>;

export const eachPlatform = registration('platform') as Registration<'platform'>;

/** Like `eachPlatform`, and also for a driver that did not start. */
export const eachDriver = registration('driver') as Registration<'platform'>;

/** Loads what these factories' backends need before they can run. */
export async function prepareViews(factories: Factory[]): Promise<void> {
  if (factories.some(({ backend }) => backend === 'sycl')) await loadSyclCatalogue();
}

export function specificationLink(backend: string, spec: string | undefined): string | undefined {
  return spec && BACKEND_PARTS[backend as keyof Views]?.link(spec);
}
