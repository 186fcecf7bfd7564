/** Records, and the side-effect-free validation of their history. */
@SuppressWarnings("module") // The modules that it exports to are built later.
module dev.deedbook.kernel {
  requires transitive org.jspecify;
  requires com.google.crypto.tink;

  exports dev.deedbook.crypto;
  exports dev.deedbook.json;
  exports dev.deedbook.kernel;
  exports dev.deedbook.payload;
  exports dev.deedbook.profile;
  exports dev.deedbook.propose;
  exports dev.deedbook.query;
  exports dev.deedbook.receipt;
  exports dev.deedbook.record;
  exports dev.deedbook.table to
      dev.deedbook.formats,
      dev.deedbook.ledger;
}
