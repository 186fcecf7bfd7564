package dev.deedbook.json;

import java.util.StringJoiner;

/** An enum whose JSON names are in PascalCase. */
public interface JsonEnum {
  /** The name of the constant. */
  String name();

  /** Returns the name of this constant in JSON. */
  default String getJsonName() {
    return JsonEnumNames.getPascalCase(name());
  }

  /** An enum whose JSON names are in snake_case. */
  interface SnakeCase extends JsonEnum {
    @Override
    default String getJsonName() {
      return JsonEnumNames.getSnakeCase(name());
    }
  }

  /** Returns the element of {@code constants} with the given JSON name. */
  static <E extends JsonEnum> E parse(E[] constants, String jsonName) {
    for (E constant : constants) {
      if (constant.getJsonName().equals(jsonName)) {
        return constant;
      }
    }
    var validNames = new StringJoiner(", ");
    for (E constant : constants) {
      validNames.add(constant.getJsonName());
    }
    throw new JsonException(JsonException.quoteExcerpt(jsonName) + " is not one of " + validNames);
  }
}
