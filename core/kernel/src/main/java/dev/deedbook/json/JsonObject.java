package dev.deedbook.json;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A JSON object. Member order is preserved, but ignored by {@link #equals}. Names are distinct,
 * unless a {@link JsonReader#withTolerantDialect} reader parsed the object.
 */
public final class JsonObject extends Json {
  public static final JsonObject EMPTY = new JsonObject(List.of(), List.of());

  private final List<String> names;
  private final List<Json> values;

  JsonObject(List<String> names, List<Json> values) {
    this.names = names;
    this.values = values;
  }

  public int size() {
    return names.size();
  }

  public String getName(int index) {
    return names.get(index);
  }

  public Json getValue(int index) {
    return values.get(index);
  }

  /** Returns the member {@code name}, or null if it is absent. */
  public @Nullable Json findMember(String name) {
    int index = names.indexOf(name);
    return index < 0 ? null : values.get(index);
  }

  @Override
  public Json get(String name) {
    return requireNonNullElse(findMember(name), NULL);
  }

  @Override
  public JsonObject asObject() {
    return this;
  }

  /** Returns a copy without the member {@code name}. */
  public JsonObject withoutMember(String name) {
    Builder remainingMembers = Json.newObject();
    for (int i = 0; i < size(); i++) {
      remainingMembers.putIfPresent(getName(i), getName(i).equals(name) ? null : getValue(i));
    }
    return remainingMembers.build();
  }

  /** A builder that starts with these members. */
  public Builder toBuilder() {
    var builder = new Builder();
    for (int i = 0; i < size(); i++) {
      builder.put(getName(i), getValue(i));
    }
    return builder;
  }

  @Override
  void write(JsonWriter out, JsonWriter.Style style, int depth) {
    JsonObject ordered = style == JsonWriter.Style.CANONICAL ? sortMembers() : this;
    out.writeAscii('{');
    for (int i = 0; i < size(); i++) {
      out.writeItemSeparator(i, style, depth + 1);
      out.writeString(ordered.getName(i), style);
      out.writeAscii(style == JsonWriter.Style.PRETTY ? ": " : ":");
      ordered.getValue(i).write(out, style, depth + 1);
    }
    out.writeClosingBracket('}', size(), style, depth);
  }

  /** Sorts by UTF-16 code units, as RFC 8785 requires. The sort is stable for duplicate names. */
  private JsonObject sortMembers() {
    for (int i = 1; i < size(); i++) {
      if (getName(i - 1).compareTo(getName(i)) > 0) {
        var order = new Integer[size()];
        for (int j = 0; j < order.length; j++) {
          order[j] = j;
        }
        Arrays.sort(order, Comparator.comparing(this::getName));
        var sorted = new JsonObject(new ArrayList<>(size()), new ArrayList<>(size()));
        for (int index : order) {
          sorted.names.add(getName(index));
          sorted.values.add(getValue(index));
        }
        return sorted;
      }
    }
    return this;
  }

  @Override
  String getTypeName() {
    return "an object";
  }

  @Override
  public boolean equals(@Nullable Object other) {
    if (!(other instanceof JsonObject that)) {
      return false;
    }
    if (size() != that.size() || names.equals(that.names)) {
      return size() == that.size() && values.equals(that.values);
    }
    JsonObject sortedThis = sortMembers();
    JsonObject sortedThat = that.sortMembers();
    return sortedThis.names.equals(sortedThat.names) && sortedThis.values.equals(sortedThat.values);
  }

  @Override
  public int hashCode() {
    return sortMembers().names.hashCode();
  }

  /** Collects members. Putting a name again replaces its value. */
  public static final class Builder {
    private final Map<String, Json> members = new LinkedHashMap<>();

    Builder() {}

    public Builder put(String name, Json value) {
      members.put(name, value);
      return this;
    }

    public Builder put(String name, Builder value) {
      return put(name, value.build());
    }

    /** Puts a string, or JSON's null. */
    public Builder put(String name, @Nullable String value) {
      return put(name, Json.of(value));
    }

    /** Puts the JSON name of a constant, or JSON's null. */
    public Builder put(String name, @Nullable JsonEnum value) {
      return put(name, value == null ? null : value.getJsonName());
    }

    public Builder put(String name, long value) {
      return put(name, Json.of(value));
    }

    public Builder put(String name, boolean value) {
      return put(name, Json.of(value));
    }

    /** Puts a string, or omits the member if {@code value} is null. */
    public Builder putIfPresent(String name, @Nullable String value) {
      return value == null ? this : put(name, value);
    }

    /** Puts a value, or omits the member if {@code value} is null. */
    public Builder putIfPresent(String name, @Nullable Json value) {
      return value == null ? this : put(name, value);
    }

    public JsonObject build() {
      return new JsonObject(new ArrayList<>(members.keySet()), new ArrayList<>(members.values()));
    }
  }
}
