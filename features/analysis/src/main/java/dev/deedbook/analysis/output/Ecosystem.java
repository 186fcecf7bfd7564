package dev.deedbook.analysis.output;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A language with its tools. */
@SuppressWarnings("ImmutableEnumChecker") // The sets are immutable.
public enum Ecosystem {
  PYTHON(
      false,
      "py pyi",
      "pytest unittest python manage.py tox nox ruff mypy pyright flake8 pylint black"),
  JAVASCRIPT(
      false,
      "js jsx mjs cjs ts tsx mts cts vue svelte",
      "npm pnpm yarn bun deno node tsx turbo nx jest vitest mocha playwright tsc eslint biome vite next"),
  GO(true, "go", "go gofmt gotestsum golangci-lint staticcheck"),
  RUST(true, "rs", "cargo rustc rustfmt"),
  JVM(true, "java kt scala groovy", "mvn gradle sbt javac"),
  DOTNET(true, "cs fs", "dotnet msbuild"),
  RUBY(false, "rb", "rspec rails rake rubocop"),
  PHP(false, "php", "phpunit pest artisan composer phpstan"),
  NATIVE(false, "c h cc cpp cxx hpp", "ctest cmake gcc g++ clang"),
  SWIFT(true, "swift", "swift xcodebuild"),
  SHELL(false, "sh bash", "bats shellcheck");

  private static final List<Ecosystem> ALL = List.of(values());

  private final boolean compilesBeforeTests;
  private final Set<String> extensions;
  private final Set<String> programs;

  Ecosystem(boolean compilesBeforeTests, String extensions, String programs) {
    this.compilesBeforeTests = compilesBeforeTests;
    this.extensions = Set.of(extensions.split(" ", -1));
    this.programs = Set.of(programs.split(" ", -1));
  }

  /** Whether its test runner builds the code, so that a pass shows that the code compiles. */
  public boolean compilesBeforeTests() {
    return compilesBeforeTests;
  }

  /** Returns the ecosystem of a runner such as "go test", or null. */
  public static @Nullable Ecosystem findByRunner(String runner) {
    String program = runner.split(" ", 2)[0];
    return ALL.stream()
        .filter(ecosystem -> ecosystem.programs.contains(program))
        .findFirst()
        .orElse(null);
  }

  /** Returns the ecosystem of a source file, or null for any other file. */
  public static @Nullable Ecosystem findByPath(String path) {
    String extension = path.substring(path.lastIndexOf('.') + 1);
    return path.indexOf('.') < 0
        ? null
        : ALL.stream()
            .filter(ecosystem -> ecosystem.extensions.contains(extension))
            .findFirst()
            .orElse(null);
  }
}
