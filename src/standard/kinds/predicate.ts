export type Scalar = string | number | boolean;

/** One value, or several of which one is enough. Text is compared without regard to letter case. */
export type Choice = Scalar | Scalar[];

/** The values that a row's cells must have, by column. */
export interface RowFilter {
  [column: string]: Choice;
}

/** Some of a table's rows, or their cells in one column. */
export interface Selection {
  /** The table or column. */
  of: string;
  /** Keeps only these rows. */
  where?: RowFilter;
}

/**
 * A condition on the facts of a Run, as data. Every key that is given must hold.
 * With `of` and no test, it holds when the fact has a value.
 */
export interface Predicate {
  /** The fact to test, such as `user.level`, `outputs.review.verdict` or `evidence.tests`. */
  of?: string;
  /** Keeps only these rows of a table. */
  where?: RowFilter;
  /** The fact, or each cell of a column, is one of these. */
  is?: Choice;
  /** The fact is text that has one of these words. A word may end in `*` to match longer ones. */
  mentions?: string[];
  /** The least that a number may be, or the fewest rows. */
  atLeast?: number;
  /** The most that a number may be, or the most rows. */
  atMost?: number;
  /** Another fact, each of whose values this one has too. A cell may list several, with commas. */
  covers?: string | Selection;
  /** The values are this prefix followed by 1, 2, 3 and so on. */
  numbered?: string;
  /** Each of these holds. */
  all?: Predicate[];
  /** One of these holds. */
  any?: Predicate[];
  /** This does not hold. */
  not?: Predicate;
}
