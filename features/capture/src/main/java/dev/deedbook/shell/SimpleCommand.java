package dev.deedbook.shell;

import dev.deedbook.json.Json;
import dev.deedbook.json.JsonObject;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A program with its arguments, and its position in a script. */
public final class SimpleCommand {
  List<Word> words;
  final List<Redirection> redirections = new ArrayList<>();
  final List<String> assignments = new ArrayList<>();
  final List<String> precedingAssignments = new ArrayList<>();
  ShellScope scope = new ShellScope(null);
  String operatorBefore = "";
  String operatorAfter = "";
  boolean decidesStatus = true;
  boolean isInputPiped;
  boolean isOutputCaptured;
  boolean hasArgumentsFromInput;
  @Nullable SimpleCommand nextInPipeline;

  SimpleCommand(List<Word> words) {
    this.words = List.copyOf(words);
  }

  /** The program and its arguments, without assignments and wrappers. It may be empty. */
  public List<Word> getWords() {
    return words;
  }

  /** The program's name without its directory or Windows extension, or "" if there is none. */
  public String getProgram() {
    if (words.isEmpty()) {
      return "";
    }
    String path = words.getFirst().text();
    String name = path.substring(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1);
    return name.endsWith(".exe") || name.endsWith(".cmd") || name.endsWith(".bat")
        ? name.substring(0, name.length() - ".exe".length())
        : name;
  }

  /** The variables that are set for this command alone, each as {@code NAME=value}. */
  public List<String> getAssignments() {
    return Collections.unmodifiableList(assignments);
  }

  /** The {@code NAME=value} statements between the previous command and this one. */
  public List<String> getPrecedingAssignments() {
    return Collections.unmodifiableList(precedingAssignments);
  }

  /** The shell or subshell that runs it. */
  public ShellScope getScope() {
    return scope;
  }

  public List<String> getArguments() {
    return words.stream().skip(1).map(Word::text).toList();
  }

  /** The arguments before any {@code --} that start with a hyphen. */
  public List<String> getFlags() {
    return getArguments().stream()
        .takeWhile(word -> !word.equals("--"))
        .filter(SimpleCommand::isFlag)
        .toList();
  }

  /** The other arguments. The value of a flag is among them, unless it follows {@code =}. */
  public List<String> getOperands() {
    var operands = new ArrayList<String>();
    boolean isAfterFlags = false;
    for (String word : getArguments()) {
      if (isAfterFlags || !isFlag(word)) {
        operands.add(word);
      }
      isAfterFlags |= word.equals("--");
    }
    return operands;
  }

  /** The subcommand, such as "push" for {@code git -C api push}, or null if there is none. */
  public @Nullable String getSubcommand() {
    return Subcommands.findSubcommand(getProgram(), getArguments());
  }

  static boolean isFlag(String word) {
    return word.length() > 1 && word.startsWith("-");
  }

  /** Its own redirections, and those of the groups around it. */
  public List<Redirection> getRedirections() {
    return Collections.unmodifiableList(redirections);
  }

  /** One of "", ";", "&", "&&", "||" and "|". */
  public String getOperatorBefore() {
    return operatorBefore;
  }

  public String getOperatorAfter() {
    return operatorAfter;
  }

  /** Whether the script can exit 0 only if this command ran and exited 0. */
  public boolean decidesStatus() {
    return decidesStatus;
  }

  /** The command that reads this one's output, or null. */
  public @Nullable SimpleCommand getNextInPipeline() {
    return nextInPipeline;
  }

  /** Whether its output goes into a file or a substitution, rather than a pipe or the caller. */
  public boolean isOutputHidden() {
    return isOutputCaptured || redirections.stream().anyMatch(Redirection::replacesOutput);
  }

  /** Whether its standard input is that of the script. */
  public boolean inheritsInput() {
    return !isInputPiped && redirections.stream().noneMatch(Redirection::replacesInput);
  }

  /** Whether its program and all its arguments are known statically. */
  public boolean isResolved() {
    return !hasArgumentsFromInput && words.stream().noneMatch(Word::isDynamic);
  }

  /** The program and its arguments, joined by spaces. A space inside a word becomes "_". */
  public String toText() {
    var text = new StringBuilder(getProgram());
    getArguments()
        .forEach(word -> text.append(' ').append(word.replace(' ', '_').replace('\n', '_')));
    return text.toString();
  }

  JsonObject toJson() {
    return Json.newObject()
        .put("program", getProgram())
        .putIfPresent("subcommand", getSubcommand())
        .put("flags", Json.arrayOf(getFlags(), Json::of))
        .put("operands", Json.arrayOf(getOperands(), Json::of))
        .put("joined_by", operatorBefore)
        .put("resolved", isResolved())
        .build();
  }
}
