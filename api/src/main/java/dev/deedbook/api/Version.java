package dev.deedbook.api;

import static java.util.Objects.requireNonNullElse;

/** The version of this program. */
public final class Version {
  public static final String NAME =
      requireNonNullElse(Version.class.getPackage().getImplementationVersion(), "(not packaged)");

  private Version() {}
}
