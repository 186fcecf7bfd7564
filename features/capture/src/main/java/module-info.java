/** Records what agents do, live or from their transcripts. */
module dev.deedbook.capture {
  requires transitive dev.deedbook.ledger;

  exports dev.deedbook.agent;
  exports dev.deedbook.agents;
  exports dev.deedbook.capture;
  exports dev.deedbook.event;
  exports dev.deedbook.hook;
  exports dev.deedbook.inprocess;
  exports dev.deedbook.risk;
  exports dev.deedbook.shell;
  exports dev.deedbook.toolcall;
  exports dev.deedbook.transcript;
}
