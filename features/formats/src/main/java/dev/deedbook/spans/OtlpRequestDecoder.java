package dev.deedbook.spans;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.WireFormat;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonReader;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/** Decodes one export request, of bounded depth and size. */
final class OtlpRequestDecoder {
  private static final int DEPTH_MAX = 100;

  /** A field can take two bytes encoded and fifty in memory, so a byte limit is not enough. */
  private static final int FIELDS_MAX = 4_000_000;

  private int fieldCount;

  private OtlpRequestDecoder() {}

  /** Returns the ResourceSpans of the request in {@code body}. */
  static List<OtlpNode> decode(byte[] body, OtlpTraceCodec.Encoding encoding) {
    if (body.length > OtlpTraceCodec.BODY_BYTES_MAX) {
      throw new InvalidOtlpException(
          "the request is larger than " + (OtlpTraceCodec.BODY_BYTES_MAX >> 20) + " MiB");
    }
    try {
      if (encoding == OtlpTraceCodec.Encoding.PROTOBUF) {
        return new OtlpRequestDecoder()
            .decodeMessage(CodedInputStream.newInstance(body), OtlpField.Type.REQUEST, 0);
      }
      JsonReader in =
          new JsonReader(body, TextFiles.getBomLength(body), body.length).withTolerantDialect();
      List<OtlpNode> resources =
          new OtlpRequestDecoder().decodeMessage(in, OtlpField.Type.REQUEST, 0);
      in.expectEnd();
      return resources;
    } catch (JsonException e) {
      throw new InvalidOtlpException(String.valueOf(e.getMessage()), e);
    } catch (IOException e) {
      throw new InvalidOtlpException("invalid OTLP protobuf: " + e.getMessage(), e);
    }
  }

  private List<OtlpNode> decodeMessage(JsonReader in, OtlpField.Type type, int depth) {
    checkDepth(depth);
    var fields = new ArrayList<OtlpNode>(2);
    boolean anyKnown = false;
    String unknown = null;
    for (boolean more = in.beginContainer('{', '}'); more; more = in.hasNextItem('}')) {
      String name = in.readString();
      in.expect(':');
      OtlpField field = OtlpField.findByName(type, name);
      anyKnown |= field != null;
      if (field == null) {
        unknown = name;
        in.skipValue();
      } else if (field.type.isMessage() && in.peek() == '[') {
        for (boolean item = in.beginContainer('[', ']'); item; item = in.hasNextItem(']')) {
          fields.add(decodeValue(in, field, depth));
        }
      } else if (!in.tryConsumeNull()) {
        fields.add(decodeValue(in, field, depth));
      }
    }
    if (depth == 0 && !anyKnown && unknown != null) {
      throw new InvalidOtlpException(
          "the request has " + JsonException.quoteExcerpt(unknown) + " but no \"resourceSpans\"");
    }
    return fields;
  }

  private OtlpNode decodeValue(JsonReader in, OtlpField field, int depth) {
    boolean isMessage = field.type.isMessage();
    if (isMessage != (in.peek() == '{') && in.peek() >= 0) {
      throw in.createError(
          field.jsonName + (isMessage ? " must hold objects" : " must not be an object"));
    }
    if (isMessage) {
      return createNode(field, "", decodeMessage(in, field.type, depth + 1));
    }
    return createNode(
        field, in.peek() == '"' ? in.readString() : in.readScalar().toString(), List.of());
  }

  private List<OtlpNode> decodeMessage(CodedInputStream in, OtlpField.Type type, int depth)
      throws IOException {
    checkDepth(depth);
    var fields = new ArrayList<OtlpNode>(2);
    boolean anyUnknown = false;
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      OtlpField field = OtlpField.findByNumber(type, WireFormat.getTagFieldNumber(tag));
      int wireType = WireFormat.getTagWireType(tag);
      if (wireType == WireFormat.WIRETYPE_START_GROUP
          || wireType == WireFormat.WIRETYPE_END_GROUP) {
        throw new IOException("groups are not supported");
      } else if (field == null) {
        anyUnknown = true;
        in.skipField(tag);
      } else if (wireType != getWireType(field.type)) {
        throw new IOException(field.jsonName + " has the wrong wire type");
      } else if (field.type.isMessage()) {
        int outer = in.pushLimit(in.readRawVarint32());
        fields.add(createNode(field, "", decodeMessage(in, field.type, depth + 1)));
        in.popLimit(outer);
      } else {
        fields.add(createNode(field, decodeScalar(in, field.type), List.of()));
      }
    }
    if (depth == 0 && anyUnknown && fields.isEmpty()) {
      throw new IOException("the request has fields, but no resourceSpans");
    }
    return fields;
  }

  private static int getWireType(OtlpField.Type type) {
    return switch (type) {
      case VARINT -> WireFormat.WIRETYPE_VARINT;
      case FIXED, DOUBLE -> WireFormat.WIRETYPE_FIXED64;
      default -> WireFormat.WIRETYPE_LENGTH_DELIMITED;
    };
  }

  private static String decodeScalar(CodedInputStream in, OtlpField.Type type) throws IOException {
    return switch (type) {
      case VARINT -> Long.toString(in.readInt64());
      case FIXED -> Long.toUnsignedString(in.readFixed64());
      case DOUBLE -> Double.toString(in.readDouble());
      case BYTES -> Base64.getEncoder().encodeToString(in.readByteArray());
      default -> in.readString();
    };
  }

  private OtlpNode createNode(OtlpField field, String text, List<OtlpNode> fields) {
    if (++fieldCount > FIELDS_MAX) {
      throw new InvalidOtlpException(
          "the request has more than " + FIELDS_MAX + " fields; send smaller batches");
    }
    return new OtlpNode(field, text, fields);
  }

  private static void checkDepth(int depth) {
    if (depth > DEPTH_MAX) {
      throw new InvalidOtlpException(
          "the request's messages are nested more than " + DEPTH_MAX + " deep");
    }
  }
}
