/** Chooses the extensions that get checks of their own. schemas/opencl/extensions.json has their promises. */
import { catalogue, type Extension, type OpenclDevice } from 'infocheck';

const isOfKhronos = ({ name, covers }: Extension): boolean => /^cl_(khr|ext)_/.test(name) || Boolean(covers);

/** An extension of the host API may be listed by the platform alone. */
export const listedByEither = (features: string): string =>
  features.replace(/\bcl_[\w.+-]+/g, '($& || platform-$&)');

/** Most devices lack most vendors' extensions, so those get no result unless they are listed. */
export function extensionsWith(device: OpenclDevice, promise: 'needs' | 'functions' | 'macro'): Extension[] {
  const mayBeListed = ({ name }: Extension): boolean =>
    device.has(name) !== false || device.has(`platform-${name}`) === true;
  return catalogue.extensions.filter((one) => one[promise] && (isOfKhronos(one) || mayBeListed(one)));
}
