package dev.deedbook.api.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.api.ApiFixture;
import dev.deedbook.api.Deedbook;
import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.Operation;
import dev.deedbook.api.OperationFailedException;
import dev.deedbook.api.OperationListener;
import dev.deedbook.api.OperationResult;
import dev.deedbook.capture.Statement;
import dev.deedbook.evidence.TrailRecord;
import dev.deedbook.json.JsonObject;
import dev.deedbook.ledger.Commit;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.ledger.metadata.Facet;
import dev.deedbook.query.Query;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class QueryOperationsTest extends ApiFixture {

  private Ledger ledger;
  private Deedbook deedbook;

  @BeforeEach
  void recordStatements() throws IOException {
    Path home = temporaryDirectory.resolve("home");
    ledger =
        Ledger.open(
            temporaryDirectory.resolve("ledger"),
            Options.defaults().withHome(UserDirectories.fromRoot(home)));
    appendStatement("alice", "deploy", "api");
    appendStatement("bob", "deploy", "web");
    appendStatement("alice", "rollback", "api");
    deedbook =
        Deedbook.open(
            createSettings().workingDirectory(temporaryDirectory).log("ledger").build(),
            OperationListener.NONE);
  }

  @AfterEach
  void closeLedger() throws IOException {
    deedbook.close();
    ledger.close();
  }

  private Commit appendStatement(String actor, String action, String target) throws IOException {
    return new Statement(actor, action, target, JsonObject.EMPTY, false, null, null)
        .commitTo(ledger);
  }

  private static List<String> listTargets(List<LogEntry> entries) {
    return entries.stream().map(entry -> entry.view().labels().get(Facet.TARGET)).toList();
  }

  @Test
  void everyListingAcceptsTheSameFilter() {
    EntryFilter filter =
        EntryFilterBuilder.builder().action("deploy").kind("Action").since("1h").until("").build();
    var entries = new ArrayList<LogEntry>();

    LogResult result = deedbook.execute(new LogRequest(filter, null, false), entries::add);

    assertThat(result.truncated()).isFalse();
    assertThat(listTargets(entries)).containsExactly("api", "web");
    assertThat(listTargets(deedbook.execute(new EntryPollRequest(filter, null, null)).entries()))
        .containsExactly("api", "web");
    EntryPageResult firstPage = deedbook.execute(new EntryPageRequest(filter, null, 1L));
    assertThat(listTargets(firstPage.entries())).containsExactly("web");
    EntryPageResult lastPage =
        deedbook.execute(new EntryPageRequest(filter, firstPage.nextBefore(), 1L));
    assertThat(listTargets(lastPage.entries())).containsExactly("api");
    assertThat(lastPage.nextBefore()).isNull();
  }

  @Test
  void followsNewEntriesUntilInterrupted() {
    var entries = new ArrayList<LogEntry>();
    EntryFilter filter = EntryFilterBuilder.builder().actor("bob").kind("action").build();

    deedbook.execute(
        new LogRequest(filter, null, true),
        entry -> {
          entries.add(entry);
          if (entries.size() > 1) {
            Thread.currentThread().interrupt();
          } else {
            deedbook.execute(_ -> appendStatement("bob", "deploy", "docs"));
          }
        });

    assertThat(listTargets(entries)).containsExactly("web", "docs");
  }

  @Test
  void rejectsAnInvalidFilter() {
    assertThatThrownBy(() -> EntryFilterBuilder.builder().tool("a").action("b").build())
        .isInstanceOf(InvalidRequestException.class)
        .hasMessageContaining("--tool and --action");
    assertThatThrownBy(() -> EntryFilterBuilder.builder().since("yesterday").build())
        .isInstanceOf(InvalidRequestException.class)
        .hasMessageContaining("yesterday");
  }

  @Test
  void searchesAndCountsStatements() {
    EntryFilter filter = EntryFilterBuilder.builder().actor("alice").build();

    assertThat(deedbook.execute(new StatementSearchRequest(filter, null)).records())
        .extracting(TrailRecord::action)
        .containsExactly("deploy", "rollback");
    var counts =
        (StatsResult.ByConcern)
            deedbook.execute(
                StatsRequestBuilder.builder().by(StatsRequest.Grouping.CONCERN).build());
    assertThat(counts.computeTotals())
        .isEqualTo(Map.of("deployment_authorization", 2L, "change_management", 1L));
  }

  @Test
  void aWrappedLedgerGivesTheSameResults() throws IOException {
    try (Deedbook wrapped = Deedbook.wrap(ledger)) {
      for (Operation<? extends OperationResult> operation :
          List.<Operation<? extends OperationResult>>of(
              new HeadRequest(null),
              new ShowRequest("last", null),
              new QueryRequest(Query.FRONTIER, null, null),
              new LineageRequest(null, true, null),
              StatsRequestBuilder.builder().build())) {
        assertThat(wrapped.execute(operation).toJson())
            .isEqualTo(deedbook.execute(operation).toJson());
      }
      long recordCount = ledger.read(snapshot -> snapshot.history().size());
      assertThat(wrapped.execute(new HeadRequest(null)).count()).isEqualTo(2 * recordCount);
      assertThatThrownBy(() -> wrapped.execute(new ShowRequest("@999", ShowRequest.Scope.ENTRY)))
          .isInstanceOf(OperationFailedException.class)
          .hasMessageContaining("@999");
    }
  }
}
