package dev.deedbook.json;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decodes an object into typed values. Each error names its member, and a member that the caller
 * does not read is an error.
 *
 * <p>It accepts the same input as the reference verifier's decoder, since that can determine a
 * reason code: optional members may be absent, an array may list the members in the order in which
 * they are read, and a constant may be written as {@code {"Name":null}}.
 */
public final class MemberReader {
  private final Json source;
  private final @Nullable MemberReader parent;
  private int requestedCount;
  private int foundCount;
  private boolean isNormalForm = true;
  private @Nullable RequestedName lastRequested;

  private record RequestedName(String name, @Nullable RequestedName previous) {
    static boolean contains(@Nullable RequestedName requested, String name) {
      return requested != null
          && (requested.name.equals(name) || contains(requested.previous, name));
    }
  }

  private MemberReader(Json source, @Nullable MemberReader parent) {
    this.source = source;
    this.parent = parent;
  }

  /** Decodes {@code object} with {@code reader}, which must read every member. */
  public static <T> T read(Json object, Function<MemberReader, T> reader) {
    return new MemberReader(object, null).readAll(reader);
  }

  /**
   * Like {@link #read}, but returns null unless the input is in normal form, meaning that encoding
   * the result reproduces it.
   */
  public static <T> @Nullable T readIfNormalForm(Json object, Function<MemberReader, T> reader) {
    var members = new MemberReader(object, null);
    T value = members.readAll(reader);
    return members.isNormalForm ? value : null;
  }

  /** Decodes an object that is nested in this one. */
  public <T> T readNested(Json object, Function<MemberReader, T> reader) {
    return new MemberReader(object, this).readAll(reader);
  }

  private <T> T readAll(Function<MemberReader, T> reader) {
    int size = source instanceof Json.Array ? source.asList().size() : source.asObject().size();
    T value = reader.apply(this);
    for (int i = 0; foundCount < size; i++) {
      String name =
          source instanceof JsonObject object ? object.getName(i) : "#" + (foundCount + 1);
      if (!RequestedName.contains(lastRequested, name)) {
        throw new JsonException("unknown member " + JsonException.quoteExcerpt(name));
      }
    }
    return value;
  }

  /** Records that the input is decodable, but differs from the encoding of its value. */
  private void markNotNormalForm() {
    for (MemberReader level = this; level != null; level = level.parent) {
      level.isNormalForm = false;
    }
  }

  private @Nullable Json consumeMember(String name) {
    lastRequested = new RequestedName(name, lastRequested);
    Json value;
    if (source instanceof JsonObject object) {
      value = object.findMember(name);
    } else {
      markNotNormalForm();
      value = requestedCount < source.asList().size() ? source.asList().get(requestedCount) : null;
    }
    requestedCount++;
    foundCount += value == null ? 0 : 1;
    return value;
  }

  private static <T> T convertMember(String name, Json value, Function<Json, T> reader) {
    try {
      return reader.apply(value);
    } catch (JsonException e) {
      throw new JsonException(name + ": " + e.getMessage(), e);
    }
  }

  /** Reads a required member. */
  public <T> T get(String name, Function<Json, T> reader) {
    Json value = consumeMember(name);
    if (value == null) {
      throw new JsonException("member \"" + name + "\" is missing");
    }
    return convertMember(name, value, reader);
  }

  /** Reads a member whose normal form for no value is JSON's null. */
  public <T> @Nullable T getNullable(String name, Function<Json, T> reader) {
    Json value = consumeMember(name);
    if (value == null) {
      markNotNormalForm();
    }
    return value == null || value.isNull() ? null : convertMember(name, value, reader);
  }

  /** Reads a member whose normal form for no value is omission. */
  public <T> @Nullable T getOptional(String name, Function<Json, T> reader) {
    Json value = consumeMember(name);
    if (value != null && value.isNull()) {
      markNotNormalForm();
    }
    return value == null || value.isNull() ? null : convertMember(name, value, reader);
  }

  /** Reads a member, or returns the default value if it is absent. */
  public <T> T getOrDefault(String name, Function<Json, T> reader, T defaultValue) {
    Json value = consumeMember(name);
    if (value == null) {
      markNotNormalForm();
    }
    return value == null ? defaultValue : convertMember(name, value, reader);
  }

  public String getText(String name) {
    return get(name, Json::asText);
  }

  public @Nullable String getNullableText(String name) {
    return getNullable(name, Json::asText);
  }

  public <T> T getObject(String name, Function<MemberReader, T> reader) {
    return get(name, value -> readNested(value, reader));
  }

  /** A reader for an array of objects. */
  public <T> Function<Json, List<T>> createListReader(Function<MemberReader, T> reader) {
    return array -> array.asList(item -> readNested(item, reader));
  }

  public <E extends JsonEnum> E getEnum(String name, E[] constants) {
    return get(name, createEnumReader(constants));
  }

  /** A reader for one of an enum's constants. */
  public <E extends JsonEnum> Function<Json, E> createEnumReader(E[] constants) {
    return value -> {
      if (value instanceof JsonObject tagged && tagged.size() == 1 && tagged.getValue(0).isNull()) {
        markNotNormalForm();
        return JsonEnum.parse(constants, tagged.getName(0));
      }
      return JsonEnum.parse(constants, value.asText());
    };
  }
}
