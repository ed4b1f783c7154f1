#!/usr/bin/env node
// Old syntax only, so that an old Node gets as far as saying that it is too old.
var version = process.versions.node.split('.').map(Number);
var release = version[0] * 100 + version[1];
// Node 21 and the first releases of 22 lack functions that 20.19 has.
if (release < 2019 || (release >= 2100 && release < 2202)) {
  console.error('infocheck: needs Node.js 20.19, or 22.2 or later, and this is ' + process.version);
  process.exit(2);
}
if (!require('fs').existsSync(__dirname + '/../dist/main.cjs')) {
  console.error('infocheck: this copy has not been built. In its folder, run: npm ci && npm run build');
  process.exit(2);
}
require('../dist/main.cjs');
