package dev.deedbook.bundle;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.json.JsonReader;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.stream.OrderedPipeline;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Parses a bundle: the outline eagerly, and the items of its lists on demand. Malformed text throws
 * {@link JsonException}.
 */
final class BundleParser {
  private static final int BLOCK_BYTES = 256 << 10;

  /**
   * One item of a list.
   *
   * @param hashRecomputes whether the item is an event whose stated hash is correct
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  record Item(Json json, byte[] canonical, boolean hashRecomputes) {}

  /** A byte range of complete items, with the commas between them. */
  private record ByteRange(int from, int to) implements OrderedPipeline.Chunk {
    @Override
    public int byteCount() {
      return to - from;
    }
  }

  private final byte[] bytes;
  private final Map<BundleListType, List<ByteRange>> lists = new EnumMap<>(BundleListType.class);
  private final JsonObject outline;
  private int eventCount;

  /**
   * Whether to reject integers that a double cannot represent, since two of them could share a
   * hash.
   */
  private final boolean requiresSafeIntegers;

  BundleParser(byte[] bytes) {
    this.bytes = bytes;
    var in = new JsonReader(bytes, TextFiles.getBomLength(bytes), bytes.length);
    var members = new LinkedHashMap<String, ByteRange>();
    for (boolean more = in.beginContainer('{', '}'); more; more = in.hasNextItem('}')) {
      String name = in.readString();
      if (members.containsKey(name)) {
        throw in.createError("member " + JsonException.quoteExcerpt(name) + " appears twice");
      }
      in.expect(':');
      int from = in.getPosition();
      BundleListType list = BundleListType.findByMemberName(name);
      if (list != null && in.peek() == '[') {
        lists.put(list, splitList(list, in));
      } else {
        from = in.skipValue();
      }
      members.put(name, new ByteRange(from, in.getPosition()));
    }
    in.expectEnd();
    ByteRange version = members.get("version");
    requiresSafeIntegers =
        version != null && createReader(version).readValue().equals(Json.of(BundleFormat.VERSION));
    JsonObject.Builder outlineBuilder = Json.newObject();
    members.forEach((name, text) ->
        outlineBuilder.put(
            name,
            lists.containsKey(BundleListType.findByMemberName(name))
                ? Json.arrayOf()
                : readValue(createReader(text))));
    outline = outlineBuilder.build();
  }

  private List<ByteRange> splitList(BundleListType list, JsonReader in) {
    var ranges = new ArrayList<ByteRange>();
    for (boolean more = in.beginContainer('[', ']'); more; more = in.hasNextItem(']')) {
      int from = in.skipValue();
      boolean joins = !ranges.isEmpty() && ranges.getLast().byteCount() < BLOCK_BYTES;
      ranges.add(new ByteRange(joins ? ranges.removeLast().from : from, in.getPosition()));
      eventCount += list == BundleListType.EVENTS ? 1 : 0;
    }
    return ranges;
  }

  private JsonReader createReader(ByteRange range) {
    return new JsonReader(bytes, range.from, range.to);
  }

  private Json readValue(JsonReader in) {
    try {
      return requiresSafeIntegers ? in.readSafeValue() : in.readValue();
    } catch (JsonException e) {
      throw new JsonException(e.getProblem() + " (byte " + (in.getPosition() + 1) + ")");
    }
  }

  /** The bundle with its lists empty. */
  JsonObject getOutline() {
    return outline;
  }

  int getEventCount() {
    return eventCount;
  }

  /** Passes the items of a list to {@code sink} in order, on the calling thread. */
  void forEach(BundleListType list, Consumer<Item> sink) throws IOException {
    Iterator<ByteRange> ranges = lists.getOrDefault(list, List.of()).iterator();
    OrderedPipeline.<ByteRange, List<Item>>run(
        () -> ranges.hasNext() ? ranges.next() : null,
        range -> parse(list, range),
        items -> {
          items.forEach(sink);
          return true;
        });
  }

  private List<Item> parse(BundleListType list, ByteRange range) {
    var items = new ArrayList<Item>();
    JsonReader in = createReader(range);
    var text = new JsonWriter();
    do {
      Json json = readValue(in);
      boolean recomputes =
          list == BundleListType.EVENTS
              && json instanceof JsonObject event
              && BundleFormat.computeEventHash(event.withoutMember("hash"))
                  .equals(event.get("hash").asTextOrNull());
      items.add(new Item(json, text.truncate(0).writeCanonical(json).toBytes(), recomputes));
    } while (in.tryConsume(','));
    return items;
  }
}
