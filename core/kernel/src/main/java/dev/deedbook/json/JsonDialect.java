package dev.deedbook.json;

/** The syntax extensions and limits that a {@link JsonReader} applies. */
enum JsonDialect {
  STRICT(JsonReader.DEPTH_MAX, 1000),
  TOLERANT(1000, 1000),
  /** Python reads integers of up to 4,300 digits, after a sign. */
  PYTHON(1000, 4301);

  final int depthMax;
  final int numberLengthMax;

  JsonDialect(int depthMax, int numberLengthMax) {
    this.depthMax = depthMax;
    this.numberLengthMax = numberLengthMax;
  }
}
