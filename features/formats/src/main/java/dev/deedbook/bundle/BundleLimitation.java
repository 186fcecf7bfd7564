package dev.deedbook.bundle;

/**
 * The limitations that a bundle states. The texts are hashed and allowlisted in the public form, so
 * they must not change.
 */
enum BundleLimitation {
  UNSIGNED(
      "The hashes show that this file is consistent, not who made it: anyone can compute them again. The ledger that it names is what is sealed."),
  COMPLETENESS("It shows what was recorded, not that everything was. It holds for this run alone."),
  STATEMENTS(
      "Replies and outputs are what was said, and need not be true. An effect counts as having happened only where it is marked verified."),
  TIME("Times are the recorder's own claims."),
  NOT_APPROVED("This is a captured session. No manifest was approved before it ran."),
  IMPORTED(
      "Some of it was read from a transcript afterwards, which could have been edited before that."),
  UNFINISHED("The run had not finished."),
  CONTENT_MISSING("Some inputs or outputs were withheld, erased or lost."),
  RETRACTED("Some of its records have since been retracted, or rest on one that was."),
  LOSS("Its ledger records that some evidence was lost."),
  PROJECTED(
      "This is the public form. It leaves out every input, output, name, path and setting, and the digests of files.");

  final String text;

  BundleLimitation(String sentence) {
    this.text = sentence;
  }
}
