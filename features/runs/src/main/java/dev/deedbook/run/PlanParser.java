package dev.deedbook.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.deedbook.activity.DataClass;
import dev.deedbook.entry.TimeArgumentParser;
import dev.deedbook.entry.TimeFormatException;
import dev.deedbook.json.JsonException;
import dev.deedbook.redact.Redactor;
import dev.deedbook.run.RunPlan.Task;
import dev.deedbook.schedule.Scheduler;
import dev.deedbook.schedule.Scheduler.Node;
import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses and validates a YAML plan. */
public final class PlanParser {
  static final List<String> SHELL_PREFIX = List.of("sh", "-ec");
  static final int DEPTH_MAX = 16;
  private static final int BYTES_MAX = 8 << 20;

  /** Linux rejects a longer program argument. */
  private static final int COMMAND_BYTES_MAX = 127 << 10;

  private static final int TASKS_MAX = 20_000;
  private static final int DEPENDENCIES_MAX = 100_000;
  private static final int PARALLEL_MAX = 256;
  private static final int RETRIES_MAX = 100;
  private static final int DEFAULT_PARALLEL = 4;
  private static final int DEFAULT_DEPTH = 4;
  private static final Duration DEFAULT_TIMEOUT = Duration.ofHours(1);
  private static final Pattern TASK_ID = Pattern.compile("[A-Za-z0-9][A-Za-z0-9_-]{0,63}");
  private static final List<String> PLAN_KEYS =
      List.of("tasks", "name", "parallel", "max_depth", "data_class");
  private static final List<String> TASK_KEYS =
      List.of("run", "needs", "check", "timeout", "retries", "produces", "data_class", "model");

  /** Other keys must have a value: an empty check or data class would silently weaken the run. */
  private static final Set<String> NULLABLE_KEYS = Set.of("name", "needs", "produces", "model");

  /** Matches a command line or an option that was given instead of a program name. */
  private static final Pattern INVALID_PROGRAM_NAME = Pattern.compile("(?s)|-.*|[^/\\s]*+\\s.*");

  private final Map<String, YamlValue.Pair> declaredTasks;
  private final Redactor redactor;
  private int dependencyCount;
  private long textLength;

  private PlanParser(Map<String, YamlValue.Pair> declaredTasks, Redactor redactor) {
    this.declaredTasks = declaredTasks;
    this.redactor = redactor;
  }

  /**
   * Reads a plan whose tasks will run in the directory of {@code file}.
   *
   * @throws InvalidPlanException if the plan is invalid; the message includes the line number
   */
  public static RunPlan read(Path file, Redactor redactor) throws IOException {
    byte[] bytes = TextFiles.readBytes(file);
    if (bytes.length > BYTES_MAX) {
      throw new InvalidPlanException(
          "the plan has "
              + bytes.length
              + " bytes, but the limit is "
              + (BYTES_MAX >> 20)
              + " MiB");
    }
    YamlValue root = YamlValue.parse(TextFiles.decode(bytes, file));
    Map<String, YamlValue> keys =
        removeEmptyValues(root.getMembers("a plan", PLAN_KEYS, key -> key.startsWith("x-")));
    YamlValue tasksNode = keys.getOrDefault("tasks", root);
    Map<String, YamlValue.Pair> declaredTasks =
        keys.containsKey("tasks")
            ? tasksNode.getPairs("`tasks` needs each task under its id, as in `build: {run: make}`")
            : Map.of();
    if (declaredTasks.isEmpty() || declaredTasks.size() > TASKS_MAX) {
      throw tasksNode.createError("a plan needs from 1 to " + TASKS_MAX + " `tasks`");
    }
    var reader = new PlanParser(declaredTasks, redactor);
    List<Task> tasks = declaredTasks.values().stream().map(reader::parseTask).toList();
    reader.requireAcyclic(tasks);
    YamlValue name = keys.get("name");
    return new RunPlan(
        name == null ? String.valueOf(file.getFileName()) : name.asNonBlankString("`name`"),
        requireNonNull(file.toAbsolutePath().getParent()).toRealPath(),
        parseInteger(keys, "parallel", 1, PARALLEL_MAX, DEFAULT_PARALLEL),
        parseInteger(keys, "max_depth", 1, DEPTH_MAX, DEFAULT_DEPTH),
        parseDataClass(keys.get("data_class")),
        tasks);
  }

  private static Map<String, YamlValue> removeEmptyValues(Map<String, YamlValue> keys) {
    var nonEmptyValues = new HashMap<String, YamlValue>();
    keys.forEach((key, value) -> {
      if (!value.isEmpty()) {
        nonEmptyValues.put(key, value);
      } else if (!NULLABLE_KEYS.contains(key)) {
        throw value.createError("`" + key + "` is empty");
      }
    });
    return nonEmptyValues;
  }

  private Task parseTask(YamlValue.Pair pair) {
    String id = pair.key().asNonBlankString("a task's id");
    if (!TASK_ID.matcher(id).matches() || !redactor.redactText(id).equals(id)) {
      throw pair.key()
          .createError(
              "a task's id must have at most 64 ASCII letters, digits, _ and -, and must not contain a secret");
    }
    Map<String, YamlValue> keys =
        removeEmptyValues(pair.value().getMembers("the task " + id, TASK_KEYS, key -> false));
    textLength += keys.values().stream().mapToLong(YamlValue::getTextLength).sum();
    if (textLength > BYTES_MAX) {
      throw pair.key()
          .createError("the plan exceeds " + (BYTES_MAX >> 20) + " MiB with its aliases expanded");
    }
    YamlValue run = keys.get("run");
    if (run == null) {
      throw pair.key().createError("the task " + id + " needs a command in `run`");
    }
    YamlValue check = keys.get("check");
    YamlValue model = keys.get("model");
    return new Task(
        new Node(
            id,
            getItemsOrEmpty(keys.get("needs")).stream()
                .map(dependency -> parseDependency(id, dependency))
                .distinct()
                .toList(),
            parseInteger(keys, "retries", 0, RETRIES_MAX, 0)),
        parseCommand(run, "`run`"),
        check == null ? List.of() : parseCommand(check, "`check`"),
        parseTimeout(keys.get("timeout")),
        getItemsOrEmpty(keys.get("produces")).stream()
            .map(PlanParser::parseArtifactPath)
            .distinct()
            .toList(),
        parseDataClass(keys.get("data_class")),
        model == null ? null : parseModel(model));
  }

  private static String parseModel(YamlValue value) {
    String model = value.asNonBlankString("`model`");
    if (model.startsWith("/") || model.endsWith("/")) {
      throw value.createError(
          "`model` needs PROVIDER/MODEL, not " + JsonException.quoteExcerpt(model));
    }
    return model;
  }

  private static List<YamlValue> getItemsOrEmpty(@Nullable YamlValue value) {
    return value == null ? List.of() : value.getItems();
  }

  private String parseDependency(String task, YamlValue dependency) {
    String id = dependency.asNonBlankString("`needs`");
    if (!declaredTasks.containsKey(id)) {
      throw dependency.createError(
          "the task "
              + task
              + " needs "
              + JsonException.quoteExcerpt(id)
              + ", which is not in the plan");
    }
    if (++dependencyCount > DEPENDENCIES_MAX) {
      throw dependency.createError("a plan may have at most " + DEPENDENCIES_MAX + " dependencies");
    }
    return id;
  }

  private static String parseArtifactPath(YamlValue path) {
    Path file = Path.of(path.asNonBlankString("`produces`")).normalize();
    if (file.isAbsolute() || file.startsWith("..") || file.toString().isEmpty()) {
      throw path.createError(
          "`produces` needs a file inside the plan's directory, as a relative path");
    }
    return file.toString();
  }

  private static List<String> parseCommand(YamlValue value, String description) {
    if (value.getItems().stream()
            .mapToLong(argument -> argument.asString(description).getBytes(UTF_8).length + 1)
            .sum()
        > COMMAND_BYTES_MAX) {
      throw value.createError(
          description
              + " exceeds "
              + (COMMAND_BYTES_MAX >> 10)
              + " KiB. Put a longer script in a file");
    }
    if (!value.isList()) {
      return List.of(SHELL_PREFIX.get(0), SHELL_PREFIX.get(1), value.asNonBlankString(description));
    }
    if (value.getItems().isEmpty()) {
      throw value.createError(description + " is empty");
    }
    List<String> arguments =
        value.getItems().stream().map(argument -> argument.asString(description)).toList();
    if (INVALID_PROGRAM_NAME.matcher(arguments.getFirst()).matches()) {
      throw value.createError(
          "a list in "
              + description
              + " is one program and its arguments, and "
              + JsonException.quoteExcerpt(arguments.getFirst())
              + " is not a program name. Write shell commands as one quoted string, joined by &&");
    }
    return arguments;
  }

  private static Duration parseTimeout(@Nullable YamlValue value) {
    if (value == null) {
      return DEFAULT_TIMEOUT;
    }
    Duration timeout;
    try {
      timeout =
          TimeArgumentParser.parseDuration(
              "line " + value.getLine() + ": `timeout`", value.asNonBlankString("`timeout`"));
    } catch (TimeFormatException e) {
      throw new InvalidPlanException(String.valueOf(e.getMessage()), e);
    }
    if (timeout.isZero() || timeout.toDays() > 365) {
      throw value.createError("`timeout` must be between 1s and 365d");
    }
    return timeout;
  }

  private static int parseInteger(
      Map<String, YamlValue> keys, String key, int min, int max, int defaultValue) {
    YamlValue value = keys.get(key);
    return value == null ? defaultValue : value.asInteger("`" + key + "`", min, max);
  }

  private static RunPlan.@Nullable DeclaredDataClass parseDataClass(@Nullable YamlValue value) {
    if (value == null) {
      return null;
    }
    DataClass dataClass = DataClass.findByName(value.asNonBlankString("`data_class`"));
    if (dataClass == null) {
      throw value.createError(
          "`data_class` must be public, internal, confidential or restricted, not "
              + JsonException.quoteExcerpt(value.asNonBlankString("`data_class`")));
    }
    return new RunPlan.DeclaredDataClass(dataClass, value.getLine());
  }

  /**
   * Simulates a run in which every task succeeds. A task that never starts depends on a cycle,
   * which is found by following its unmet dependencies.
   */
  private void requireAcyclic(List<Task> tasks) {
    var simulation = new Scheduler(new Scheduler.Graph(1, tasks.stream().map(Task::node).toList()));
    while (!simulation.isFinished()) {
      simulation.endAttempt(
          simulation.getSteps().getLast().task(), Scheduler.AttemptOutcome.SUCCEEDED);
    }
    var waiting = new LinkedHashMap<String, List<String>>();
    for (Task task : tasks) {
      if (simulation.getState(task.getId()) == Scheduler.State.WAITING) {
        waiting.put(task.getId(), task.node().dependencies());
      }
    }
    if (waiting.isEmpty()) {
      return;
    }
    var path = new LinkedHashSet<String>();
    String task = waiting.firstEntry().getKey();
    while (path.add(task)) {
      task =
          requireNonNull(waiting.get(task)).stream()
              .filter(waiting::containsKey)
              .findFirst()
              .orElseThrow();
    }
    String start = task;
    List<String> cycle = path.stream().dropWhile(id -> !id.equals(start)).toList();
    throw requireNonNull(declaredTasks.get(start))
        .key()
        .createError(
            "the tasks form a cycle: "
                + String.join(" needs ", cycle.subList(0, Math.min(cycle.size(), 10)))
                + (cycle.size() > 10 ? " …" : "")
                + " needs "
                + start);
  }
}
