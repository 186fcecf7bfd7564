package dev.deedbook.shell;

/** The syntax of a script. */
public enum ShellDialect {
  BASH,
  POWERSHELL
}
