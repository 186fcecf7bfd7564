package dev.deedbook.prov;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.files.SpoolFile;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonWriter;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Writes the members of a PROV-JSON document. The format groups statements by type, so each group
 * is spooled to a temporary file, and the history is read only once.
 *
 * <p>A record yields about ten statements, so they are serialized immediately. Types, ids and
 * attribute names must be ASCII that needs no escaping.
 */
final class ProvSectionWriter implements Closeable {
  private final Map<String, SpoolFile> sections = new LinkedHashMap<>();
  private final JsonWriter text = new JsonWriter();
  private long relationCount;

  /** A statement that must be ended before the next is started. */
  final class StatementBuilder {
    private final SpoolFile section;
    private boolean hasMembers;

    private StatementBuilder(SpoolFile section) {
      this.section = section;
    }

    private JsonWriter startMember(String prefix, String name) {
      text.writeAscii(hasMembers ? ",\"" : "\"")
          .writeAscii(prefix)
          .writeAscii(name)
          .writeAscii("\":");
      hasMembers = true;
      return text;
    }

    /** Adds a {@code prov:} attribute whose value is an id or a time. */
    StatementBuilder addString(String name, String value) {
      startMember("prov:", name).writeAscii('"').writeAscii(value).writeAscii('"');
      return this;
    }

    /** Adds a {@code prov:} attribute whose value is a qualified name. */
    StatementBuilder addQualifiedName(String name, String qualified) {
      startMember("prov:", name)
          .writeAscii("{\"$\":\"")
          .writeAscii(qualified)
          .writeAscii("\",\"type\":\"xsd:QName\"}");
      return this;
    }

    StatementBuilder addLabel(String label) {
      startMember("prov:", "label").writeValue(Json.of(label));
      return this;
    }

    /** Adds each member as a {@code deedbook:} attribute. */
    StatementBuilder addAttributes(JsonObject attributes) {
      for (int i = 0; i < attributes.size(); i++) {
        startMember("deedbook:", attributes.getName(i)).writeValue(attributes.getValue(i));
      }
      return this;
    }

    void end() throws IOException {
      section.add(text.writeAscii('}'));
    }
  }

  /** Starts an entity, an activity or an agent. */
  StatementBuilder startElement(String type, String id) throws IOException {
    text.truncate(0).writeAscii(",\n");
    SpoolFile section = sections.get(type);
    if (section == null) {
      section = new SpoolFile();
      sections.put(type, section);
      text.writeString(type).writeAscii(":{\n");
    }
    text.writeAscii('"').writeAscii(id).writeAscii("\":{");
    return new StatementBuilder(section);
  }

  /** Starts a relation, under a blank identifier. */
  StatementBuilder startRelation(String type) throws IOException {
    return startElement(type, "_:r" + ++relationCount);
  }

  void writeDocument(JsonObject prefixes, OutputStream out) throws IOException {
    out.write(text.truncate(0).writeAscii("{\"prefix\":").writeValue(prefixes).toBytes());
    for (SpoolFile section : sections.values()) {
      section.openInputStream().transferTo(out);
      out.write('}');
    }
    out.write("}\n".getBytes(UTF_8));
    out.flush();
  }

  @Override
  public void close() throws IOException {
    for (SpoolFile section : sections.values()) {
      section.close();
    }
  }
}
