/** Lets several checks share one plan of calls, or one judgement. */
import type { OpenclDevice } from 'infocheck';

/** Gives a function that runs `plan` once for each device and subject, such as a type of image. */
export function once<T, Subject = void>(
  plan: (device: OpenclDevice, subject: Subject) => T,
): (device: OpenclDevice, subject: Subject) => T {
  const byDevice = new WeakMap<OpenclDevice, Map<Subject, T>>();
  return (device, subject) => {
    let plans = byDevice.get(device);
    if (!plans) byDevice.set(device, (plans = new Map()));
    if (!plans.has(subject)) plans.set(subject, plan(device, subject));
    return plans.get(subject) as T;
  };
}
