package dev.deedbook.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import dev.deedbook.testing.TestResources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The layers of docs/architecture.md. It is here because only this module sees all the others. */
class ArchitectureTest {
  /** Each layer may use itself and those before it. */
  private static final List<String> LAYERS = List.of("core", "features", "api", "apps");

  private static JavaClasses classes;

  @BeforeAll
  static void importClasses() throws IOException {
    classes = new ClassFileImporter().importPackages("dev.deedbook").that(matchSourcesIn(LAYERS));
  }

  /** Matches the classes whose main sources are under {@code directories}. */
  private static DescribedPredicate<JavaClass> matchSourcesIn(List<String> directories)
      throws IOException {
    var names = new HashSet<String>();
    for (String directory : directories) {
      try (Stream<Path> files = Files.walk(TestResources.getRepositoryRoot().resolve(directory))) {
        files
            .map(file -> file.toString().replace(File.separatorChar, '.'))
            .filter(path -> path.contains(".src.main.java."))
            .forEach(path -> names.add(path.replaceAll(".*\\.src\\.main\\.java\\.|\\.java$", "")));
      }
    }
    assertThat(names).isNotEmpty();
    return DescribedPredicate.describe(
        "are in " + directories, type -> names.contains(type.getName().split("\\$", 2)[0]));
  }

  @Test
  void noPackagesFormACycle() {
    slices().matching("dev.deedbook.(**)").should().beFreeOfCycles().check(classes);
  }

  @Test
  void noLayerUsesAHigherOne() throws IOException {
    for (int index = 1; index < LAYERS.size(); index++) {
      noClasses()
          .that(matchSourcesIn(LAYERS.subList(0, index)))
          .should()
          .dependOnClassesThat(matchSourcesIn(LAYERS.subList(index, LAYERS.size())))
          .check(classes);
    }
  }

  @Test
  void theKernelUsesNoFileClockOrNetwork() throws IOException {
    noClasses()
        .that(matchSourcesIn(List.of("core/kernel")))
        .should()
        .dependOnClassesThat()
        .haveNameMatching("java\\.(nio\\.file\\..*|net\\..*|time\\.Clock|io\\.File.*)")
        .orShould()
        .callMethod(Instant.class, "now")
        .check(classes);
  }
}
