package dev.deedbook.propose;

import dev.deedbook.kernel.Proposal;

/** A record that lacks only its author. */
@FunctionalInterface
public interface Draft {
  Proposal by(String author);
}
