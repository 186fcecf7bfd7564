package dev.deedbook.cli.shell;

/** A command that Bellbook has too. */
public interface BellbookCommand extends Command {
  @Override
  default boolean usesBellbookExitCodes() {
    return true;
  }
}
