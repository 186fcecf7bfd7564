package dev.deedbook.analysis.commands;

import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** The programs that are known by name. */
final class KnownPrograms {
  /** By program, or by program and subcommand. */
  static final Map<String, Set<CheckKind>> TOOLS = createTools();

  /** These run a task of the project, whose name says what it does. */
  static final Set<String> TASK_RUNNERS =
      splitWords(
          "npm yarn pnpm bun turbo nx lerna rush moon mise make gmake just task rake composer poe invoke inv mage "
              + "tox nox mvn mvnw gradle gradlew sbt ant lein");

  /** These run the command that follows their subcommand, if any, and their flags. */
  static final Set<String> LAUNCHERS =
      splitWords(
          "npx bunx pnpx uvx nyc c8 cross-env dotenv rtk xcrun corepack uv:run uv:tool poetry:run pipenv:run pdm:run hatch:run "
              + "pixi:run rye:run pipx:run conda:run mamba:run micromamba:run coverage:run bundle:exec mise:exec mise:x direnv:exec "
              + "nix:develop nix:shell nix-shell devbox:run op:run doppler:run infisical:run dotenvx:run rustup:run asdf:exec fnm:exec "
              + "npm:exec pnpm:exec pnpm:dlx yarn:exec yarn:dlx bun:x composer:exec go:tool docker:exec docker:run docker:compose "
              + "docker-compose podman:exec podman:run ddev:exec sail");

  static final Set<String> INTERPRETERS =
      splitWords("python py node tsx ts-node ruby php sh bash zsh pwsh powershell perl java");

  /** These cannot run a check, except through the subcommands in {@link #TOOLS}. */
  static final Set<String> UTILITIES =
      splitWords(
          "cd pushd popd pwd ls ll tree find fd cat bat head tail less more nl grep egrep fgrep rg ag sed gsed awk cut tr sort uniq wc "
              + "tee diff cmp comm jq yq echo printf true false test [ [[ : export set unset source . read exit return sleep wait date "
              + "which type command whoami id uname hostname env printenv mkdir rmdir rm mv cp ln touch chmod chown stat file du df "
              + "basename dirname realpath readlink mktemp tar zip unzip gzip gunzip curl wget ps kill pkill killall pgrep lsof open "
              + "git gh glab jj gt patch apply_patch rsync xxd od hexdump strings base64 shasum sha256sum md5sum seq column paste "
              + "trap local break continue shift pip pip3 brew apt apt-get sqlite3 psql kubectl go cargo rustup uv poetry bundle dotnet docker "
              + "cmake Set-Location Get-Content Get-ChildItem Select-String Select-Object Write-Output Write-Host Remove-Item Test-Path");

  private KnownPrograms() {}

  /** Splits {@code words} at spaces. A colon stands for a space inside a word. */
  static Set<String> splitWords(String words) {
    var result = new HashSet<String>();
    for (String word : words.split(" ", -1)) {
      result.add(word.length() > 1 ? word.replace(':', ' ') : word);
    }
    return result;
  }

  private static Map<String, Set<CheckKind>> createTools() {
    var tools = new HashMap<String, Set<CheckKind>>();
    addTools(
        tools,
        CheckKind.TESTS,
        "pytest py.test unittest nose2 behave jest vitest mocha ava tap jasmine karma uvu rspec cucumber phpunit pest paratest "
            + "ctest gotestsum ginkgo bats go:test cargo:test cargo:t cargo:nextest cargo:llvm-cov cargo:tarpaulin dotnet:test "
            + "swift:test deno:test bun:test mix:test flutter:test dart:test bazel:test rails:test playwright:test cypress:run "
            + "meson:test ng:test artisan:test manage.py:test django-admin:test hatch:test zig:test react-scripts:test "
            + "node:--test tsx:--test");
    addTools(
        tools,
        CheckKind.BUILD,
        "go:build go:install cargo:build cargo:b cargo:check cargo:c javac kotlinc gcc g++ cc c++ clang clang++ rustc tsc tsgo "
            + "cmake:--build ninja meson:compile dotnet:build dotnet:publish msbuild swift:build xcodebuild zig:build vite:build next:build "
            + "nuxt:build astro:build ng:build nest:build webpack esbuild rollup tsup docker:build bazel:build uv:build poetry:build "
            + "hatch:build maturin:build maturin:develop py_compile compileall mix:compile flutter:build mkdocs:build sphinx-build bun:build");
    addTools(
        tools,
        CheckKind.LINT,
        "ruff ruff:check flake8 pylint pyflakes bandit eslint oxlint stylelint biome next:lint ng:lint deno:lint go:vet "
            + "golangci-lint staticcheck revive cargo:clippy rubocop standardrb phpcs clang-tidy cppcheck shellcheck actionlint "
            + "hadolint yamllint markdownlint markdownlint-cli2 swiftlint ktlint detekt checkstyle mix:credo dart:analyze "
            + "flutter:analyze pre-commit:run prek:run lint-staged terraform:validate");
    addTools(
        tools,
        CheckKind.FORMAT,
        "ruff:format black isort yapf autopep8 prettier oxfmt dprint biome biome:format deno:fmt gofmt gofumpt goimports go:fmt "
            + "golangci-lint:fmt cargo:fmt rustfmt dotnet:format clang-format google-java-format php-cs-fixer pint shfmt swiftformat "
            + "mix:format dart:format terraform:fmt");
    addTools(
        tools,
        CheckKind.TYPES,
        "mypy pyright basedpyright ty:check pyrefly:check tsc tsgo vue-tsc svelte-check astro:check deno:check flow:check "
            + "cargo:check cargo:c phpstan psalm srb:tc");
    addTools(tools, CheckKind.COMMIT, "git:commit jj:commit gt:create gt:modify");
    addTools(tools, CheckKind.PUSH, "git:push gt:submit");
    return tools;
  }

  private static void addTools(Map<String, Set<CheckKind>> tools, CheckKind kind, String names) {
    for (String name : splitWords(names)) {
      tools.computeIfAbsent(name, _ -> EnumSet.noneOf(CheckKind.class)).add(kind);
    }
  }
}
