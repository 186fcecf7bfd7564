package dev.deedbook.api.decisions;

import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.GenerateBuilder;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationContext;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.RequestChecks;
import dev.deedbook.decision.Baseline;
import dev.deedbook.decision.CheckConstraints;
import dev.deedbook.decision.CommandLine;
import dev.deedbook.kernel.Proposal;
import dev.deedbook.kernel.RecordRow;
import dev.deedbook.ledger.Actors;
import dev.deedbook.payload.Requirement;
import dev.deedbook.propose.Propose;
import dev.deedbook.record.Kind;
import dev.deedbook.record.Role;
import dev.deedbook.redact.Redactor;
import dev.deedbook.source.Git;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Records one thing that a request requires.
 *
 * @param command the only command whose check can meet it
 * @param protect files, directories or globs that a check takes from {@code base}
 */
@GenerateBuilder
public record RequirementAddRequest(
    String key,
    String description,
    @Nullable String request,
    boolean optional,
    @Nullable String command,
    List<String> protect,
    @Nullable String base,
    @Nullable String expectedEvidence,
    Requirement.@Nullable Provenance provenance,
    RecordOptions options)
    implements Operation<CommitResult> {
  public RequirementAddRequest {
    RequestChecks.requirePresent(key, "key");
    RequestChecks.requirePresent(description, "description");
    RequestChecks.require(
        !key.isEmpty() && !description.isEmpty(), "the key and the description must not be empty");
    RequestChecks.require(command == null || !command.isBlank(), "--command must not be empty");
    options = requireNonNullElse(options, RecordOptions.DEFAULTS);
  }

  @Override
  public CommitResult execute(OperationContext context) throws IOException {
    Redactor redactor = context.getLedger().createOptions().createRedactor();
    return new DecisionWriter(context, options).commit(scope -> createProposal(scope, redactor));
  }

  private Proposal createProposal(DecisionScope scope, Redactor redactor) throws IOException {
    String author = scope.resolveAuthor(Kind.REQUIREMENT, Actors.USER);
    Role role = scope.getRules().getRoles().getOrDefault(author, Role.USER);
    Requirement.Provenance roleProvenance = Requirement.Provenance.of(role);
    if (!Kind.REQUIREMENT.allowsRole(role)
        || (provenance != null && provenance != roleProvenance)) {
      throw new OperationFailedException(
          "an author in the role "
              + role.getJsonName()
              + " cannot state "
              + (Kind.REQUIREMENT.allowsRole(role) ? "that provenance" : "a requirement"));
    }
    RecordRow requestRow = scope.resolveRequest(request);
    return Propose.requirement(requestRow.getId(), key, description)
        .required(!optional)
        .expectedEvidence(createConstraints(scope, requestRow).encode(expectedEvidence, redactor))
        .provenance(roleProvenance)
        .by(author);
  }

  private CheckConstraints createConstraints(DecisionScope scope, RecordRow requestRow)
      throws IOException {
    Git git = scope.getContext().createGit();
    String baseRevision =
        base != null
            ? git.resolveRevision(base)
            : scope.isBellbookCompatible() && protect.isEmpty()
                ? null
                : Baseline.findStart(scope.getDecisions(), git, requestRow);
    var constraints =
        CheckConstraints.create(
            git, CommandLine.parse(requireNonNullElse(command, "")), protect, baseRevision);
    constraints.describeProtection().forEach(path -> scope.addNote("Checks take " + path + "."));
    return constraints;
  }
}
