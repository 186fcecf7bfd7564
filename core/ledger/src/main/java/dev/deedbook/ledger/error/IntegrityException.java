package dev.deedbook.ledger.error;

/**
 * Well-formed data fails a check of a hash, a signature or the order of a history. The caller that
 * knows where the data came from reports it as a {@link Fault} or a {@link LedgerException}.
 */
public final class IntegrityException extends RuntimeException {
  private static final long serialVersionUID = 1;

  public IntegrityException(String message) {
    super(message);
  }
}
