package dev.deedbook.cli.shell;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.api.InvalidRequestException;
import dev.deedbook.json.Json;
import dev.deedbook.json.JsonException;
import dev.deedbook.json.JsonObject;
import dev.deedbook.store.ConnectionStrings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options and operands of one invocation. A general library would more than double the time
 * that a short command takes to start.
 */
public final class Arguments {
  private final CommandSpec spec;
  private final Map<String, Option> declaredOptions = new HashMap<>();
  private final Map<String, List<String>> options = new LinkedHashMap<>();
  private final List<String> operands = new ArrayList<>();
  private final List<String> trailingOperands = new ArrayList<>();

  Arguments(CommandSpec spec, List<String> args) {
    this.spec = spec;
    for (Option option : spec.listAllOptions()) {
      declaredOptions.put(option.name(), option);
    }
    for (var remainingArgs = new ArrayDeque<>(args); !remainingArgs.isEmpty(); ) {
      String arg = remainingArgs.remove();
      if (arg.equals("--")) {
        trailingOperands.addAll(remainingArgs);
        remainingArgs.clear();
      } else if (arg.startsWith("--")) {
        parseOption(arg.substring(2), remainingArgs);
      } else {
        operands.add(arg);
      }
    }
  }

  private void parseOption(String arg, Deque<String> remainingArgs) {
    String[] parts = arg.split("=", 2);
    String name = parts[0];
    Option option = declaredOptions.get(name);
    if (option == null) {
      throw new InvalidRequestException(
          "there is no option " + JsonException.quoteExcerpt("--" + name));
    }
    if (option.arity() == Option.Arity.ONE && options.containsKey(name)) {
      throw new InvalidRequestException("--" + name + " is given twice");
    }
    boolean isFlag = option.arity() == Option.Arity.NONE;
    var values = new ArrayList<String>();
    if (parts.length == 2) {
      values.add(parts[1]);
    } else if (option.arity() == Option.Arity.LIST) {
      while (!remainingArgs.isEmpty() && !remainingArgs.element().startsWith("--")) {
        values.add(remainingArgs.remove());
      }
    } else if (!isFlag
        && !remainingArgs.isEmpty()
        && !(remainingArgs.element().startsWith("--")
            && declaredOptions.containsKey(remainingArgs.element().substring(2)))) {
      values.add(remainingArgs.remove());
    }
    if (values.isEmpty() != isFlag) {
      throw new InvalidRequestException(
          "--" + name + (isFlag ? " takes no value" : " needs a value"));
    }
    for (String value : values) {
      option.checkValue(value);
    }
    options.computeIfAbsent(name, _ -> new ArrayList<>()).addAll(values);
  }

  /** Removes an option that is no member of the request, and returns whether it was given. */
  public boolean removeOption(String name) {
    return options.remove(name) != null;
  }

  /** The members of a request. {@link Invocation#parseRequest} describes {@code operandMembers}. */
  JsonObject toJson(Set<String> excludedOptions, String... operandMembers) {
    JsonObject.Builder json = Json.newObject();
    for (var option : options.entrySet()) {
      if (!excludedOptions.contains(option.getKey())) {
        json.put(
            option.getKey().replace('-', '_'),
            switch (requireNonNull(declaredOptions.get(option.getKey())).arity()) {
              case NONE -> Json.TRUE;
              case ONE -> Json.of(option.getValue().getFirst());
              case REPEATED, LIST -> Json.arrayOf(option.getValue(), Json::of);
            });
      }
    }
    int index = 0;
    List<String> values = getOperands(0, Integer.MAX_VALUE);
    for (String member : operandMembers) {
      String name = member.replace("?", "").replace("...", "");
      if (member.endsWith("...")) {
        json.put(name, Json.arrayOf(values.subList(index, values.size()), Json::of));
        index = values.size();
      } else if (!has(name.replace('_', '-')) && (index < values.size() || name.equals(member))) {
        json.put(name, getOperands(index + 1, Integer.MAX_VALUE).get(index));
        index++;
      }
    }
    getOperands(0, index);
    return json.build();
  }

  public boolean has(String name) {
    return options.containsKey(name);
  }

  public @Nullable String getValue(String name) {
    return has(name) ? getValues(name).getFirst() : null;
  }

  public String getValue(String name, String defaultValue) {
    return requireNonNullElse(getValue(name), defaultValue);
  }

  public String getRequiredValue(String name) {
    String value = getValue(name);
    if (value == null) {
      throw new InvalidRequestException("--" + name + " is missing");
    }
    return value;
  }

  public List<String> getValues(String name) {
    return options.getOrDefault(name, List.of());
  }

  /**
   * The operands, with whatever follows "--", which must number from {@code min} to {@code max}.
   */
  public List<String> getOperands(int min, int max) {
    var all = new ArrayList<>(operands);
    all.addAll(trailingOperands);
    if (all.size() < min || all.size() > max) {
      throw new InvalidRequestException(
          all.size() < min
              ? "an argument is missing" + ". " + spec.getUsage()
              : "the argument "
                  + quoteOperand(all.get(max))
                  + " is not expected"
                  + ". "
                  + spec.getUsage());
    }
    return all;
  }

  /** The words of an unquoted connection string arrive as operands. */
  private static String quoteOperand(String operand) {
    return ConnectionStrings.matches(operand)
        ? "that is part of a connection string"
        : JsonException.quoteExcerpt(operand);
  }

  /** The program and arguments after "--", where no other operand is allowed. */
  public List<String> getCommandLine() {
    if (trailingOperands.isEmpty() || !operands.isEmpty()) {
      throw new InvalidRequestException("put the command to run after --");
    }
    return trailingOperands;
  }
}
