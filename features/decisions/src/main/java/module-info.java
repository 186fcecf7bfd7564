/** Candidates from Git, their checks, and the choices among them. */
module dev.deedbook.decisions {
  requires transitive dev.deedbook.ledger;
  requires java.xml;

  exports dev.deedbook.check;
  exports dev.deedbook.decision;
  exports dev.deedbook.source;
}
