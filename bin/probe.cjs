const { writeSync } = require('node:fs');

const CHANNEL_FD = 3;

writeSync(CHANNEL_FD, '\n');
try {
  require('koffi');
} catch (error) {
  // Told apart from a crash, which would be blamed on the driver.
  const cause = error.message.split('\n')[0];
  const cannotStart = `koffi, through which infocheck calls OpenCL, does not load on ${process.platform}-${process.arch} (${cause}). Install infocheck again, with its optional dependencies. Where koffi has no binary, use the agent: infocheck agent -o agent.c && cc agent.c -o agent -ldl -lpthread && infocheck --agent ./agent`;
  writeSync(CHANNEL_FD, `${JSON.stringify({ cannotStart })}\n`);
  process.exit(2);
}
require('../dist/probe.cjs');
// A probe ends before optimised code would pay for itself.
require('node:v8').setFlagsFromString('--no-opt');
