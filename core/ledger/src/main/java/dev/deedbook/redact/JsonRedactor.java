package dev.deedbook.redact;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One pass over a JSON text. It replaces secret values and copies every other byte unchanged. */
final class JsonRedactor {
  private static final int STRING_NESTING_MAX = 3;

  /** Members that hold a shell command. A call's {@code target} is a copy of its command. */
  private static final Set<String> COMMAND_MEMBERS = Set.of("command", "cmd", "target");

  private static final Set<String> NAME_MEMBERS =
      Set.of("name", "Name", "key", "Key", "ParameterKey");
  private static final Set<String> VALUE_MEMBERS = Set.of("value", "Value", "ParameterValue");
  private static final int ARGUMENT_COUNT_MAX = 64;
  private static final int ARGUMENT_LENGTH_MAX = 500;

  private record Edit(int end, String replacement) {}

  private record Range(int start, int end) {}

  private final Redactor redactor;
  private final byte[] json;

  /** How many JSON strings enclose {@link #json}. */
  private final int stringNesting;

  /** By start index. A later member can reveal that an earlier one is a secret. */
  private final TreeMap<Integer, Edit> edits = new TreeMap<>();

  private JsonRedactor(Redactor redactor, byte[] json, int stringNesting) {
    this.redactor = redactor;
    this.json = json;
    this.stringNesting = stringNesting;
  }

  /** Returns {@code json} itself if it has no secret. */
  static byte[] redact(Redactor redactor, byte[] json, int stringNesting) {
    var redaction = new JsonRedactor(redactor, json, stringNesting);
    JsonReader reader = new JsonReader(json).withTolerantDialect();
    redaction.readValue(reader, SecretNameType.NONE, false, 0);
    reader.expectEnd();
    if (redaction.edits.isEmpty()) {
      return json;
    }
    var writer = new JsonWriter();
    int copiedEnd = 0;
    for (Map.Entry<Integer, Edit> edit : redaction.edits.entrySet()) {
      writer
          .writeRaw(json, copiedEnd, edit.getKey())
          .writeValue(Json.of(edit.getValue().replacement));
      copiedEnd = edit.getValue().end;
    }
    return writer.writeRaw(json, copiedEnd, json.length).toBytes();
  }

  /** Returns the value if it is a string. */
  private @Nullable String readValue(
      JsonReader reader, SecretNameType name, boolean isCommand, int depth) {
    int first = reader.peek();
    switch (first) {
      case '"' -> {
        return readString(reader, name, isCommand);
      }
      case '{' ->
          readObject(reader, name.isCertain() ? SecretNameType.SECRET : SecretNameType.NONE, depth);
      case '[' -> readArray(reader, name, isCommand, depth);
      default -> {
        int start = reader.skipValue();
        if (name.isCertain() && first != 't' && first != 'f' && first != 'n') {
          edits.put(start, new Edit(reader.getPosition(), Redactor.MASK));
        }
      }
    }
    return null;
  }

  private void readObject(JsonReader reader, SecretNameType inherited, int depth) {
    Range value = null;
    List<Range> data = List.of();
    boolean isValueSecret = false;
    boolean isDataSecret = false;
    for (boolean more = reader.beginNestedContainer('{', '}', depth);
        more;
        more = reader.hasNextItem('}')) {
      String member = readString(reader, SecretNameType.NONE, false);
      reader.expect(':');
      int start = reader.getPosition();
      SecretNameType name = inherited.isCertain() ? inherited : classifyMember(member);
      String text = readValue(reader, name, COMMAND_MEMBERS.contains(member), depth + 1);
      if (VALUE_MEMBERS.contains(member)) {
        value = new Range(start, reader.getPosition());
      } else if (member.equals("data") || member.equals("stringData")) {
        var range = new Range(start, reader.getPosition());
        data = data.isEmpty() ? List.of(range) : List.of(data.getFirst(), range);
      } else if (text != null) {
        isValueSecret |= marksValueAsSecret(member, text);
      }
      isDataSecret |=
          member.equals("lease_duration") || (member.equals("kind") && "Secret".equals(text));
    }
    if (isValueSecret && value != null && !inherited.isCertain()) {
      maskRange(value, depth + 1);
    }
    for (Range range : isDataSecret && !inherited.isCertain() ? data : List.<Range>of()) {
      maskRange(range, depth + 1);
    }
  }

  /** Covers {@code {"name":"Authorization","value":…}} and the replies of secret managers. */
  private static boolean marksValueAsSecret(String member, String text) {
    return switch (member) {
      case "Type", "type" -> text.equals("SecureString") || text.equals("CONCEALED");
      case "id" -> text.contains(".vault.azure.net/secrets/");
      default -> NAME_MEMBERS.contains(member) && classifyMember(text).isCertain();
    };
  }

  private static SecretNameType classifyMember(String member) {
    return switch (member) {
      // Records hold public keys and salts under these names.
      case "key", "keys", "salt", "PWD", "OLDPWD", "pwd" -> SecretNameType.NONE;
      case "auth" -> SecretNameType.SECRET;
      default ->
          SecretNameType.hasKeyword(member) ? SecretNameType.classify(member) : SecretNameType.NONE;
    };
  }

  private void maskRange(Range range, int depth) {
    readValue(
        new JsonReader(json, range.start, range.end).withTolerantDialect(),
        SecretNameType.SECRET,
        false,
        depth);
  }

  private void readArray(JsonReader reader, SecretNameType name, boolean isCommand, int depth) {
    var arguments = new ArrayList<String>();
    var ranges = new ArrayList<Range>();
    String previous = null;
    boolean hasFlag = false;
    for (boolean more = reader.beginNestedContainer('[', ']', depth);
        more;
        more = reader.hasNextItem(']')) {
      reader.peek();
      int start = reader.getPosition();
      boolean isScript =
          isCommand && previous != null && previous.startsWith("-") && previous.endsWith("c");
      previous = readValue(reader, name, isScript, depth + 1);
      if (previous != null && arguments.size() < ARGUMENT_COUNT_MAX) {
        hasFlag |= previous.startsWith("-");
        arguments.add(previous);
        ranges.add(new Range(start, reader.getPosition()));
      }
    }
    if (arguments.size() == 2 && arguments.getFirst().equalsIgnoreCase("authorization")) {
      maskRange(ranges.getLast(), depth + 1);
    } else if (hasFlag || isCommand) {
      redactArguments(arguments, ranges);
    }
  }

  /** Finds the secrets that only the earlier elements of an argument vector identify. */
  private void redactArguments(List<String> arguments, List<Range> ranges) {
    var commandLine = new StringBuilder();
    int[] starts = new int[arguments.size()];
    for (int i = 0; i < starts.length; i++) {
      String argument = arguments.get(i);
      boolean isSingleWord =
          argument.chars().allMatch(c -> Ascii.isWordCharacter((char) c, "_-./:=@"));
      String quote = isSingleWord ? "" : argument.contains("'") ? "\"" : "'";
      // A script or an argument that was already masked stands for itself.
      boolean isSkipped =
          argument.length() > ARGUMENT_LENGTH_MAX
              || edits.containsKey(ranges.get(i).start)
              || (i > 0 && arguments.get(i - 1).matches("-l?c"));
      starts[i] = isSkipped ? -1 : commandLine.length() + quote.length();
      commandLine.append(isSkipped ? Redactor.MASK : quote + argument + quote).append(' ');
    }
    BitSet masks = SecretScanner.findSecrets(commandLine.toString());
    for (int i = 0; i < starts.length; i++) {
      String argument = arguments.get(i);
      BitSet argumentMasks =
          starts[i] < 0 ? new BitSet(0) : masks.get(starts[i], starts[i] + argument.length());
      if (!argumentMasks.isEmpty()) {
        edits.put(
            ranges.get(i).start,
            new Edit(ranges.get(i).end, Redactor.applyMasks(argument, argumentMasks)));
      }
    }
  }

  private String readString(JsonReader reader, SecretNameType name, boolean isCommand) {
    reader.peek();
    int start = reader.getPosition();
    String text = reader.readString();
    String redacted =
        !text.isEmpty() && name.isSecretValue(text)
            ? Redactor.MASK
            : redactor.redactTextOrCommand(redactNestedJson(text), isCommand);
    if (!redacted.equals(text)) {
      edits.put(start, new Edit(reader.getPosition(), redacted));
    }
    return text;
  }

  /** Tools often pass JSON as a string, and the names of its members identify secrets too. */
  private String redactNestedJson(String text) {
    if (stringNesting == STRING_NESTING_MAX || !(text.startsWith("{") || text.startsWith("["))) {
      return text;
    }
    try {
      return new String(redact(redactor, JsonWriter.encodeUtf8(text), stringNesting + 1), UTF_8);
    } catch (JsonException _) {
      return text;
    }
  }
}
