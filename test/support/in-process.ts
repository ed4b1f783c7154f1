/** Mocha loads this first, so that tests can run infocheck in their own process. */
import { setMaxListeners } from 'node:events';

// Each run adds listeners of its own.
setMaxListeners(0);
// A replay ends the checks that lack evidence when the event loop runs dry, which under mocha it never does.
setInterval(() => process.emit('beforeExit', 0), 5).unref();
