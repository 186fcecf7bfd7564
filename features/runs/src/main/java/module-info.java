/** Executes plans, and re-derives their steps from a ledger. */
module dev.deedbook.runs {
  requires transitive dev.deedbook.capture;
  requires org.snakeyaml.engine;

  exports dev.deedbook.activity;
  exports dev.deedbook.run;
  exports dev.deedbook.schedule;
}
