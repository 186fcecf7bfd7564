package dev.deedbook.event;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import java.util.EnumSet;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A tool call that was captured live, not yet redacted.
 *
 * @param id the source's id for the call, or null
 * @param workingDirectory the agent's working directory, or null if it is unknown
 * @param flags the properties that the agent's hook adapter determined
 * @param projectDirectory the root of the project that contains {@code workingDirectory}, or null
 *     if it is unknown
 */
public record ToolCall(
    AgentEvent.Origin origin,
    @Nullable String id,
    String tool,
    JsonSpan input,
    @Nullable String workingDirectory,
    Set<Flag> flags,
    @Nullable String projectDirectory) {

  /** A property of a live call. */
  public enum Flag implements JsonEnum.SnakeCase {
    /** The source never gives two equal calls the same timestamp. */
    DISTINCT_TIMES,
    /** It accepts further input that fires no hook, as a shell on a terminal does. */
    INTERACTIVE,
    /** It restates part of the open call with its id, so it needs a record only for a policy. */
    NESTED
  }

  /** Ids that a provider numbers per response, such as Bash:0 or call_1. */
  private static final Pattern COUNTER_ID = Pattern.compile("(?:.*:|call_)?[0-9]{1,4}");

  /** A call whose project directory is unknown. */
  public ToolCall(
      AgentEvent.Origin origin,
      @Nullable String id,
      String tool,
      JsonSpan input,
      @Nullable String workingDirectory,
      Set<Flag> flags) {
    this(origin, id, tool, input, workingDirectory, flags, null);
  }

  public ToolCall withProjectDirectory(@Nullable String directory) {
    return new ToolCall(origin, id, tool, input, workingDirectory, flags, directory);
  }

  public boolean hasFlag(Flag flag) {
    return flags.contains(flag);
  }

  public ToolCall withFlag(Flag flag) {
    var extended = EnumSet.of(flag);
    extended.addAll(flags);
    return new ToolCall(origin, id, tool, input, workingDirectory, extended, projectDirectory);
  }

  public ToolCall withOrigin(AgentEvent.Origin other) {
    return new ToolCall(other, id, tool, input, workingDirectory, flags, projectDirectory);
  }

  /** Whether a later call with the same input may have the same id. */
  public boolean hasCounterId() {
    return id != null && COUNTER_ID.matcher(id).matches();
  }

  /** Creates a call with a random id, for a source that reports each call exactly once. */
  public static ToolCall createWithRandomId(AgentEvent.Origin origin, String tool, JsonSpan input) {
    return new ToolCall(origin, UUID.randomUUID().toString(), tool, input, null, Set.of());
  }

  /**
   * Returns the call's id as its identity or, if it has none, a hash of its tool and input.
   *
   * @param storedContent supplies its content, which is redacted identically whether or not the
   *     call was spooled
   */
  public AgentEvent.Identity getIdentity(Supplier<Content> storedContent) {
    return id != null && !id.isEmpty()
        ? AgentEvent.Identity.of(id)
        : new AgentEvent.Identity(
            "like",
            Digest.sha256(
                Json.arrayOf(Json.of(tool), storedContent.get().parseJson().get("input"))
                    .toString()));
  }

  public boolean hasId() {
    return id != null && !id.isEmpty();
  }
}
