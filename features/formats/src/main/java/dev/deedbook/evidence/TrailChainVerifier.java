package dev.deedbook.evidence;

import org.jspecify.annotations.Nullable;

/** Verifies the hash chain of a file's records, up to the first fault. */
final class TrailChainVerifier {

  private final @Nullable TrailHead head;
  private TrailHead last = TrailHead.NONE;
  private long lineNumber;
  private @Nullable TrailVerification finding;

  TrailChainVerifier(@Nullable TrailHead head) {
    this.head = head;
  }

  /** Verifies the next line, and returns false after a fault. */
  boolean verifyLine(ParsedTrailLine parsed) {
    lineNumber += parsed.line().count();
    long expected = last.seq() + 1;
    TrailHead position = parsed.position();
    if (parsed.parseError() != null) {
      finding =
          parsed.isTorn() && last.equals(head)
              ? TrailVerification.createUnverified(
                  expected, "half a line follows the last record; the next append sets it aside")
              : TrailVerification.createBroken(
                  expected,
                  expected,
                  "line " + lineNumber + " is not a record: " + parsed.parseError());
    } else if (position != null) {
      String reason = findChainFault(parsed, position, expected);
      finding =
          reason == null ? null : TrailVerification.createBroken(expected, position.seq(), reason);
      last = position;
    }
    return finding == null;
  }

  private @Nullable String findChainFault(
      ParsedTrailLine parsed, TrailHead position, long expected) {
    if (position.seq() != expected) {
      return "sequence gap or reorder: expected seq "
          + expected
          + ", found "
          + position.seq()
          + " (a record was inserted, removed, or moved)";
    }
    if (!parsed.prevHash().equals(last.hash())) {
      return "broken link: its prev_hash is not the hash of the record before it";
    }
    if (!parsed.hashMatches()) {
      return "content altered: this record's fields were changed after it was written (stored hash does not match its contents)";
    }
    return head != null && head.seq() == expected && !head.hash().equals(position.hash())
        ? "head mismatch: the .head file names another record at this seq"
        : null;
  }

  TrailVerification finish() {
    long count = last.seq() + 1;
    if (finding != null) {
      return finding;
    }
    if (head != null && head.seq() > last.seq()) {
      return TrailVerification.createBroken(
          count,
          count,
          "records dropped: the .head file names seq "
              + head.seq()
              + ", but the ledger ends before it");
    }
    return count == 0
        ? TrailVerification.createUnverified(0, "there are no records")
        : TrailVerification.createIntact(count);
  }
}
