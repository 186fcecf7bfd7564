package dev.deedbook.shell;

/** The flag syntax of well-known programs. Each table is a list of words separated by spaces. */
final class FlagTables {
  private FlagTables() {}

  /** Whether {@code flag} takes a value. {@code name} is a program, with its subcommand if any. */
  static boolean takesValue(String name, String flag) {
    String flags =
        switch (name) {
          case "git commit" ->
              " -m -F -C -c -t --message --file --author --date --fixup --squash --trailer ";
          case "git push" -> " -o --push-option --repo ";
          case "git merge", "git tag" -> " -m -F -s -X --message ";
          case "git clean" -> " -e --exclude ";
          case "git log" -> " -n -S -G --grep ";
          case "grep", "egrep", "fgrep", "git grep" ->
              " -e -f -m -A -B -C --regexp --file --include --exclude --exclude-dir ";
          case "rg", "ag" ->
              " -e -f -m -A -B -C -g -t -T -r -M --regexp --file --glob --iglob --type --replace ";
          case "sed" -> " -e -f --expression --file ";
          case "awk", "gawk" -> " -F -v -f ";
          case "perl" -> " -e -E -M -I ";
          case "head", "tail" -> " -n -c ";
          case "cut" -> " -d -f -c ";
          case "cp", "mv", "ln" -> " -t --target-directory ";
          case "install", "mkdir" -> " -m -o -g ";
          case "touch", "truncate" -> " -t -d -r -s ";
          case "scp" -> " -i -P -o -F -J ";
          case "rsync" -> " -e --exclude --include ";
          case "curl" ->
              " -o -H -d -X -F -T -u -w -m --output --header --data --data-binary --form --upload-file ";
          case "wget" -> " -O -P --output-document ";
          case "select-string", "sls" -> " -pattern ";
          case "set-content", "add-content", "out-file", "new-item" ->
              " -value -encoding -itemtype ";
          case "rm", "get-content" -> " -erroraction -exclude -encoding ";
          case "invoke-webrequest", "iwr", "invoke-restmethod", "irm" -> " -outfile ";
          default -> "";
        };
    return flags.contains(" " + flag + " ");
  }

  /** Whether {@code -ab} means {@code -a -b} for {@code program}. */
  static boolean hasFlagClusters(String program) {
    return (" git rm cp mv ln ls mkdir rmdir touch chmod chown grep egrep fgrep rg sed perl tar curl wget rsync scp"
            + " ssh docker podman kubectl npm tee head tail cut awk install ")
        .contains(" " + program + " ");
  }

  /** The one spelling of a flag that has several. */
  static String getCanonicalFlag(String name, String flag) {
    return switch (name + " " + flag) {
      case "rm -R", "rm -recurse", "rm --recursive", "cp -R", "cp --recursive" -> "-r";
      case "rm --force", "rm -force", "git clean --force" -> "-f";
      case "git push -f", "git add -f", "git checkout -f" -> "--force";
      case "git push -d" -> "--delete";
      case "git push -n", "git clean -n" -> "--dry-run";
      case "git commit -n" -> "--no-verify";
      case "sed --in-place" -> "-i";
      default -> flag;
    };
  }

  /** Whether {@code program}, in lower case, takes PowerShell's case-insensitive parameters. */
  static boolean isCmdlet(String program) {
    return (" remove-item ri del rd get-content set-content add-content out-file new-item select-string sls"
            + " invoke-webrequest iwr invoke-restmethod irm ")
        .contains(" " + program + " ");
  }
}
