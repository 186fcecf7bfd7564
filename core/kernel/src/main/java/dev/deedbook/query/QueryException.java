package dev.deedbook.query;

/** A query named a record that is absent, rejected or of the wrong kind. */
public final class QueryException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public QueryException(String message) {
    super(message);
  }
}
