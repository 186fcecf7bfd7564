package dev.deedbook.event;

import dev.deedbook.entry.Content;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.redact.Redactor;
import dev.deedbook.toolcall.ApplyPatch;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Creates the redacted content of each type of event from the captured JSON text. */
public record ContentFactory(Redactor redactor) {
  private static final String TRUNCATED = "truncated";
  private static final String ERASED = "erased";

  /** The members of a call's input that can serve as its target, in order of priority. */
  private static final List<String> TARGET_MEMBERS =
      List.of(
          "command",
          "cmd",
          "file_path",
          "notebook_path",
          "url",
          "pattern",
          "query",
          "path",
          "skill",
          "subject",
          "description");

  /**
   * The size limit of a target, which repeats its member and is indexed. It exceeds any real
   * command, and a longer target is omitted.
   */
  private static final int TARGET_BYTES_MAX = 1 << 20;

  public Content createMessage(JsonSpan text, @Nullable String workingDirectory) {
    return finishContent(appendWorkingDirectory(startObject(), workingDirectory), "text", text);
  }

  public Content createInput(JsonSpan input, @Nullable String workingDirectory) {
    JsonWriter out = startObject();
    String target = extractTarget(input.parseEmbeddedObject());
    if (target != null && target.startsWith(ApplyPatch.START)) {
      target = ApplyPatch.parse(target).paths().stream().findFirst().orElse(target);
    }
    if (target != null) {
      out.writeAscii("\"target\":").writeValue(Json.of(target)).writeAscii(',');
    }
    return finishContent(appendWorkingDirectory(out, workingDirectory), "input", input);
  }

  public Content createOutput(JsonSpan output, @Nullable Long exitCode) {
    return createOutput(CallResult.fromExitCode(output, exitCode));
  }

  public Content createOutput(CallResult result) {
    JsonWriter out = startObject();
    if (result.truncation() != null) {
      out.writeString(TRUNCATED).writeAscii(':').writeValue(result.truncation()).writeAscii(',');
    }
    if (result.exitCode() != null) {
      out.writeAscii("\"exit_code\":").writeNumber(result.exitCode()).writeAscii(',');
    }
    return finishContent(out, "output", result.output());
  }

  /** Creates the placeholder for content that could repeat erased text. */
  public static Content createErased(Redactor redactor) {
    return Content.of(Json.newObject().put(ERASED, true).build().toCanonicalBytes(), redactor);
  }

  public static boolean isErased(Content content) {
    return hasFirstMember(content, ERASED);
  }

  /** Whether the output in {@code content} is incomplete. It reads only the first member. */
  public static boolean isTruncated(Content content) {
    return hasFirstMember(content, TRUNCATED);
  }

  public static boolean hasExitCode(Content content) {
    return hasFirstMember(content, "exit_code")
        || (isTruncated(content) && !content.parseJson().get("exit_code").isNull());
  }

  private static boolean hasFirstMember(Content content, String name) {
    JsonReader in = content.createReader();
    return in.tryConsume('{') && in.peek() == '"' && in.readString().equals(name);
  }

  /** Creates the content of a denial, with {@code reason} as its output. */
  public static Content createDenialReason(String reason, Redactor redactor) {
    return new ContentFactory(redactor).createOutput(JsonSpan.of(Json.of(reason)), null);
  }

  private static JsonWriter startObject() {
    return new JsonWriter().writeAscii('{');
  }

  private static JsonWriter appendWorkingDirectory(
      JsonWriter out, @Nullable String workingDirectory) {
    return workingDirectory == null
        ? out
        : out.writeAscii("\"cwd\":").writeValue(Json.of(workingDirectory)).writeAscii(',');
  }

  private Content finishContent(JsonWriter out, String name, JsonSpan value) {
    out.writeString(name).writeAscii(':');
    // Sized exactly: a value may have many megabytes, and a growing buffer would need three times
    // as much memory.
    var contentWriter =
        new JsonWriter(out.length() + value.getByteCount() + 1)
            .writeRaw(out.getBuffer(), 0, out.length());
    value.writeTo(contentWriter);
    return Content.of(contentWriter.writeAscii('}').getBuffer(), redactor);
  }

  private @Nullable String extractTarget(JsonSpan input) {
    for (String name : TARGET_MEMBERS) {
      JsonSpan value = input.get(name);
      if (value.getByteCount() > TARGET_BYTES_MAX) {
        return null;
      }
      // The redactor treats a target as a shell command, so any other value is first redacted under
      // its own member name.
      if (value.isArray() || !(value.isNull() || name.equals("command") || name.equals("cmd"))) {
        value = redactMember(name, value);
      }
      List<String> words =
          value.getElements().stream().map(JsonSpan::textOrNull).filter(Objects::nonNull).toList();
      if (!words.isEmpty()) {
        boolean isShellScript =
            words.size() == 3 && words.get(0).endsWith("sh") && words.get(1).matches("-l?c");
        return isShellScript ? words.get(2) : String.join(" ", words);
      }
      String text = value.textOrNull();
      if (text != null) {
        return text;
      }
    }
    return null;
  }

  private JsonSpan redactMember(String name, JsonSpan value) {
    JsonWriter member = startObject().writeString(name).writeAscii(':');
    value.writeTo(member);
    return JsonSpan.of(redactor.redactJson(member.writeAscii('}').toBytes())).get(name);
  }
}
