package dev.deedbook.run;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.json.JsonException;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.snakeyaml.engine.v2.api.LoadSettings;
import org.snakeyaml.engine.v2.composer.Composer;
import org.snakeyaml.engine.v2.events.Event;
import org.snakeyaml.engine.v2.events.ScalarEvent;
import org.snakeyaml.engine.v2.exceptions.Mark;
import org.snakeyaml.engine.v2.exceptions.MarkedYamlEngineException;
import org.snakeyaml.engine.v2.exceptions.ReaderException;
import org.snakeyaml.engine.v2.exceptions.YamlEngineException;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;
import org.snakeyaml.engine.v2.parser.ParserImpl;
import org.snakeyaml.engine.v2.scanner.StreamReader;

/**
 * A YAML value with its line number. Scalars stay strings, so {@code run: true} is the command
 * {@code true}. Every error is an {@link InvalidPlanException}.
 */
record YamlValue(Node node) {
  private static final String MERGE_KEY = "<<";
  private static final int MERGES_MAX = 32;
  private static final Set<String> NULL_LITERALS = Set.of("", "~", "null", "Null", "NULL");

  /** Matches a no-break space in an indent or after a key, as pasted from a web page. */
  private static final Pattern NO_BREAK_SPACE = Pattern.compile("(?m)^ *+(?:[\\w-]++:)?\u00a0");

  static YamlValue parse(String text) {
    // Aliases are not expanded here. PlanFile limits their expanded size.
    var settings =
        LoadSettings.builder()
            .setCodePointLimit(Integer.MAX_VALUE)
            .setMaxAliasesForCollections(Integer.MAX_VALUE)
            // Each buffer refill copies the current scalar, which would take quadratic time.
            .setBufferSize(text.length() + 1)
            .build();
    var source = new StreamReader(settings, text);
    try {
      var documents = new Composer(settings, new TagRejectingParser(settings, source));
      YamlValue result = null;
      while (documents.hasNext()) {
        var document = new YamlValue(documents.next());
        if (result != null && !document.isEmpty()) {
          throw document.createError(
              "a second YAML document starts here, and a file may hold one plan");
        }
        result = document.isEmpty() ? result : document;
      }
      if (result == null) {
        throw new InvalidPlanException("the file is empty");
      }
      return result;
    } catch (MarkedYamlEngineException e) {
      Matcher noBreakSpace = NO_BREAK_SPACE.matcher(text);
      if (noBreakSpace.find()
          && getLineAt(text, noBreakSpace.end()) <= getLine(e.getProblemMark())) {
        throw new InvalidPlanException(
            "line "
                + getLineAt(text, noBreakSpace.end())
                + ": invalid YAML: found a no-break space (U+00A0) instead of a space",
            e);
      }
      throw new InvalidPlanException(
          "line "
              + getLine(e.getProblemMark())
              + ": invalid YAML: "
              + e.getProblem()
              + (e.getProblem().contains("(TAB)")
                  ? ". Use spaces"
                  : ". Check the indentation, and put a command in quotes if it contains \": \" or starts with punctuation"),
          e);
    } catch (ReaderException e) {
      long line = getLineAt(text, Math.max(0, text.indexOf(e.getCodePoint())));
      throw new InvalidPlanException(
          String.format(
              Locale.ROOT,
              "line %d: YAML does not allow the character U+%04X",
              line,
              e.getCodePoint()),
          e);
    } catch (YamlEngineException e) {
      throw new InvalidPlanException("invalid YAML: " + e.getMessage(), e);
    } catch (NumberFormatException e) {
      // The scanner does not validate the number or range of the digits in an escape.
      throw new InvalidPlanException(
          "line "
              + getLine(source.getMark())
              + ": invalid YAML: a double-quoted string has an invalid escape. Use single quotes",
          e);
    } catch (StackOverflowError e) {
      throw new InvalidPlanException("the YAML is nested too deeply", e);
    }
  }

  /** Rejects tags: unquoted, {@code ! test -f x} would lose its "!" and mean the opposite. */
  private static final class TagRejectingParser extends ParserImpl {
    TagRejectingParser(LoadSettings settings, StreamReader source) {
      super(settings, source);
    }

    @Override
    public Event next() {
      Event event = super.next();
      if (event instanceof ScalarEvent scalar && scalar.getTag().isPresent()) {
        throw new InvalidPlanException(
            "line "
                + getLine(event.getStartMark())
                + ": YAML reads the \"!\" that starts this text as a tag. Put the text in quotes");
      }
      return event;
    }
  }

  private static long getLineAt(String text, int index) {
    return text.chars().limit(index).filter(next -> next == '\n').count() + 1;
  }

  private static int getLine(Optional<Mark> mark) {
    return mark.map(Mark::getLine).orElse(0) + 1;
  }

  int getLine() {
    return getLine(node.getStartMark());
  }

  InvalidPlanException createError(String problem) {
    return new InvalidPlanException("line " + getLine() + ": " + problem);
  }

  /** A key with its value. */
  record Pair(YamlValue key, YamlValue value) {}

  /** Returns the entries of a mapping by key, in file order. */
  Map<String, Pair> getPairs(String expected) {
    if (!(node instanceof MappingNode mapping)) {
      throw createError(expected);
    }
    var pairs = new LinkedHashMap<String, Pair>();
    for (NodeTuple tuple : mapping.getValue()) {
      var key = new YamlValue(tuple.getKeyNode());
      Pair duplicate =
          pairs.put(
              key.asNonBlankString("a key"), new Pair(key, new YamlValue(tuple.getValueNode())));
      if (duplicate != null) {
        throw key.createError(
            JsonException.quoteExcerpt(key.asNonBlankString("a key"))
                + " is already defined on line "
                + duplicate.key.getLine());
      }
    }
    return pairs;
  }

  /**
   * Returns the values of a mapping that may have only {@code keys}, including those merged with
   * {@code <<}.
   *
   * @param ignored matches additional keys to skip
   */
  Map<String, YamlValue> getMembers(
      String description, List<String> keys, Predicate<String> ignored) {
    var members = new HashMap<String, YamlValue>();
    var sources = new ArrayDeque<>(List.of(this));
    for (int merged = 0; !sources.isEmpty(); merged++) {
      if (merged > MERGES_MAX) {
        throw createError(description + " merges itself, or more than " + MERGES_MAX + " mappings");
      }
      Map<String, Pair> pairs =
          sources.pop().getPairs(description + " needs keys, such as `" + keys.getFirst() + ":`");
      pairs.forEach((name, pair) -> {
        if (name.equals(MERGE_KEY)) {
          pair.value.getItems().reversed().forEach(sources::push);
        } else if (keys.contains(name)) {
          members.putIfAbsent(name, pair.value);
        } else if (!ignored.test(name)) {
          throw pair.key.createError(
              description
                  + " has no key "
                  + JsonException.quoteExcerpt(name)
                  + (name.contains("\u00a0") ? ", which contains a no-break space" : "")
                  + ". Its keys are "
                  + String.join(", ", keys));
        }
      });
    }
    return members;
  }

  /** Whether the value is absent or a YAML null. */
  boolean isEmpty() {
    return node instanceof ScalarNode scalar
        && scalar.isPlain()
        && NULL_LITERALS.contains(scalar.getValue());
  }

  /** Returns the total length of this scalar, or of the scalars in this list. */
  long getTextLength() {
    return getItems().stream()
        .mapToLong(
            item -> item.node instanceof ScalarNode scalar ? scalar.getValue().length() + 1 : 1)
        .sum();
  }

  boolean isList() {
    return node instanceof SequenceNode;
  }

  /** Returns the items of a list. A single value counts as a list of one. */
  List<YamlValue> getItems() {
    return node instanceof SequenceNode list
        ? list.getValue().stream().map(YamlValue::new).toList()
        : List.of(this);
  }

  /** Returns the scalar's text, which may be empty. */
  String asString(String description) {
    if (!(node instanceof ScalarNode scalar)) {
      throw createError(
          description
              + " needs text here. Put it in quotes if it contains \": \" or starts with [ or {");
    }
    if (scalar.getValue().indexOf('\0') >= 0 || !UTF_8.newEncoder().canEncode(scalar.getValue())) {
      throw createError(description + " contains NUL or a lone surrogate");
    }
    return scalar.getValue();
  }

  String asNonBlankString(String description) {
    String text = asString(description);
    if (text.isBlank()) {
      throw createError(description + " is empty");
    }
    return text;
  }

  int asInteger(String description, int min, int max) {
    String text = asNonBlankString(description);
    if (!text.matches("[0-9]{1,9}")
        || Integer.parseInt(text) < min
        || Integer.parseInt(text) > max) {
      throw createError(
          description
              + " needs an integer from "
              + min
              + " to "
              + max
              + ", not "
              + JsonException.quoteExcerpt(text));
    }
    return Integer.parseInt(text);
  }
}
