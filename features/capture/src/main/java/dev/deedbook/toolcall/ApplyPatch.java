package dev.deedbook.toolcall;

import java.util.ArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The patch format of the {@code apply_patch} tool, which several agents offer. */
public final class ApplyPatch {
  public static final String START = "*** Begin Patch";

  private static final Pattern FILE_HEADER =
      Pattern.compile("\\*\\*\\* (Add File|Update File|Delete File|Move to): (.+)");

  private ApplyPatch() {}

  /** Parses the patch in {@code text}, which may be embedded in a shell command. */
  public static ToolInvocation parse(String text) {
    var changes = new ArrayList<FileChange>();
    var hunks = new ArrayList<String>();
    String path = null;
    boolean isDeletion = false;
    for (String line : (text + "\n*** End Patch").lines().toList()) {
      Matcher header = FILE_HEADER.matcher(line);
      if (header.matches() || line.startsWith("*** End Patch")) {
        if (path != null) {
          FileChange change = FileChange.fromHunks(path, hunks);
          changes.add(isDeletion ? change.asDeletion() : change);
        }
        path = header.matches() ? header.group(2).strip() : null;
        isDeletion = line.startsWith("*** Delete File");
        hunks.clear();
      } else {
        hunks.add(line);
      }
    }
    return ToolInvocation.createEdit(changes);
  }
}
