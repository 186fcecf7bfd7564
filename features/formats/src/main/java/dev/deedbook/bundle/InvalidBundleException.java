package dev.deedbook.bundle;

/** A bundle is well-formed JSON, but its structure, links or hashes are wrong. */
final class InvalidBundleException extends RuntimeException {
  private static final long serialVersionUID = 1;

  InvalidBundleException(String message) {
    super(message);
  }
}
