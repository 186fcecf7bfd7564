package dev.deedbook.bernstein;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonWriter;
import dev.deedbook.pythonjson.PythonJson;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A run's agents and their tool calls, digested as Bernstein's exporter does for TRACE records. */
public final class ToolTranscriptDigester {
  /**
   * The {@code tool_call} rows of a run or an agent. The exporter omits an agent's if it has none.
   *
   * @param digest null if a call contains NaN, an infinity or a lone surrogate
   */
  public record Transcript(@Nullable Digest digest, long callCount) {}

  private final List<String> spawned;
  private final Transcript run;
  private final Map<String, Transcript> byAgent = new HashMap<>();

  private ToolTranscriptDigester(Collector collected) {
    spawned = List.copyOf(collected.spawned);
    run = collected.run.finish();
    collected.byAgent.forEach((agent, calls) -> byAgent.put(agent, calls.finish()));
  }

  /** The ids in the {@code agent_spawned} rows, in order and each once. */
  public List<String> getSpawnedAgents() {
    return spawned;
  }

  /** All calls, which is what the one record of a run without spawned agents states. */
  public Transcript getRunTranscript() {
    return run;
  }

  /** The calls that carry this {@code agent_id}. */
  public Transcript getAgentTranscript(String agentId) {
    Transcript found = byAgent.get(agentId);
    return found != null ? found : new TranscriptHasher().finish();
  }

  static final class Collector {
    private final Set<String> spawned = new LinkedHashSet<>();
    private final TranscriptHasher run = new TranscriptHasher();
    private final Map<String, TranscriptHasher> byAgent = new HashMap<>();

    void addRow(JournalRow row) {
      String agent = row.getAgentId();
      if (agent != null && row.getEvent().equals("agent_spawned")) {
        spawned.add(agent);
      }
      if (row.isToolCall()) {
        JsonWriter call = serializeCall(row);
        run.add(call);
        if (agent != null) {
          byAgent.computeIfAbsent(agent, _ -> new TranscriptHasher()).add(call);
        }
      }
    }

    private static @Nullable JsonWriter serializeCall(JournalRow call) {
      try {
        return PythonJson.writeJcs(call.getPayloadWithout("event"), new JsonWriter());
      } catch (JsonException noCanonicalForm) {
        return null;
      }
    }

    ToolTranscriptDigester finish() {
      return new ToolTranscriptDigester(this);
    }
  }

  /** The incremental hash of a JSON array of calls. */
  private static final class TranscriptHasher {
    private final MessageDigest hash = Digest.newSha256();
    private long count;
    private boolean computable = true;

    TranscriptHasher() {
      hash.update((byte) '[');
    }

    void add(@Nullable JsonWriter call) {
      if (count++ > 0) {
        hash.update((byte) ',');
      }
      if (call == null) {
        computable = false;
      } else {
        hash.update(call.getBuffer(), 0, call.length());
      }
    }

    Transcript finish() {
      return new Transcript(
          computable ? Digest.fromBytes(hash.digest(new byte[] {']'})) : null, count);
    }
  }
}
