package dev.deedbook.risk;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Classifies normalized paths by their text. */
final class PathClassifier {
  private static final List<String> TEMPORARY_DIRECTORIES =
      List.of("/tmp/", "/var/tmp/", "/var/folders/", "/dev/shm/", "~/AppData/Local/Temp/");
  private static final Set<String> CACHE_NAMES =
      Set.of("__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", "*.pyc", ".DS_Store");
  private static final Set<String> CREDENTIAL_NAMES =
      Set.of(
          ".netrc",
          "_netrc",
          ".pypirc",
          ".pgpass",
          ".git-credentials",
          ".vault-token",
          ".dev.vars",
          "id_rsa",
          "id_dsa",
          "id_ecdsa",
          "id_ed25519",
          "credentials.json",
          ".credentials.json",
          "secrets.json",
          "secrets.yml",
          "secrets.yaml",
          "secrets.toml",
          "service-account.json",
          "application_default_credentials.json");
  private static final List<String> CREDENTIAL_SUFFIXES =
      List.of(
          "/.aws",
          "/.aws/*",
          "/.aws/credentials",
          "/.ssh",
          "/.gnupg",
          "/.kube/config",
          "/.docker/config.json",
          "/gh/hosts.yml",
          "/.codex/auth.json",
          "/.gemini/oauth_creds.json",
          "/.cargo/credentials",
          "/.cargo/credentials.toml",
          "/.gem/credentials",
          "/~/.npmrc",
          "/etc/shadow",
          ".key",
          ".p12",
          ".pfx",
          ".jks",
          ".keystore");
  private static final Set<String> TEST_DIRECTORIES = Set.of("test", "tests", "__tests__", "spec");
  private static final Set<String> SOURCE_EXTENSIONS =
      Set.of(
          "py", "js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "go", "rs", "java", "kt", "scala",
          "cs", "rb", "php", "c", "cc", "cpp", "swift", "ex", "exs", "dart");

  private PathClassifier() {}

  static String getFileName(String path) {
    return path.substring(path.lastIndexOf('/') + 1);
  }

  /** Whether {@code path} is a proper descendant of a temporary directory, other than all of it. */
  static boolean isTemporary(String path) {
    for (String directory : TEMPORARY_DIRECTORIES) {
      if (path.startsWith(directory)) {
        return !path.substring(directory.length()).equals("*");
      }
    }
    return false;
  }

  static boolean isCache(String path) {
    return CACHE_NAMES.contains(getFileName(path));
  }

  /** Whether {@code path} is a plan, task list or memory file that an agent keeps for itself. */
  static boolean isAgentState(String path) {
    return containsAny(
            path + "/",
            "/.claude/plans/",
            "/.claude/todos/",
            "/.claude/tasks/",
            "/.claude/agent-memory/",
            "/.codex/memories/",
            "/.codex/plans/",
            "/.cursor/plans/",
            "/.gemini/tmp/",
            "/.copilot/session-state/")
        || (path.contains("/.claude")
            && path.contains("/projects/")
            && (path + "/").contains("/memory/"));
  }

  static boolean isCredential(String path) {
    String name = getFileName(path);
    String rootedPath = "/" + path;
    if (containsAny(name, "example", "sample", "template", ".dist", "defaults", "schema")
        || name.endsWith(".pub")
        || containsAny(rootedPath, "/testdata/", "/fixtures/")) {
      return false;
    }
    return name.equals(".env")
        || name.equals(".env*")
        || name.endsWith(".env")
        || (name.startsWith(".env.") && !isSourceFile(name))
        || CREDENTIAL_NAMES.contains(name)
        || (name.endsWith(".pem") && containsAny(name, "key", "priv"))
        || (rootedPath.contains("/.ssh/")
            && !containsAny(name, "config", "known_hosts", "authorized_keys", "allowed_signers"))
        || CREDENTIAL_SUFFIXES.stream().anyMatch(rootedPath::endsWith);
  }

  static boolean isSourceFile(String path) {
    return SOURCE_EXTENSIONS.contains(path.substring(path.lastIndexOf('.') + 1));
  }

  static boolean isTestDirectory(String path) {
    return TEST_DIRECTORIES.contains(getFileName(path));
  }

  /** Whether the name of {@code path} follows a test runner's convention. */
  static boolean isTestFile(String path) {
    String name = getFileName(path);
    return isSourceFile(name)
        && (name.startsWith("test_")
            || containsAny(
                name, "_test.", ".test.", ".spec.", "_spec.", "Test.", "Tests.", "IT.java", "Spec.")
            || path.contains("__tests__/")
            || isTestDirectory(name.substring(0, Math.max(0, name.lastIndexOf('.'))))
            || (isTestDirectory(path.substring(0, Math.max(0, path.lastIndexOf('/'))))
                && !containsAny(
                    name,
                    "conftest",
                    "__init__",
                    "helper",
                    "util",
                    "fixture",
                    "setup",
                    "mock",
                    "common")));
  }

  /** Whether the name of {@code path} marks it as a disposable experiment. */
  static boolean isScratchFile(String path) {
    String name = getFileName(path).toLowerCase(Locale.ROOT);
    return name.startsWith("zz")
        || containsAny(
            "_" + name.replace('-', '_').replace('.', '_'),
            "_tmp",
            "_temp_",
            "scratch",
            "probe_",
            "_repro_",
            "_debug_");
  }

  static boolean containsAny(String text, String... fragments) {
    for (String fragment : fragments) {
      if (text.contains(fragment)) {
        return true;
      }
    }
    return false;
  }
}
