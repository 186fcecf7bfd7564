package dev.deedbook.check;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.deedbook.crypto.Digest;
import dev.deedbook.decision.CommandLine;
import dev.deedbook.payload.Grade;
import dev.deedbook.testing.TestResources;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WorkspaceTest extends CheckFixture {
  /** A build backend (PEP 660) that needs no download. Like others, it installs a .pth file. */
  private static final String BUILD_BACKEND =
      """
      import os, zipfile

      def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
          files = {
              "shop.pth": os.path.abspath("code"),
              "shop-1.dist-info/METADATA": "Metadata-Version: 2.1\\nName: shop\\nVersion: 1\\n",
              "shop-1.dist-info/WHEEL": "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n",
              "shop-1.dist-info/entry_points.txt": "[console_scripts]\\nshop = shop:main\\n",
              "shop-1.dist-info/RECORD": "",
          }
          with zipfile.ZipFile(os.path.join(wheel_directory, "shop-1-py3-none-any.whl"), "w") as wheel:
              for name, text in files.items():
                  wheel.writestr(name, text)
          return "shop-1-py3-none-any.whl"
      """;

  private void assertOnlyFirstPasses(Digest good, Digest broken, String command)
      throws IOException {
    Check.Outcome passed = runCheck(good, command);
    assertThat(passed.mark())
        .as("%s: %s", command, passed.execution())
        .isEqualTo(Grade.Categorical.PASSED);
    assertThat(runCheck(broken, command).mark()).as(command).isEqualTo(Grade.Categorical.FAILED);
  }

  @Test
  void anNpmWorkspaceResolvesIntoTheCandidate() throws IOException {
    TestResources.findExecutable("npm");
    writeFile(".gitignore", "node_modules");
    writeFile("package.json", "{\"private\":true,\"workspaces\":[\"packages/*\"]}");
    writeFile("packages/lib/package.json", "{\"name\":\"lib\",\"version\":\"1.0.0\"}");
    writeFile("packages/lib/index.js", "module.exports = 0");
    writeFile(
        "packages/app/package.json",
        "{\"name\":\"app\",\"dependencies\":{\"lib\":\"1.0.0\"},\"scripts\":{\"test\":\"node main.js\"}}");
    writeFile("packages/app/main.js", "process.exit(require('lib') + require('zero'))");
    environment.put("npm_config_cache", tempDirectory.resolve("npm-cache").toString());
    environment.put("npm_config_update_notifier", "false");
    runShell("npm install --offline --no-audit");
    writeFile("packages/app/node_modules/zero/index.js", "module.exports = 0");
    commitAll();
    Digest good = addCandidate();
    writeFile("packages/lib/index.js", "module.exports = 1");
    Digest broken = addCandidate();
    runShell("rm -r packages/lib");
    Digest removed = addCandidate();
    runShell("git checkout -q .");

    assertOnlyFirstPasses(good, broken, "npm test --offline -w app");
    environment.put(
        "NODE_PATH", repository.resolve("node_modules") + ":" + repository.resolve("packages"));
    assertOnlyFirstPasses(good, broken, "node packages/app/main.js");
    assertOnlyFirstPasses(good, removed, "node packages/app/main.js");
  }

  @ParameterizedTest
  @ValueSource(strings = {".venv", "../outside"})
  void anEditableInstallResolvesIntoTheCandidate(String location) throws IOException {
    TestResources.findExecutable("python3");
    writeFile(".gitignore", ".venv\n__pycache__");
    writeFile(
        "shop/pyproject.toml",
        "[build-system]\nrequires = []\nbuild-backend = 'backend'\nbackend-path = ['.']");
    writeFile("shop/backend.py", BUILD_BACKEND);
    writeFile("shop/code/shop.py", "def main(): return 0");
    Path virtualEnvironment = repository.resolve(location).normalize();
    runShell(
        "python3 -m venv "
            + location
            + " && "
            + location
            + "/bin/pip install -q --no-index --no-build-isolation -e shop");
    commitAll();
    Digest good = addCandidate();
    writeFile("shop/code/shop.py", "def main(): return 100");
    Digest broken = addCandidate();
    runShell("git checkout -q .");

    assertOnlyFirstPasses(
        good,
        broken,
        CommandLine.format(
            List.of(virtualEnvironment + "/bin/python", "-c", "import shop; exit(shop.main())")));
    environment.put("VIRTUAL_ENV", virtualEnvironment.toString());
    environment.put("PATH", virtualEnvironment + "/bin:" + environment.get("PATH"));
    assertOnlyFirstPasses(good, broken, "shop");
    assertThat(runCheck(good, "pip uninstall -y shop").mark()).isEqualTo(Grade.Categorical.PASSED);
    runShell("shop");
  }

  @ParameterizedTest
  @ValueSource(strings = {"mkdir node_modules", "mkdir ../store && ln -s ../store node_modules"})
  void aCheckCannotChangeTheUsersDependencies(String setUp) throws IOException {
    runShell(
        setUp
            + " && echo node_modules > .gitignore && echo installed | tee node_modules/a node_modules/b");
    Check.Outcome result =
        runCheck(
            addCandidate(),
            "echo changed >> node_modules/a && rm node_modules/b && touch node_modules/c");
    assertThat(result.mark()).isEqualTo(Grade.Categorical.PASSED);
    assertThat(result.dependencies()).containsExactly("node_modules");
    assertThat(runShell("cat node_modules/*; ls node_modules/"))
        .isEqualTo("installed\ninstalled\na\nb\n");
  }

  @Test
  void absoluteLinksResolveIntoTheCandidate() throws IOException {
    runShell(
        "echo node_modules > .gitignore && mkdir node_modules && echo old > state && ln -s \"$PWD/state\" node_modules/link && ln -s \"$PWD/state\" tracked");
    Digest candidate = addCandidate();
    writeFile("state", "new");
    assertThat(runCheck(candidate, "cat node_modules/link tracked").execution().stdout())
        .isEqualTo("old\nold\n");
  }

  @Test
  void theWorkingTreesBuildOutputIsNotUsedButAnIgnoredToolIs() throws IOException {
    runShell(
        "printf 'build\\ntools\\n' > .gitignore && mkdir build tools && echo true | tee build/my-app tools/my-tool && chmod +x build/* tools/*");
    environment.put(
        "PATH", repository + "/build:" + repository + "/tools:" + environment.get("PATH"));
    Digest candidate = addCandidate();
    assertThat(runCheck(candidate, "sh -c my-app").mark()).isEqualTo(Grade.Categorical.FAILED);
    assertThat(runCheck(candidate, "sh -c my-tool").mark()).isEqualTo(Grade.Categorical.PASSED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"echo edited > lib/file", "touch lib/new"})
  void anUncommittedChangeInASubmoduleIsRefused(String change) throws IOException {
    runShell(
        "git init -q ../lib && (cd ../lib && echo old > file && git add . && git commit -qm lib)"
            + " && git -c protocol.file.allow=always submodule -q add ../lib && git config submodule.lib.ignore dirty");
    commitAll();
    runShell(change);
    assertThatThrownBy(this::addCandidate)
        .hasMessageContaining("the submodule lib has uncommitted changes");
    runShell("cd lib && git add . && git commit -qm change");
    assertThat(runCheck(addCandidate(), "grep edited lib/file || test -e lib/new").mark())
        .isEqualTo(Grade.Categorical.PASSED);
  }
}
