package dev.deedbook.bundle;

import com.code_intelligence.jazzer.junit.FuzzTest;
import dev.deedbook.crypto.Digest;
import dev.deedbook.fuzz.FuzzFixture;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;

class BundleFuzzTest extends FuzzFixture {
  /**
   * Also recomputes the input's hashes, since a fuzzer cannot guess them to reach the later checks.
   */
  @FuzzTest
  void bundle(byte[] input) throws IOException {
    Bundles.verify(writeFile("bundle.json", input));
    tryParse(() -> {
      JsonObject sealed = recomputeHashes(Json.parse(input).asObject());
      Bundles.verify(writeFile("bundle.json", sealed.toCanonicalBytes()));
    });
  }

  private static JsonObject recomputeHashes(JsonObject draft) {
    var events = new ArrayList<Json>();
    String previousHash = null;
    for (Json event : draft.get("events").asList()) {
      JsonObject.Builder linked =
          event.asObject().withoutMember("hash").toBuilder().put("previousHash", previousHash);
      previousHash = Digest.sha256(linked.build()).hex();
      events.add(linked.put("hash", previousHash).build());
    }
    JsonObject.Builder hashes =
        Json.newObject().put("algorithm", "sha256").put("eventChainHead", previousHash);
    JsonObject.Builder bundle =
        draft.toBuilder().put("events", Json.arrayOf(events, event -> event)).put("hashes", hashes);
    return bundle
        .put("hashes", hashes.put("bundleSha256", Digest.sha256(bundle.build()).hex()))
        .build();
  }
}
