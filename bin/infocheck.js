#!/usr/bin/env node
// Old syntax only, so that an old Node gets as far as saying that it is too old.
var version = process.versions.node.split('.').map(Number);
if (version[0] < 20 || (version[0] === 20 && version[1] < 19)) {
  console.error('infocheck: needs Node.js 20.19 or later, and this is ' + process.version);
  process.exit(2);
}
if (!require('fs').existsSync(__dirname + '/../dist/main.cjs')) {
  console.error('infocheck: this copy has not been built. In its folder, run: npm ci && npm run build');
  process.exit(2);
}
require('./load-bundle.cjs')('main');
