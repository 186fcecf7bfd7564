package dev.deedbook.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class PolicyFilesTest extends PolicyFixture {
  @Test
  void byteOrderMarkAndLineEndingsDoNotChangeTheBundle() throws IOException {
    JsonObject files = readPolicyFiles();
    writePolicyFile("a.cedar", "\ufeff" + POLICY.replace("\n", "\r\n"));

    assertThat(Digest.sha256(readPolicyFiles())).isEqualTo(Digest.sha256(files));
  }

  @Test
  void secretIsRejectedWithItsLineNumber() throws IOException {
    writePolicyFile("b.cedar", "\n// ghp_" + "a".repeat(36));

    assertThatThrownBy(this::readPolicyFiles).hasMessageContaining("b.cedar, line 2");
  }

  @Test
  void misnamedOrUnreadableFileDeniesEveryCall() throws IOException {
    Path misnamed = writePolicyFile("b.cedar.txt", "forbid (principal, action, resource);");
    assertThat(beginCall("a", "ls")).contains("b.cedar.txt", "Rename");

    Files.delete(misnamed);
    Files.createSymbolicLink(policyDirectory.resolve("c.cedar"), misnamed);
    assertThat(beginCall("b", "ls")).contains("c.cedar is a broken link");
  }
}
