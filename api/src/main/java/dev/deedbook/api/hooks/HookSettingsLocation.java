package dev.deedbook.api.hooks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.agent.HookAdapter;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The settings file that holds an agent's hooks. The default is that of the working directory.
 *
 * @param agent the agent's name, such as "claude"
 * @param user whether to use the file that applies to all of the user's projects
 * @param settings the file to use instead
 */
public record HookSettingsLocation(String agent, boolean user, @Nullable Path settings) {
  public HookSettingsLocation {
    HookSettingsLocator.getAgent(agent);
    RequestChecks.requireAtMostOne("user settings", user, settings);
  }

  /** The settings of {@code agent} for the working directory. */
  public static HookSettingsLocation forProject(String agent) {
    return new HookSettingsLocation(agent, false, null);
  }

  HookAdapter getAdapter() {
    return HookSettingsLocator.getAgent(agent).getHookAdapter();
  }

  Path resolveFile(OperationContext context) {
    if (settings != null) {
      return context.resolvePath(settings);
    }
    return user
        ? HookSettingsLocator.getUserSettingsFile(context, getAdapter())
        : HookSettingsLocator.getProjectSettingsFile(context, getAdapter());
  }

  /** Computes new settings. */
  interface Editor {
    JsonObject editSettings(JsonObject settings) throws IOException;
  }

  /** Rewrites the file if {@code editor} changes it, and keeps its line separators. */
  HookSettingsResult editFile(
      OperationContext context, Editor editor, @Nullable String activationHint) throws IOException {
    Path path = resolveFile(context);
    Path file = DirectoryStore.resolveRealPath(path);
    String text = Files.exists(file) ? TextFiles.read(file) : "";
    JsonObject before;
    JsonObject after;
    try {
      before = text.isBlank() ? JsonObject.EMPTY : Json.parse(text).asObject();
      after = editor.editSettings(before);
    } catch (JsonException e) {
      throw new OperationFailedException(
          context.formatPath(path)
              + " was not changed, because it is not plain JSON of the expected structure: "
              + e.getMessage(),
          e);
    }
    boolean changed = !after.equals(before);
    if (changed
        && getAdapter().ownsSettingsFile()
        && after.findMember("hooks") == null
        && settings == null) {
      Files.delete(file);
    } else if (changed) {
      String lineSeparator = text.contains("\r\n") ? "\r\n" : "\n";
      Files.createDirectories(requireNonNull(file.getParent()));
      new DurableFiles()
          .replace(
              file, (after.toIndentedString() + "\n").replace("\n", lineSeparator).getBytes(UTF_8));
    }
    return new HookSettingsResult(path, changed, activationHint);
  }
}
