package dev.deedbook.bench;

/** Does nothing, to measure the JVM's start-up time. */
final class EmptyProgram {
  private EmptyProgram() {}

  public static void main(String[] args) {}
}
