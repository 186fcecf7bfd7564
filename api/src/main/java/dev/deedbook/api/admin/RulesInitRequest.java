package dev.deedbook.api.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.MissingInputException;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationException;
import dev.deedbook.api.OutputFormats;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.api.ValueParsers;
import dev.deedbook.crypto.Digest;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.json.JsonException;
import dev.deedbook.kernel.Rules;
import dev.deedbook.record.Role;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Builds rules that meet bellbook-core-v1. It uses no ledger.
 *
 * @param author the actors, each as {@code ID:ROLE}
 * @param admin the actors who may retract any record
 * @param reaffirmer if not empty, the only actors who may reaffirm a selection
 * @param authorKey public keys to pin, each as {@code ID:HEX}
 * @param signed whether decisions require a signature
 * @param maxContext the maximum number of records in a context; the default is 200
 * @param out a file to write the rules to
 * @param force whether to replace {@code out} even if it holds no rules
 */
@GenerateBuilder
public record RulesInitRequest(
    List<String> author,
    List<String> admin,
    List<String> reaffirmer,
    List<String> authorKey,
    boolean signed,
    @Nullable Long maxContext,
    @Nullable Path out,
    boolean force)
    implements Operation<RulesResult> {
  private static final long DEFAULT_MAX_CONTEXT = 200;

  public RulesInitRequest {
    RequestChecks.require(!author.isEmpty(), "--author is missing");
    maxContext =
        RequestChecks.requireInRange(
            "max-context", maxContext, 0, 0xffff_ffffL, DEFAULT_MAX_CONTEXT);
  }

  @Override
  public RulesResult execute(OperationContext context) {
    Rules rules = buildRules();
    if (out != null) {
      try {
        context
            .resolveOutputFile(out, OutputFormats.RULES, force)
            .write(stream -> stream.write(rules.toJson().toString().getBytes(UTF_8)));
      } catch (IOException | OperationException e) {
        // Bellbook reports an unwritable output with this exit code.
        throw new MissingInputException(OperationException.translateException(e).getMessage(), e);
      }
    }
    return new RulesResult(rules);
  }

  private Rules buildRules() {
    Rules.Builder rules = Rules.baselineBuilder().contextRecordsMax(requireNonNull(maxContext));
    var actors = new HashSet<String>();
    for (String pair : author) {
      String id = parseActorId(pair, "--author needs ID:ROLE");
      actors.add(id);
      rules.actor(
          id, ValueParsers.parseChoice("a role", pair.substring(id.length() + 1), Role.values()));
    }
    admin.forEach(id -> rules.admin(requireDeclared(id, actors)));
    reaffirmer.forEach(id -> rules.reaffirmer(requireDeclared(id, actors)));
    for (String pair : authorKey) {
      String id = parseActorId(pair, "--author-key needs ID:HEX");
      Digest key = Digest.fromHexOrNull(pair.substring(id.length() + 1));
      if (key == null) {
        throw new InvalidRequestException(
            "--author-key needs a public key of 64 lower-case hex digits");
      }
      rules.pin(requireDeclared(id, actors), new PublicKey(key).requireLargeOrder());
    }
    return (signed ? rules.requireSignatures(Rules.DECISION_KINDS) : rules).build();
  }

  private static String parseActorId(String pair, String expectedSyntax) {
    int colonIndex = pair.lastIndexOf(':');
    RequestChecks.require(
        colonIndex > 0, expectedSyntax + ", not " + JsonException.quoteExcerpt(pair));
    return pair.substring(0, colonIndex);
  }

  private static String requireDeclared(String id, Set<String> actors) {
    RequestChecks.require(
        actors.contains(id), JsonException.quoteExcerpt(id) + " needs an --author too");
    return id;
  }
}
