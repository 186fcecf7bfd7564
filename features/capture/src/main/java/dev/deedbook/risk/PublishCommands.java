package dev.deedbook.risk;

import dev.deedbook.shell.CommandArguments;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Recognizes the commands that publish a package or deploy. */
final class PublishCommands {
  private static final Set<String> LAUNCHERS =
      Set.of(
          "npx",
          "bunx",
          "uvx",
          "pnpm dlx",
          "pnpm exec",
          "uv run",
          "poetry run",
          "python",
          "python3");

  /** Each is a program followed by its first one, two or three operands. */
  private static final Set<String> COMMANDS =
      Set.of(
          "cargo publish",
          "uv publish",
          "poetry publish",
          "hatch publish",
          "flit publish",
          "pdm publish",
          "maturin publish",
          "twine upload",
          "gem push",
          "nuget push",
          "dotnet nuget push",
          "mix hex.publish",
          "dart pub publish",
          "pod trunk push",
          "deno publish",
          "jsr publish",
          "lerna publish",
          "changeset publish",
          "vsce publish",
          "semantic-release",
          "yarn npm publish",
          "docker push",
          "podman push",
          "docker compose push",
          "docker image push",
          "gh release create",
          "gh release upload",
          "helm install",
          "helm upgrade",
          "helm push",
          "kubectl apply",
          "kubectl rollout restart",
          "terraform apply",
          "terraform destroy",
          "tofu apply",
          "tofu destroy",
          "pulumi up",
          "cdk deploy",
          "sam deploy",
          "serverless deploy",
          "sls deploy",
          "sst deploy",
          "fly deploy",
          "flyctl deploy",
          "netlify deploy",
          "firebase deploy",
          "vercel deploy",
          "railway up",
          "kamal deploy",
          "wrangler deploy",
          "wrangler publish",
          "wrangler pages deploy",
          "gcloud app deploy",
          "gcloud run deploy",
          "gcloud functions deploy",
          "aws cloudformation deploy",
          "aws lambda update-function-code",
          "supabase functions deploy",
          "mkdocs gh-deploy");

  private PublishCommands() {}

  static boolean isPublishing(CommandArguments arguments) {
    var words = new ArrayList<String>();
    if (!LAUNCHERS.contains(arguments.name())) {
      words.addAll(List.of(arguments.name().split(" ", 2)));
    }
    words.addAll(arguments.operands());
    if (words.isEmpty() || arguments.hasAnyFlag("-h", "--version", "--snapshot", "--dryrun")) {
      return false;
    }
    String program = words.getFirst().split("@", 2)[0];
    List<String> operands = words.subList(1, words.size());
    String prefix = program;
    for (int index = 0;
        index < Math.min(3, operands.size()) && !COMMANDS.contains(prefix);
        index++) {
      prefix += " " + operands.get(index);
    }
    return COMMANDS.contains(prefix)
        || switch (program) {
          case "npm", "pnpm", "yarn", "bun", "make", "just", "task", "mise" ->
              !operands.isEmpty()
                  && isPublishingTask(
                      operands.get(
                          operands.size() > 1 && operands.getFirst().equals("run") ? 1 : 0))
                  && !arguments.hasAnyFlag("-n");
          case "mvn", "mvnw" -> operands.contains("deploy") || operands.contains("release:perform");
          case "gradle", "gradlew" ->
              operands.stream()
                  .map(task -> task.substring(task.lastIndexOf(':') + 1))
                  .anyMatch(task -> task.startsWith("publish") && !task.endsWith("Local"));
          case "docker" -> arguments.hasAnyFlag("--push");
          case "vercel" -> operands.isEmpty();
          case "goreleaser" -> operands.contains("release") && !arguments.hasAnyFlag("--skip");
          default -> program.equals("deploy.sh") || program.equals("publish.sh");
        };
  }

  private static boolean isPublishingTask(String task) {
    String[] parts = task.split("[:_-]", 3);
    return (parts[0].equals("publish") || parts[0].equals("deploy"))
        && (parts.length == 1
            || !Set.of("check", "dry", "test", "local", "plan").contains(parts[1]));
  }
}
