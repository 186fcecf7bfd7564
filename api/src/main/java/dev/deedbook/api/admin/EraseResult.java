package dev.deedbook.api.admin;

import dev.deedbook.api.ExitCodes;
import dev.deedbook.api.OperationResult;
import dev.deedbook.audit.ErasurePlan;
import dev.deedbook.json.Json;
import java.util.List;

/**
 * The content that {@link EraseRequest} selected.
 *
 * @param erased false after a dry run
 * @param inlineEntries the entries that hold the text inline, where it cannot be erased. If there
 *     are any, the exit code is {@link ExitCodes#FAILED}.
 */
public record EraseResult(boolean erased, List<ErasurePlan.Item> items, List<Long> inlineEntries)
    implements OperationResult {
  @Override
  public Json toJson() {
    return Json.newObject()
        .put("erased", erased)
        .put("entries", Json.arrayOf(items, item -> Json.of(item.entryNumber())))
        .put("inline", Json.arrayOf(inlineEntries, entryNumber -> Json.of(entryNumber)))
        .build();
  }

  @Override
  public int getExitCode() {
    return inlineEntries.isEmpty() ? ExitCodes.OK : ExitCodes.FAILED;
  }
}
