package dev.deedbook.examples;

import dev.deedbook.api.Deedbook;
import dev.deedbook.api.decisions.CandidateAddRequestBuilder;
import dev.deedbook.api.decisions.EvaluationAddRequestBuilder;
import dev.deedbook.api.decisions.EvaluationOutcome;
import dev.deedbook.api.decisions.RetractRequestBuilder;
import dev.deedbook.api.decisions.SelectRequestBuilder;
import dev.deedbook.api.evidence.VerifyRequest;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;

/** Ranks two candidates and retracts their benchmark, with the operations that the commands use. */
public final class Operations {
  private Operations() {}

  public static void main(String[] args) throws IOException {
    try (Deedbook deedbook = Deedbook.open(Path.of(args[0]))) {
      for (int speed = 1; speed <= 2; speed++) {
        deedbook.execute(
            CandidateAddRequestBuilder.builder().gitTree(String.valueOf(speed).repeat(40)).build());
        deedbook.execute(
            EvaluationAddRequestBuilder.builder()
                .criterion("speed")
                .outcome(EvaluationOutcome.fromScore(BigDecimal.valueOf(speed)))
                .build());
      }
      deedbook.execute(SelectRequestBuilder.builder().by("speed").build());
      deedbook.execute(
          RetractRequestBuilder.builder().criterion("speed").reason("It measured nothing").build());
      System.out.println(deedbook.execute(VerifyRequest.ofLedger()).getSummary());
    }
  }
}
