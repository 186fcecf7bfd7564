/** Session summaries, statistics and the HTML report. */
module dev.deedbook.views {
  requires transitive dev.deedbook.decisions;
  requires transitive dev.deedbook.runs;

  exports dev.deedbook.report;
  exports dev.deedbook.analysis;
  exports dev.deedbook.analysis.commands;
  exports dev.deedbook.analysis.review;
}
