// Runs one of the bundles in dist/, from V8's code cache where the build made one for this Node.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const DIST = join(__dirname, '../dist');

module.exports = function loadBundle(name, requireInBundle = require) {
  const filename = join(DIST, `${name}.cjs`);
  const cache = join(DIST, `${name}.cache`);
  const cachedData = existsSync(cache) ? readFileSync(cache) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const bundle = { exports: {} };
  script.runInThisContext()(requireInBundle, bundle, DIST, filename);
  return bundle.exports;
};
