import type { Value } from './value.ts';

/** One observation that a verdict rests on. A fault lasts for as long as all of its citations hold. */
export interface Citation {
  /** A key in the device's `evidence`. */
  step: string;
  /** Which of a query's calls. */
  call?: string;
  facet: 'survival' | 'status' | 'size' | 'value' | 'guard' | 'written' | 'terminator' | 'bytes';
  /** With it, the citation holds while this is violated; without it, while the facet is as recorded. */
  expected?: Expectation;
  /** The features under which that is expected, beside those of the result's rule. */
  when?: string;
  /** The object that was asked, in words, such as `a sub-buffer`. Titles of findings use it. */
  object?: string;
}

export type Expectation =
  | { oneOf: Value[] }
  | { noneOf: Value[] }
  /** Of an array, a bit field or a text's words. A name stands for an entry with that name and any version. */
  | { includes: Value[] }
  | { excludes: Value[] }
  /** Exactly these, in any order. */
  | { members: Value[] }
  /** A limit with both a minimum and a maximum states both. */
  | { atLeast: number; atMost?: number }
  | { atMost: number }
  | { multipleOf: number }
  | {
      relation: '==' | '!=' | '>=' | '<=' | '>' | '<';
      other: Citation;
      /** Added to the other's value. */ plus?: number;
    };

/** A citation, and those that its expectation compares it with. */
export function withOthers(citation: Citation): Citation[] {
  const { expected } = citation;
  return expected && 'other' in expected ? [citation, ...withOthers(expected.other)] : [citation];
}
