package dev.deedbook.spans;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Digest;
import dev.deedbook.entry.Content;
import dev.deedbook.event.AgentEvent;
import dev.deedbook.event.ContentFactory;
import dev.deedbook.event.JsonSpan;
import dev.deedbook.event.MessageAuthor;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.redact.Redactor;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates requests, and remembers recent traces from one to the next. Not thread-safe. */
final class SpanTranslator {
  private static final String PROGRAM = "otlp";

  /** A service's name becomes an actor's, so it must not be that of a party with another role. */
  private static final Pattern SERVICE =
      Pattern.compile(
          "(?!(?:user|tools|guard|other-agent|agent-program|task-scheduler|claim-check|program-notice)$)\\w[\\w.-]{0,63}");

  private record PositionedSpan(Span span, SpanAncestry.Position position) {}

  private final ContentFactory contents;
  private final TraceSessionCache sessions;
  private final OutcomeJoiner joiner;

  SpanTranslator(Redactor redactor, TraceSessionCache sessions) {
    contents = new ContentFactory(redactor);
    this.sessions = sessions;
    joiner = sessions.createJoiner();
  }

  OtlpTraceCodec.Batch translateRequest(byte[] body, OtlpTraceCodec.Encoding encoding) {
    var request = new RequestState();
    List<Span> spans = request.decodeSpans(OtlpRequestDecoder.decode(body, encoding));
    List<AgentEvent> events = request.translate(joiner.join(spans));
    int outcomeSpanCount = (int) spans.stream().filter(ClaudeCodeConvention::isOutcomeSpan).count();
    int otherCount = (int) spans.stream().filter(span -> !hasEvents(span)).count();
    return new OtlpTraceCodec.Batch(
        events,
        request.spanCount,
        otherCount - outcomeSpanCount,
        outcomeSpanCount,
        request.rejectedCount,
        request.reason);
  }

  /** Returns the events of the outcome spans that still await their parents. */
  List<AgentEvent> translateUnjoined() {
    return new RequestState().translate(joiner.synthesizeMissingParents());
  }

  private static boolean hasEvents(Span span) {
    return span.getKind() != Span.Kind.OTHER
        || !SpanConvention.selectConvention(span).readDeniedCalls(span).isEmpty();
  }

  private final class RequestState {
    private final List<AgentEvent> events = new ArrayList<>();
    private final Map<List<String>, String> modelsByAgent = new HashMap<>();
    private int spanCount;
    private int rejectedCount;
    private @Nullable String reason;

    List<AgentEvent> translate(List<Span> spans) {
      var lineage = new SpanAncestry(spans, sessions);
      List<PositionedSpan> sortedSpans =
          spans.stream()
              .filter(SpanTranslator::hasEvents)
              .map(span -> new PositionedSpan(span, lineage.resolvePosition(span)))
              .sorted(
                  Comparator.comparingLong(
                          (PositionedSpan positioned) -> positioned.span.startNanos())
                      .thenComparingInt(positioned -> positioned.position.depth()))
              .toList();
      for (PositionedSpan positioned : sortedSpans) {
        try {
          events.addAll(translateSpan(positioned));
        } catch (JsonException e) {
          reject(positioned.span.id(), e.getProblem());
        }
      }
      var seen = new HashSet<List<Object>>();
      return SpanEventSorter.sortEvents(events).stream()
          .filter(event -> isFirstOccurrence(event, seen))
          .toList();
    }

    List<Span> decodeSpans(List<OtlpNode> resources) {
      var spans = new ArrayList<Span>();
      for (OtlpNode resource : resources) {
        JsonObject attributes =
            resource.get(OtlpField.RESOURCE).readKeyValues(OtlpField.RESOURCE_ATTRIBUTES);
        JsonObject.Builder used = Json.newObject();
        Span.RESOURCE_ATTRIBUTES.forEach(name -> used.put(name, attributes.get(name)));
        JsonObject shared = used.build();
        for (OtlpNode scope : resource.getAll(OtlpField.SCOPE_SPANS)) {
          String scopeName = scope.get(OtlpField.SCOPE).get(OtlpField.SCOPE_NAME).text();
          for (OtlpNode span : scope.getAll(OtlpField.SPANS)) {
            spanCount++;
            try {
              spans.add(Span.of(span, shared, scopeName));
            } catch (InvalidOtlpException e) {
              reject(String.valueOf(spanCount), String.valueOf(e.getMessage()));
            } catch (JsonException e) {
              reject(String.valueOf(spanCount), e.getProblem());
            }
          }
        }
      }
      return spans;
    }

    private void reject(String span, String problem) {
      if (rejectedCount++ == 0) {
        reason = "span " + span + ": " + problem;
      }
    }

    private List<AgentEvent> translateSpan(PositionedSpan positioned) {
      Span span = positioned.span;
      String subAgent = positioned.position.subAgent();
      List<String> agentKey = List.of(span.traceId(), requireNonNullElse(subAgent, ""));
      if (!span.getModel().isEmpty()) {
        modelsByAgent.put(agentKey, span.getModel());
      }
      String program =
          SERVICE.matcher(span.getServiceName()).matches() ? span.getServiceName() : PROGRAM;
      var session =
          AgentEvent.Identity.of(sessions.putIfAbsent(span.id(), positioned.position.session()));
      String model = modelsByAgent.get(agentKey);
      LongFunction<AgentEvent.Origin> origins =
          nanos ->
              new AgentEvent.Origin(
                  program, session, subAgent, toInstant(nanos), model, span.traceId());
      var spanEvents = new ArrayList<AgentEvent>();
      if (span.getKind() == Span.Kind.AGENT || span.getKind() == Span.Kind.MODEL) {
        spanEvents.addAll(
            translateMessages(
                span, origins.apply(span.startNanos()), origins.apply(span.endNanos())));
      }
      spanEvents.addAll(new CallTranslator(contents, span, origins).translate());
      return spanEvents;
    }
  }

  /**
   * Messages have no ids, and an agent span repeats its model span's, so a text hash identifies
   * them.
   */
  private List<AgentEvent> translateMessages(
      Span span, AgentEvent.Origin start, AgentEvent.Origin end) {
    var messages = new ArrayList<AgentEvent>();
    SpanConvention convention = SpanConvention.selectConvention(span);
    for (String text : convention.readPrompts(span)) {
      Digest textHash = AgentEvent.hashText(text);
      var identity = new AgentEvent.Identity(span.traceId(), textHash);
      MessageAuthor author = convention.findPromptAuthor(text, MessageAuthor.getDefault(start));
      if (author != null) {
        messages.add(
            new AgentEvent.Prompt(start, identity, textHash, createTextContent(text), author));
      }
    }
    for (String text : SpanMessageExtractor.extractReplies(span)) {
      Digest textHash = AgentEvent.hashText(text);
      var identity = new AgentEvent.Identity(span.traceId(), textHash);
      messages.add(new AgentEvent.Reply(end, identity, textHash, createTextContent(text)));
    }
    return messages;
  }

  private Content createTextContent(String text) {
    return contents.createMessage(JsonSpan.of(Json.of(text)), null);
  }

  /**
   * A hook's record of a prompt or reply deduplicates only one event, so repeats are dropped here.
   */
  private static boolean isFirstOccurrence(AgentEvent event, Set<List<Object>> seen) {
    AgentEvent.Identity session = event.origin().session();
    return switch (event) {
      case AgentEvent.Prompt prompt -> seen.add(List.of("prompt", session, prompt.identity()));
      case AgentEvent.Reply reply -> seen.add(List.of("reply", session, reply.identity()));
      default -> true;
    };
  }

  private static @Nullable Instant toInstant(long nanos) {
    return nanos == 0 ? null : Instant.EPOCH.plusNanos(nanos);
  }
}
