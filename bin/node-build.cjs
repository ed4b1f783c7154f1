// Tells one build of Node from another. V8 accepts the code cache of any Node with its version, and then crashes.
const { size } = require('node:fs').statSync(process.execPath);

module.exports = JSON.stringify([process.platform, process.arch, size, process.versions]);
