package dev.deedbook.record;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonKeywords;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.MemberCursor;
import java.util.ArrayList;
import java.util.List;

/**
 * Parses a record. Receipts and ledgers encode hashes and bytes differently, so subclasses read
 * those.
 */
public abstract class RecordReader {
  private static final JsonKeywords MEMBERS =
      new JsonKeywords(
          "author", "data", "evidence", "id", "kind", "refs", "schema", "space", "thread", "time");
  private static final JsonKeywords AUTHOR_MEMBERS = new JsonKeywords("id", "signature", "type");
  private static final JsonKeywords SIGNATURE_MEMBERS = new JsonKeywords("key_id", "sig");
  private static final JsonKeywords REF_MEMBERS = new JsonKeywords("target", "type");
  private static final Kind[] KINDS = Kind.values();
  private static final Role[] ROLES = Role.values();
  private static final Evidence[] EVIDENCE = Evidence.values();
  private static final Ref.Type[] REF_TYPES = Ref.Type.values();
  private static final JsonKeywords KIND_NAMES = JsonKeywords.of(KINDS);
  private static final JsonKeywords ROLE_NAMES = JsonKeywords.of(ROLES);
  private static final JsonKeywords EVIDENCE_NAMES = JsonKeywords.of(EVIDENCE);
  private static final JsonKeywords REF_TYPE_NAMES = JsonKeywords.of(REF_TYPES);

  protected RecordReader() {}

  protected abstract Digest readDigest(JsonReader in);

  protected abstract Digest readSchema(JsonReader in);

  protected abstract Bytes readPayload(JsonReader in);

  protected abstract Bytes readSignatureBytes(JsonReader in);

  /**
   * Reads one record, whose members may come in any order.
   *
   * @throws JsonException if the record is malformed or exceeds a limit
   */
  public final KernelRecord read(JsonReader in) {
    return read(in, new MemberOffsets());
  }

  /** The input offsets of the two members that the id does not cover. */
  static final class MemberOffsets {
    int nullSignatureEnd = -1;
    int idEnd;
    int idMemberStart;
  }

  final KernelRecord read(JsonReader in, MemberOffsets offsets) {
    Digest id = null;
    Digest space = null;
    Digest thread = null;
    Json time = null;
    Author author = null;
    Kind kind = null;
    Digest schema = null;
    Bytes data = null;
    List<Ref> refs = null;
    Evidence evidence = null;
    MemberCursor members = in.beginObject(MEMBERS);
    while (members.nextMember()) {
      switch (members.getName()) {
        case "author" -> author = readAuthor(in, offsets);
        case "data" -> data = readPayload(in);
        case "evidence" -> {
          evidence = EVIDENCE[in.readKeyword(EVIDENCE_NAMES)];
          offsets.idMemberStart = in.getPosition();
        }
        case "id" -> {
          id = readDigest(in);
          offsets.idEnd = in.getPosition();
        }
        case "kind" -> kind = KINDS[in.readKeyword(KIND_NAMES)];
        case "refs" -> refs = readRefs(in);
        case "schema" -> schema = readSchema(in);
        case "space" -> space = readDigest(in);
        case "thread" -> thread = readDigest(in);
        default -> time = in.readScalar();
      }
    }
    return new KernelRecord(
        members.requireMember(id, "id"),
        members.requireMember(space, "space"),
        members.requireMember(thread, "thread"),
        members.requireMember(time, "time").asUnsigned(),
        members.requireMember(author, "author"),
        members.requireMember(kind, "kind"),
        members.requireMember(schema, "schema"),
        members.requireMember(data, "data"),
        members.requireMember(refs, "refs"),
        members.requireMember(evidence, "evidence"));
  }

  private Author readAuthor(JsonReader in, MemberOffsets offsets) {
    String id = null;
    Role role = null;
    Author.Signature signature = null;
    MemberCursor members = in.beginObject(AUTHOR_MEMBERS);
    while (members.nextMember()) {
      switch (members.getName()) {
        case "id" -> id = in.readString();
        case "type" -> role = ROLES[in.readKeyword(ROLE_NAMES)];
        default -> {
          signature = in.tryConsumeNull() ? null : readSignature(in);
          offsets.nullSignatureEnd = signature == null ? in.getPosition() : -1;
        }
      }
    }
    return new Author(
        members.requireMember(id, "id"), members.requireMember(role, "type"), signature);
  }

  private Author.Signature readSignature(JsonReader in) {
    String keyId = null;
    Bytes bytes = null;
    MemberCursor members = in.beginObject(SIGNATURE_MEMBERS);
    while (members.nextMember()) {
      if (members.getName().equals("key_id")) {
        keyId = in.readString();
      } else {
        bytes = readSignatureBytes(in);
      }
    }
    return new Author.Signature(
        members.requireMember(keyId, "key_id"), members.requireMember(bytes, "sig"));
  }

  private List<Ref> readRefs(JsonReader in) {
    var refs = new ArrayList<Ref>();
    for (boolean hasNext = in.beginContainer('[', ']'); hasNext; hasNext = in.hasNextItem(']')) {
      if (refs.size() == KernelRecord.REFS_MAX) {
        throw in.createError("a record has more than " + KernelRecord.REFS_MAX + " references");
      }
      Digest target = null;
      Ref.Type type = null;
      MemberCursor members = in.beginObject(REF_MEMBERS);
      while (members.nextMember()) {
        if (members.getName().equals("target")) {
          target = readDigest(in);
        } else {
          type = REF_TYPES[in.readKeyword(REF_TYPE_NAMES)];
        }
      }
      refs.add(
          new Ref(members.requireMember(type, "type"), members.requireMember(target, "target")));
    }
    return refs;
  }
}
