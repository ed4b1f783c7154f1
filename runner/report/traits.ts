/** What comparing two answers to one query needs to know about it. */
export interface QueryTraits {
  /** May differ between two runs on one driver. */
  volatile?: boolean;
  /** May follow from the host's memory or CPU. */
  hostDependent?: boolean | 'memory' | 'cores';
  /** It differs between like machines. An opaque one identifies its machine, so a report holds only a digest. */
  identifier?: 'opaque' | 'address';
  /** For a number, boolean, version or list of numbers: the way that is better. For a set: `more` members. */
  better?: 'higher' | 'lower' | 'more';
  /** The value is a set written as text, with this between its members. */
  separator?: string;
  /** By member: the feature with which it no longer exists, so that losing it is no loss. */
  withdrawn?: Record<string, string>;
  /** What a number counts, such as `bytes` or `MHz`. */
  unit?: string;
  /** The order of a list's entries is part of the value. */
  ordered?: boolean;
}

/** How a query is asked. A saved report states this once, and not in each entry of its evidence. */
export const ASKING_FIELDS = ['call', 'paramName', 'type'] as const;

export interface QueryFacts extends QueryTraits {
  /** The function that answers it. */
  call?: string;
  paramName?: number;
  type?: string;
}

export function traitsIn(traits: QueryTraits): QueryTraits {
  const { volatile, hostDependent, identifier, better, separator, ordered, withdrawn, unit } = traits;
  return { volatile, hostDependent, identifier, better, separator, ordered, withdrawn, unit };
}
