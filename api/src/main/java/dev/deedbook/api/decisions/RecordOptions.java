package dev.deedbook.api.decisions;

import dev.deedbook.api.TextInput;
import org.jspecify.annotations.Nullable;

/**
 * What every decision takes.
 *
 * @param author the default depends on the kind of record; under a token it is the token's actor
 * @param name a name for the record, which then works wherever its id does
 * @param signKey the default is the author's pinned key, if this user has its secret
 */
public record RecordOptions(
    @Nullable String author, @Nullable String name, @Nullable TextInput signKey) {
  public static final RecordOptions DEFAULTS = new RecordOptions(null, null, null);

  public static RecordOptions named(String name) {
    return new RecordOptions(null, name, null);
  }

  public static RecordOptions by(String author) {
    return new RecordOptions(author, null, null);
  }
}
