// Mocha's entry point loads every reporter and its command line. These are the parts that run tests.
declare module 'mocha/lib/suite.js' {
  export { Suite } from 'mocha';
}
declare module 'mocha/lib/test.js' {
  export { Test } from 'mocha';
}
declare module 'mocha/lib/runner.js' {
  export { Runner } from 'mocha';
}
declare module 'mocha/lib/context.js' {
  export { Context } from 'mocha';
}
declare module 'mocha/lib/interfaces/bdd.js' {
  export function bddInterface(suite: Mocha.Suite): void;
}
