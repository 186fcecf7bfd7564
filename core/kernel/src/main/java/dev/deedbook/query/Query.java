package dev.deedbook.query;

import dev.deedbook.json.JsonEnum;

/** The named queries. */
public enum Query implements JsonEnum.SnakeCase {
  /** The ancestors of a candidate. */
  DESCENT,
  /** The candidates that descend from a candidate or a selection. */
  DESCENDANTS,
  /** The candidates with the same causes. */
  SIBLINGS,
  /** The candidates that no selection considered, or that were chosen and not continued. */
  FRONTIER,
  /** The standing of a record, and the selections that restore it. */
  STANDING,
  /** The evaluations on which a selection, or a candidate's lineage, depends. */
  EVIDENCE,
  /** The selections with winners for an objective. */
  SELECTED
}
