package dev.deedbook.api.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.api.TextInput;
import dev.deedbook.entry.AccessToken;
import dev.deedbook.kernel.Rules;
import dev.deedbook.record.Role;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;

class AdminOperationsTest extends AdminFixture {
  @Test
  void initCreatesALedgerOnce() throws IOException {
    InitResult first = owner.execute(new InitRequest(true));
    InitResult second = owner.execute(new InitRequest(false));

    assertThat(first.created()).isTrue();
    assertThat(first.keyFile()).exists();
    assertThat(second.created()).isFalse();
    assertThat(second.key()).isEqualTo(first.key());
    assertThat(owner.execute(new ActorAddRequest("reviewer", null, List.of(), false)).pinnedKeys())
        .hasSize(1);
    assertThat(owner.execute(new RecoverRequest(false)).entry()).isNull();
  }

  @Test
  void rulesAmendReportsWhetherTheRulesChanged() throws IOException {
    owner.execute(new InitRequest(false));
    Rules rules =
        owner.execute(new RulesShowRequest()).rules().toBuilder()
            .actor("reviewer", Role.USER)
            .build();
    var request = new RulesAmendRequest(TextInput.fromText(rules.toJson().toString()));

    assertThat(owner.execute(request)).isEqualTo(new RulesAmendResult(true, rules.getHash()));
    assertThat(owner.execute(request).changed()).isFalse();
  }

  @Test
  void rulesInitRejectsAnUndeclaredAdmin() {
    RulesInitRequest request =
        RulesInitRequestBuilder.builder()
            .author(List.of("bot:provider"))
            .admin(List.of("other"))
            .build();

    assertThatThrownBy(() -> owner.execute(request))
        .isInstanceOf(InvalidRequestException.class)
        .hasMessageContaining("\"other\"");
  }

  @Test
  void tokenIsRevokedByItsSecretWhichToStringOmits() throws IOException {
    TokenAddResult added = owner.execute(new TokenAddRequest("builder", false, true));
    var revocation = new TokenRevokeRequest(added.secret());
    owner.execute(revocation);

    assertThat(owner.execute(new TokenListRequest()).tokens())
        .extracting(AccessToken::getId, AccessToken::revoked)
        .containsExactly(tuple(added.token().getId(), true));
    assertThat(added + " " + revocation).doesNotContain(added.secret());
  }
}
