import type { SyclOperation, SyclRoot } from 'infocheck';

/** The operations after which any object must answer as before. */
export const copying = (root: SyclRoot): Record<string, SyclOperation<unknown, object>> => ({
  copy: { kind: 'copy', perform: (object) => root.construct('copy', object) },
  move: { kind: 'copy', perform: (object) => root.construct('move', object) },
});
