// Runs one of the bundles in dist/, from V8's code cache where the build made one for this Node.
const { readFileSync } = require('node:fs');
const { join } = require('node:path');
const { Script } = require('node:vm');

const DIST = join(__dirname, '../dist');
const CHUNK = /^\.\/(.*)\.js$/;
const chunks = new Map();

function requireInRunner(name) {
  const chunk = CHUNK.exec(name)?.[1];
  if (chunk && !chunks.has(chunk)) chunks.set(chunk, loadBundle(chunk));
  return chunk ? chunks.get(chunk) : require(name);
}

function loadBundle(name, requireInBundle = requireInRunner) {
  const filename = join(DIST, `${name}.cjs`);
  // Cached code has no counters, so a coverage run compiles afresh.
  const cachedData = process.env.NODE_V8_COVERAGE ? undefined : readFileSync(join(DIST, `${name}.cache`));
  const script = new Script(readFileSync(filename, 'utf8'), { filename, cachedData });
  const bundle = { exports: {} };
  script.runInThisContext()(requireInBundle, bundle, DIST, filename);
  return bundle.exports;
}

module.exports = loadBundle;
