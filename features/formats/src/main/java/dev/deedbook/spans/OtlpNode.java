package dev.deedbook.spans;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import java.util.List;

/**
 * One field of a request, in the same form for both encodings.
 *
 * @param text a scalar in JSON notation, without quotes
 * @param fields those of a message, with one node for each item of a repeated field
 */
record OtlpNode(OtlpField field, String text, List<OtlpNode> fields) {
  List<OtlpNode> getAll(OtlpField requested) {
    return fields.stream().filter(node -> node.field == requested).toList();
  }

  /** As in protobuf, the last occurrence wins, and an absent field has its default value. */
  OtlpNode get(OtlpField requested) {
    for (OtlpNode node : fields.reversed()) {
      if (node.field == requested) {
        return node;
      }
    }
    return new OtlpNode(requested, "", List.of());
  }

  /** A repeated KeyValue field, as an object. */
  JsonObject readKeyValues(OtlpField requested) {
    JsonObject.Builder object = Json.newObject();
    getAll(requested)
        .forEach(pair ->
            object.put(pair.get(OtlpField.KEY).text, pair.get(OtlpField.VALUE).readAnyValue()));
    return object.build();
  }

  /** An AnyValue, as plain JSON. */
  private Json readAnyValue() {
    if (fields.isEmpty()) {
      return Json.NULL;
    }
    OtlpNode variant = fields.getLast();
    return switch (variant.field) {
      case BOOL_VALUE -> Json.of(!variant.text.equals("false") && !variant.text.equals("0"));
      case INT_VALUE, DOUBLE_VALUE -> variant.parseNumber();
      case ARRAY_VALUE -> Json.arrayOf(variant.fields, OtlpNode::readAnyValue);
      case PAIRS_VALUE -> variant.readKeyValues(OtlpField.PAIRS);
      default -> Json.of(variant.text);
    };
  }

  /** A value that JSON cannot represent, such as NaN, stays a string. */
  private Json parseNumber() {
    try {
      return field == OtlpField.INT_VALUE
          ? Json.of(Long.parseLong(text))
          : Json.parse(Double.toString(Double.parseDouble(text)));
    } catch (NumberFormatException | JsonException e) {
      return Json.of(text);
    }
  }
}
