package dev.deedbook.api;

import dev.deedbook.store.DeedFile;
import dev.deedbook.store.OutputFile.Format;

/**
 * The output formats that several operations write, each with the signature by which an earlier
 * output is recognized.
 */
public final class OutputFormats {
  public static final Format DEED = DeedFile.FORMAT;
  public static final Format RECEIPT =
      new Format(
          "a receipt",
          "\\{(\"profiles\":\\[\\{\"hash\":\\[|\"records\":\\[(\\{\"author\":\\{\"id\":.*?\"signature\":|],\"rules\":\\{))");
  public static final Format RULES =
      new Format("a file of rules", "\\{\"space\":\\[[0-9,]+],\"kind_schema_map\":");

  private OutputFormats() {}
}
