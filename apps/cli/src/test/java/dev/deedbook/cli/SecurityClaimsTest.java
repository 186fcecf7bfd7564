package dev.deedbook.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SecurityClaimsTest {
  @Test
  void everyClaimNamesATestThatExists() throws IOException {
    var sources = new HashMap<String, String>();
    try (Stream<Path> files = Files.walk(TestResources.getRepositoryRoot())) {
      for (Path file :
          files.filter(path -> path.toString().matches(".*/src/test/.*Test\\.java")).toList()) {
        sources.put(file.getFileName().toString(), Files.readString(file));
      }
    }
    List<String> claims =
        Files.readAllLines(TestResources.getRepositoryRoot().resolve("docs/security.md")).stream()
            .filter(line -> line.startsWith("| ") && !line.endsWith("| Test |"))
            .toList();
    assertThat(claims)
        .hasSizeGreaterThan(10)
        .allSatisfy(claim -> {
          Matcher test = Pattern.compile("`(\\w+Test)\\.(\\w+)` \\|$").matcher(claim);
          assertThat(test.find()).as(claim).isTrue();
          assertThat(sources.get(test.group(1) + ".java"))
              .as(claim)
              .contains("void " + test.group(2) + "(");
        });
  }
}
