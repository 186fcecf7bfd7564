package dev.deedbook.redact;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds a password after a flag whose meaning depends on the program, such as {@code -p}. Flags
 * that name a secret, such as {@code --password}, belong to {@link AssignmentRule}.
 *
 * @param flags the space-separated flags, with a space at each end
 * @param delimiter if not 0, the argument is a user name, this character and the password
 */
record CommandFlagRule(String flags, Position position, char delimiter) implements SecretRule {
  enum Position {
    /** Directly after the flag, since the flag alone prompts for the password. */
    ATTACHED,
    ATTACHED_OR_NEXT,
    /** The second operand after the flag, where the first is the user name. */
    AFTER_USER,
    /** The last operand of a command that has the flag. */
    LAST
  }

  private static final int COMMAND_LENGTH_MAX = 600;
  private static final LazyPattern PORT =
      new LazyPattern("2{2,4}+|[\\d.]++(?::\\d++){1,2}+(?:/tcp)?+");

  /** Ends the options of sshpass, and marks a command that a wrapper runs with its own flags. */
  private static final Set<String> NESTED_COMMANDS = Set.of("ssh", "scp", "sftp", "rsync", "--");

  static void register(KeywordIndex<SecretRule> index) {
    add(
        index,
        "mysql mysqldump mysqladmin mysqlimport mysqlsh mariadb mariadb-dump 7za 7zz unrar rar",
        "-p",
        Position.ATTACHED,
        0);
    index.add("7z ", new CommandFlagRule(" -p ", Position.ATTACHED, (char) 0));
    add(
        index,
        "sshpass login mongo mongosh mongodump mongorestore mongoexport mongoimport cqlsh cypher-shell psexec useradd usermod",
        "-p",
        Position.ATTACHED_OR_NEXT,
        0);
    add(
        index,
        "sqlcmd bcp isql tsql zip unzip ipmitool mosquitto_pub mosquitto_sub",
        "-P",
        Position.ATTACHED_OR_NEXT,
        0);
    add(index, "redis-cli valkey-cli redis-benchmark", "-a --pass", Position.ATTACHED_OR_NEXT, 0);
    add(
        index,
        "ldapsearch ldapadd ldapmodify ldapdelete ldapwhoami ldappasswd add-generic-password add-internet-password",
        "-w",
        Position.ATTACHED_OR_NEXT,
        0);
    add(index, "unlock-keychain create-keychain", "-p", Position.ATTACHED_OR_NEXT, 0);
    add(index, "ssh-keygen", "-N -P", Position.ATTACHED_OR_NEXT, 0);
    add(index, "openssl", "-k -hmac", Position.ATTACHED_OR_NEXT, 0);
    add(index, "snmpwalk snmpget", "-c -A -X", Position.ATTACHED_OR_NEXT, 0);
    index.add(
        "secret set",
        new CommandFlagRule(" -b --body --value ", Position.ATTACHED_OR_NEXT, (char) 0));
    add(index, "secretsmanager", "--secret-string", Position.ATTACHED_OR_NEXT, 0);
    add(index, "put-parameter", "--value", Position.ATTACHED_OR_NEXT, 0);
    add(index, "curl", "-u --user -U --proxy-user -su -sSu", Position.ATTACHED_OR_NEXT, ':');
    add(index, "curl", "-b", Position.ATTACHED_OR_NEXT, '=');
    add(index, "etcdctl", "--user", Position.ATTACHED_OR_NEXT, ':');
    // With the space, HTTPie's keywords do not occur in every URL.
    for (String program : List.of("http ", "https ")) {
      index.add(program, new CommandFlagRule(" -a --auth ", Position.ATTACHED_OR_NEXT, ':'));
    }
    add(index, "smbclient rpcclient", "-U --user", Position.ATTACHED_OR_NEXT, '%');
    add(index, "lftp", "-u", Position.ATTACHED_OR_NEXT, ',');
    index.add(
        "secret generic", new CommandFlagRule(" --from-literal ", Position.ATTACHED_OR_NEXT, '='));
    add(index, "rabbitmqctl", "add_user change_password", Position.AFTER_USER, 0);
    add(index, "htpasswd", "-b -bc -cb -nb -bn -Bbn -nbB -bB -Bb -Bbc", Position.LAST, 0);
    add(index, "mysqladmin", "password", Position.LAST, 0);
  }

  private static void add(
      KeywordIndex<SecretRule> index,
      String programs,
      String flags,
      Position position,
      int delimiter) {
    index.addAll(programs, new CommandFlagRule(" " + flags + " ", position, (char) delimiter));
  }

  @Override
  public void apply(ScanContext scan, int start, int keywordEnd) {
    int end = scan.charAt(keywordEnd - 1) == ' ' ? keywordEnd - 1 : keywordEnd;
    end += scan.text.startsWith(".exe", end) ? 4 : 0;
    boolean isList = Ascii.isQuote(scan.charAt(end)) && scan.charAt(end + 1) == ',';
    if ((scan.charAt(end) != ' ' && !isList)
        || !scan.isWordStart(start)
        || scan.text.startsWith("Login", start)) {
      return;
    }
    List<ValueSpan> arguments =
        readArguments(scan, scan.text.substring(start, end), isList ? end + 1 : end, isList);
    for (int i = 0; i < arguments.size(); i++) {
      String argument = arguments.get(i).getText(scan);
      if (NESTED_COMMANDS.contains(argument) && scan.text.startsWith("sshpass", start)) {
        return;
      }
      ValueSpan secret = findSecret(arguments, i, argument);
      if (secret != null
          && !(argument.startsWith("-p") && isPortOrDirectory(secret.getText(scan)))) {
        maskArgument(scan, secret);
      }
    }
  }

  /** The keyword can also be the name of a host or a container, and -p another program's flag. */
  private static boolean isPortOrDirectory(String value) {
    return PORT.matches(value) || ValueHeuristics.isPath(value);
  }

  private @Nullable ValueSpan findSecret(List<ValueSpan> arguments, int index, String argument) {
    if (flags.contains(" " + argument + " ")) {
      int secretIndex =
          switch (position) {
            case ATTACHED -> -1;
            case ATTACHED_OR_NEXT -> index + 1;
            case AFTER_USER -> index + 2;
            case LAST -> arguments.size() - 1;
          };
      return secretIndex > index && secretIndex < arguments.size()
          ? arguments.get(secretIndex)
          : null;
    }
    int flagLength = argument.startsWith("--") ? argument.indexOf('=') : 2;
    boolean isAttached =
        argument.startsWith("-")
            && flagLength > 0
            && argument.length() > flagLength
            && position.compareTo(Position.ATTACHED_OR_NEXT) <= 0
            && flags.contains(" " + argument.substring(0, flagLength) + " ")
            // openssl's -key and similar options only start like a short flag.
            && (position == Position.ATTACHED
                || flagLength > 2
                || delimiter != 0
                || ValueHeuristics.isCredentialLike(argument.substring(2)));
    ValueSpan value = arguments.get(index);
    return isAttached ? value.startAt(value.start() + flagLength + (flagLength > 2 ? 1 : 0)) : null;
  }

  private void maskArgument(ScanContext scan, ValueSpan argument) {
    int start =
        delimiter == 0
            ? argument.start()
            : scan.text.indexOf(delimiter, argument.start(), argument.end()) + 1;
    if (start > 0
        && (scan.charAt(argument.start()) != '-'
            || ValueHeuristics.isRandom(argument.getText(scan)))
        && !scan.text.startsWith("//", start)) {
      (argument.isQuoted() ? argument.startAt(start) : ValueSpan.read(scan, start)).mask(scan);
    }
  }

  /** Reads the arguments up to the end of the command, over continued lines. */
  private List<ValueSpan> readArguments(
      ScanContext scan, String program, int start, boolean isList) {
    var arguments = new ArrayList<ValueSpan>();
    int index = start;
    while (index - start < COMMAND_LENGTH_MAX) {
      if (scan.charAt(index) != (isList ? ',' : ' ')) {
        break;
      }
      index = scan.skipSpaces(index + 1);
      if (scan.charAt(index) == '\\'
          && (scan.charAt(index + 1) == '\n' || scan.charAt(index + 1) == '\r')) {
        PrefixedLine next = PrefixedLine.findEnclosing(scan.text, index).findNext();
        if (next == null) {
          break;
        }
        index = findFirstArgument(scan, next);
      }
      ValueSpan argument = ValueSpan.read(scan, index);
      if (argument.isEmpty()
          && !(argument.isQuoted() && Ascii.isQuote(scan.charAt(argument.end())))) {
        break;
      }
      index = argument.end();
      if (!argument.isQuoted() && Ascii.isQuote(scan.charAt(index))) {
        // The argument continues in quotes, as in -p'secret'.
        ValueSpan rest = ValueSpan.read(scan, index);
        if (rest.isQuoted() && !rest.isEmpty()) {
          argument = new ValueSpan(argument.start(), rest.end(), false);
          index = rest.end() + 1;
        }
      }
      index += argument.isQuoted() ? 1 : 0;
      if (!argument.isQuoted()
          && ("<>".indexOf(scan.charAt(argument.start())) >= 0
              || "<>".indexOf(scan.charAt(index)) >= 0)) {
        break;
      }
      arguments.add(argument);
      // The rule runs again at a repetition of its keyword, and reads the rest from there.
      int repetitionStart = index - program.length();
      if (position != Position.LAST
          && scan.text.startsWith(program, repetitionStart)
          && scan.isWordStart(repetitionStart)) {
        break;
      }
    }
    return arguments;
  }

  /** {@link PrefixedLine} counts the hyphens of a flag as markers. */
  private static int findFirstArgument(ScanContext scan, PrefixedLine line) {
    int start = line.contentStart();
    int hyphenCountMax = scan.skipWord(start, "-", 3) - start > 1 ? 2 : 1;
    while (line.contentStart() - start < hyphenCountMax && scan.charAt(start - 1) == '-') {
      start--;
    }
    return start;
  }
}
