package dev.deedbook.shell;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the subcommand of the programs that have them. */
final class Subcommands {
  private static final Set<String> PROGRAMS =
      Set.of(
          "git",
          "gh",
          "go",
          "cargo",
          "npm",
          "pnpm",
          "yarn",
          "bun",
          "deno",
          "docker",
          "podman",
          "kubectl",
          "dotnet",
          "mise",
          "uv",
          "pip",
          "poetry",
          "terraform",
          "helm",
          "bazel",
          "swift",
          "mix",
          "flutter",
          "dart");

  /** The flags that can precede a subcommand and take the next word as their value. */
  private static final Set<String> VALUE_FLAGS =
      Set.of(
          "-C",
          "-c",
          "--git-dir",
          "--work-tree",
          "--namespace",
          "-n",
          "--context",
          "--prefix",
          "--filter",
          "-F",
          "--dir",
          "--cwd",
          "--workspace",
          "--directory",
          "--project",
          "-R",
          "--repo",
          "-H",
          "--host");

  private Subcommands() {}

  static boolean takesValue(String flag) {
    return VALUE_FLAGS.contains(flag);
  }

  static @Nullable String findSubcommand(String program, List<String> arguments) {
    for (int index = 0; PROGRAMS.contains(program) && index < arguments.size(); index++) {
      String word = arguments.get(index);
      if (VALUE_FLAGS.contains(word)) {
        index++;
      } else if (!SimpleCommand.isFlag(word) && !word.startsWith("+")) {
        return word;
      }
    }
    return null;
  }
}
