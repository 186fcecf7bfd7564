package dev.deedbook.api.export.spi;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.activity.DataClass;
import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.TextInput;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The options that only some export formats support.
 *
 * @param run the id of a run or session, or a prefix of it. The default is the newest.
 * @param withContent whether to include prompts, arguments and outputs
 * @param profile the profiles that a receipt declares
 * @param signKey the signing key. The default is the ledger's.
 * @param dataClass the data class of a captured session
 * @param publicOnly whether to keep only allowlisted fields, as {@code --public} does
 */
@GenerateBuilder
public record ExportOptions(
    @Nullable String run,
    boolean withContent,
    List<String> profile,
    @Nullable TextInput signKey,
    @Nullable DataClass dataClass,
    boolean publicOnly) {
  public static final ExportOptions NONE =
      new ExportOptions(null, false, List.of(), null, null, false);

  /** Returns the command-line names of the options that are set. */
  public List<String> listSetOptions() {
    return Stream.of(
            Map.entry("--with-content", withContent),
            Map.entry("--profile", !profile.isEmpty()),
            Map.entry("--sign-key", signKey != null),
            Map.entry("--data-class", dataClass != null),
            Map.entry("--public", publicOnly),
            Map.entry("RUN", run != null))
        .filter(Map.Entry::getValue)
        .map(Map.Entry::getKey)
        .toList();
  }

  public String getRunReference() {
    return requireNonNullElse(run, "last");
  }
}
