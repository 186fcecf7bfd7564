/** The sealed ledger. Start at {@link dev.deedbook.ledger.Ledger}. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module dev.deedbook.ledger {
  requires transitive dev.deedbook.kernel;

  exports dev.deedbook.entry;
  exports dev.deedbook.ledger;
  exports dev.deedbook.ledger.error;
  exports dev.deedbook.ledger.home;
  exports dev.deedbook.ledger.metadata;
  exports dev.deedbook.redact;
  exports dev.deedbook.remote;
  exports dev.deedbook.store;
  exports dev.deedbook.tlog;
  exports dev.deedbook.stream to
      dev.deedbook.audit,
      dev.deedbook.capture,
      dev.deedbook.decisions,
      dev.deedbook.formats,
      dev.deedbook.runs;
}
