package dev.deedbook.api;

import static java.util.Objects.requireNonNull;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonEnum;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds a request record from a JSON object, for the command line and for Python alike.
 *
 * <p>A member has its component's name in snake case. The components of a nested record are members
 * of the same object. A missing or null member is null, false or an empty list. A {@link TextInput}
 * is a path, or an object with {@code text}. Any other value may be given as text, and a list of
 * one item as that item.
 */
public final class RequestDecoder {
  private final JsonObject members;
  private final Set<String> usedNames = new HashSet<>();

  private RequestDecoder(JsonObject members) {
    this.members = members;
  }

  /** Throws {@link InvalidRequestException} for an unknown member or a value of the wrong type. */
  public static <T extends Record> T decode(Class<T> type, JsonObject members) {
    var decoder = new RequestDecoder(members);
    T request = decoder.decodeRecord(type);
    for (int i = 0; i < members.size(); i++) {
      if (!decoder.usedNames.contains(members.getName(i))) {
        throw new InvalidRequestException(
            type.getSimpleName()
                + " has no member "
                + JsonException.quoteExcerpt(members.getName(i)));
      }
    }
    return request;
  }

  private <T> T decodeRecord(Class<T> type) {
    RecordComponent[] components = type.getRecordComponents();
    var types = new Class<?>[components.length];
    var values = new @Nullable Object[components.length];
    for (int i = 0; i < components.length; i++) {
      types[i] = components[i].getType();
      values[i] = decodeComponent(components[i]);
    }
    try {
      return type.getConstructor(types).newInstance(values);
    } catch (InvocationTargetException e) {
      throw OperationException.translateException(requireNonNull(e.getCause()));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(type + " has no public canonical constructor", e);
    }
  }

  private @Nullable Object decodeComponent(RecordComponent component) {
    Class<?> type = component.getType();
    if (type.isRecord() && type != TextInput.class) {
      return decodeRecord(type);
    }
    String name = toSnakeCase(component.getName());
    usedNames.add(name);
    Json value = members.get(name);
    String label = "--" + name.replace('_', '-');
    try {
      if (type == List.class) {
        List<Json> items =
            value.isNull()
                ? List.of()
                : value instanceof Json.Array ? value.asList() : List.of(value);
        // Parsing a generic signature is slow, so an absent list skips it.
        var decoded = new ArrayList<Object>();
        for (Json item : items) {
          var itemType =
              (Class<?>)
                  ((ParameterizedType) component.getGenericType()).getActualTypeArguments()[0];
          decoded.add(decodeValue(itemType, label, item));
        }
        return List.copyOf(decoded);
      }
      if (type == boolean.class) {
        return !value.isNull() && value.asBoolean();
      }
      return value.isNull() ? null : decodeValue(type, label, value);
    } catch (JsonException e) {
      throw new InvalidRequestException(label + ": " + e.getMessage(), e);
    }
  }

  private static Object decodeValue(Class<?> type, String label, Json value) {
    if (type == TextInput.class && value instanceof JsonObject) {
      return TextInput.fromText(value.get("text").asText());
    }
    String text =
        value instanceof Json.Integral || value instanceof Json.Decimal
            ? value.toString()
            : value.asText();
    if (type == String.class) {
      return text;
    } else if (type == Path.class) {
      return Path.of(text);
    } else if (type == TextInput.class) {
      return TextInput.fromFile(Path.of(text));
    } else if (type == Long.class) {
      return ValueParsers.parseInteger(label, text);
    } else if (type == Duration.class) {
      return ValueParsers.parseDuration(label, text);
    } else if (type == URI.class) {
      return ValueParsers.parseHttpUrl(label, text);
    } else if (type.getEnumConstants() instanceof JsonEnum[] constants) {
      return ValueParsers.parseChoice(label, text, constants);
    }
    throw new IllegalArgumentException(label + " has the unsupported type " + type.getName());
  }

  private static String toSnakeCase(String camelCase) {
    var name = new StringBuilder();
    for (int i = 0; i < camelCase.length(); i++) {
      char c = camelCase.charAt(i);
      name.append(Character.isUpperCase(c) ? "_" : "").append(Character.toLowerCase(c));
    }
    return name.toString();
  }
}
