package dev.deedbook.spans;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Joins each of Claude Code's tool spans with the child span that states its outcome, also across
 * requests. A span stays cached after a join, because a request that fails is sent again.
 */
record OutcomeJoiner(SpanCache cache, String sender) {
  /**
   * Returns {@code spans} with the outcomes attached, followed by the tool spans of earlier
   * requests whose outcome is in this one.
   */
  List<Span> join(List<Span> spans) {
    Map<String, Span> outcomesByParent = new LinkedHashMap<>();
    for (Span span : spans) {
      if (ClaudeCodeConvention.isOutcomeSpan(span) && !span.parentId().isEmpty()) {
        outcomesByParent.put(span.parentId(), span);
      }
    }
    Map<String, Span> unjoined = new LinkedHashMap<>(outcomesByParent);
    var toolSpanIds = new HashSet<String>();
    var joined = new ArrayList<Span>(spans.size());
    for (Span span : spans) {
      if (!span.name().equals(ClaudeCodeConvention.TOOL_SPAN)) {
        joined.add(span);
        continue;
      }
      // Repeats of one tool span must not multiply its outcome.
      if (!toolSpanIds.add(span.id())) {
        continue;
      }
      unjoined.remove(span.id());
      Span outcome = outcomesByParent.get(span.id());
      if (outcome == null) {
        // Writing before reading lets one of two concurrent requests see the other's span.
        cache.put(new SpanCache.Key(sender, span.id(), false), span);
        outcome = cache.get(new SpanCache.Key(sender, span.id(), true));
      }
      joined.add(outcome == null ? span : span.withOutcomeSpan(outcome));
    }
    for (Span outcome : unjoined.values()) {
      cache.put(new SpanCache.Key(sender, outcome.parentId(), true), outcome);
      Span parent = cache.get(new SpanCache.Key(sender, outcome.parentId(), false));
      if (parent != null) {
        joined.add(parent.withOutcomeSpan(outcome));
      }
    }
    return joined;
  }

  /**
   * Returns a substitute tool span for each cached outcome whose parent never arrived. It has the
   * parent's identity but no input. An outcome that leaves its call open gets none, so that a later
   * import of the parent can still record the input.
   */
  List<Span> synthesizeMissingParents() {
    var parents = new ArrayList<Span>();
    for (SpanCache.Key key : cache.listKeys()) {
      Span outcome = key.isOutcome() && key.sender().equals(sender) ? cache.get(key) : null;
      if (outcome != null
          && outcome.hasAnyAttribute("gen_ai.tool.call.id")
          && cache.get(new SpanCache.Key(sender, key.toolSpanId(), false)) == null) {
        Span parent = outcome.synthesizeParent(ClaudeCodeConvention.TOOL_SPAN);
        if (SpanConvention.selectConvention(parent).readResult(parent).status()
            != CallResult.Status.OPEN) {
          parents.add(parent);
        }
      }
    }
    return parents;
  }
}
