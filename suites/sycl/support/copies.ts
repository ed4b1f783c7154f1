import type { SyclObject, SyclRoot } from 'infocheck';

/** The operations after which any object must answer as before. */
export const copying = (
  root: SyclRoot,
): Record<string, { kind: string; perform(object: SyclObject): SyclObject }> => ({
  copy: { kind: 'copy', perform: (object) => root.construct('copy', object) },
  move: { kind: 'copy', perform: (object) => root.construct('move', object) },
});
