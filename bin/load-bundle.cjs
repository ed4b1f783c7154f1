// Runs one of the bundles in dist/, from V8's code cache where the build made one for this Node.
const { existsSync, readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const DIST = join(__dirname, '../dist');
const CHUNK = /^\.\/(.*)\.js$/;
const chunks = new Map();
const BUILT_WITH = join(DIST, 'built-with');

// Cached code has no counters, so a coverage run compiles afresh.
const cachesFit =
  !process.env.NODE_V8_COVERAGE &&
  existsSync(BUILT_WITH) &&
  readFileSync(BUILT_WITH, 'utf8').trim() === require('./node-build.cjs');

function requireInRunner(name) {
  const chunk = CHUNK.exec(name)?.[1];
  // A copy spares each use of an export two getters. So no module may export a variable that changes.
  if (chunk && !chunks.has(chunk)) chunks.set(chunk, { ...loadBundle(chunk) });
  return chunk ? chunks.get(chunk) : require(name);
}

function loadBundle(name, requireInBundle = requireInRunner) {
  const filename = join(DIST, `${name}.cjs`);
  const cachedData = cachesFit ? readFileSync(join(DIST, `${name}.cache`)) : undefined;
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const bundle = { exports: {} };
  script.runInThisContext()(requireInBundle, bundle, DIST, filename);
  return bundle.exports;
}

module.exports = loadBundle;
