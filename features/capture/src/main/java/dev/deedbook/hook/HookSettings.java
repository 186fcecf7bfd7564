package dev.deedbook.hook;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.agent.Agent;
import dev.deedbook.agent.HookAdapter;
import dev.deedbook.agent.HookCommandLine;
import dev.deedbook.agent.HookEventType;
import dev.deedbook.agents.Agents;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Installs and uninstalls Deedbook's hooks in an agent's settings, and preserves all other
 * settings.
 */
public final class HookSettings {
  /**
   * Added to the approval timeout to give the agent's hook timeout, so that the hook's denial
   * arrives first.
   */
  public static final Duration TIMEOUT_MARGIN = Duration.ofSeconds(15);

  /** The hook argument that checks claims, which needs a hook on the agent's stop event. */
  public static final String CHECK_CLAIMS_OPTION = "--check-claims";

  /** A word as {@link HookCommandLine#quoteWord} writes it, or a manually entered path. */
  private static final String WORD = "(?:[\\w./:=@+~-]|'[^']*+'|\\\\')++";

  /** Matches exactly one Deedbook command. A line that runs anything else belongs to the user. */
  private static final Pattern HOOK_COMMAND =
      Pattern.compile(
          "("
              + WORD
              + ") hook (?:"
              + Agents.ALL.stream().map(Agent::getName).collect(Collectors.joining("|"))
              + ")((?: "
              + WORD
              + ")*+)(?:"
              + Pattern.quote(HookCommandLine.BLOCK_ON_FAILURE_SUFFIX)
              + ")?");

  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

  private final String launcher;

  /**
   * Creates an editor for hooks that run {@code launcher}, which may have any name through a link.
   */
  public HookSettings(String launcher) {
    this.launcher = launcher;
  }

  /**
   * Returns {@code settings} with one hook on each recorded event.
   *
   * @param arguments the hook's arguments
   * @param approvalTimeout the approval timeout, or null if there is no policy
   * @throws JsonException if {@code settings} does not have the structure that {@code agent} uses
   */
  public JsonObject installHooks(
      JsonObject settings,
      Agent agent,
      List<String> arguments,
      @Nullable Duration approvalTimeout) {
    JsonObject cleared = uninstallHooks(settings);
    JsonObject events =
        cleared.get("hooks").isNull() ? JsonObject.EMPTY : cleared.get("hooks").asObject();
    JsonObject.Builder extended = events.toBuilder();
    HookAdapter adapter = agent.getHookAdapter();
    var command =
        new HookCommandLine(Stream.concat(Stream.of(launcher), arguments.stream()).toList());
    var eventTypes = new TreeMap<>(adapter.getEvents());
    if (arguments.contains(CHECK_CLAIMS_OPTION)) {
      eventTypes.put(adapter.getStopEvent(), HookEventType.TURN_END);
    }
    for (Map.Entry<String, HookEventType> event : eventTypes.entrySet()) {
      Json existingHooks = events.get(event.getKey());
      var hooks =
          new ArrayList<>(existingHooks.isNull() ? List.<Json>of() : existingHooks.asList());
      hooks.add(
          approvalTimeout != null && event.getValue() == HookEventType.CALL_START
              ? adapter.createHookEntry(command, approvalTimeout.plus(TIMEOUT_MARGIN), true)
              : adapter.createHookEntry(command, DEFAULT_TIMEOUT, false));
      extended.put(event.getKey(), Json.arrayOf(hooks, hook -> hook));
    }
    JsonObject.Builder installed = cleared.toBuilder().put("hooks", extended);
    JsonObject required = adapter.getRequiredSettings();
    for (int index = 0; index < required.size(); index++) {
      if (cleared.findMember(required.getName(index)) == null) {
        installed.put(required.getName(index), required.getValue(index));
      }
    }
    return installed.build();
  }

  /**
   * Returns {@code settings} without Deedbook's hooks, and without the lists that contained only
   * those.
   */
  public JsonObject uninstallHooks(JsonObject settings) {
    Json remaining = removeHooks(settings);
    return remaining == null ? JsonObject.EMPTY : remaining.asObject();
  }

  /** Returns {@code value} without Deedbook's hooks, or null if it contained nothing else. */
  private @Nullable Json removeHooks(Json value) {
    if (value instanceof Json.Array) {
      List<Json> remaining =
          value.asList().stream()
              .filter(item -> findHookOptions(item) == null)
              .map(this::removeHooksFromGroup)
              .filter(Objects::nonNull)
              .toList();
      return remaining.isEmpty() && !value.asList().isEmpty()
          ? null
          : Json.arrayOf(remaining, item -> item);
    }
    if (!(value instanceof JsonObject object) || object.size() == 0) {
      return value;
    }
    JsonObject.Builder remaining = Json.newObject();
    for (int i = 0; i < object.size(); i++) {
      remaining.putIfPresent(
          object.getName(i),
          object.getName(i).equals("hooks") || object.getValue(i) instanceof Json.Array
              ? removeHooks(object.getValue(i))
              : object.getValue(i));
    }
    return remaining.build().size() == 0 ? null : remaining.build();
  }

  private @Nullable Json removeHooksFromGroup(Json item) {
    return item.get("hooks") instanceof Json.Array && removeHooks(item.get("hooks")) == null
        ? null
        : removeHooks(item);
  }

  /** Whether one of Deedbook's hooks in {@code settings} has the {@code --policy} option. */
  public boolean hasPolicyHook(Json settings) {
    if (settings instanceof JsonObject object) {
      String options = findHookOptions(object);
      return options != null
          ? options.contains(" --policy")
          : IntStream.range(0, object.size()).anyMatch(i -> hasPolicyHook(object.getValue(i)));
    }
    return settings instanceof Json.Array
        && settings.asList().stream().anyMatch(this::hasPolicyHook);
  }

  /** Whether {@code settings} has a Deedbook hook on {@code event}. */
  public boolean hasHook(Json settings, String event) {
    Json hooks = settings.get("hooks").get(event);
    return !hooks.isNull() && !hooks.equals(removeHooks(hooks));
  }

  /**
   * Returns the arguments after the agent's name in a Deedbook hook, or null for any other hook.
   */
  private @Nullable String findHookOptions(Json hook) {
    Matcher line =
        HOOK_COMMAND.matcher(
            requireNonNullElse(
                (hook.get("bash").isNull() ? hook.get("command") : hook.get("bash")).asTextOrNull(),
                ""));
    return line.matches()
            && (line.group(1).equals(HookCommandLine.quoteWord(launcher))
                || line.group(1).matches("(?s)(?:.*[/'])?deedbook'?"))
        ? line.group(2)
        : null;
  }
}
