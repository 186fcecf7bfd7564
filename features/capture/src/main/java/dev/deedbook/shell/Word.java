package dev.deedbook.shell;

/**
 * One word of a command.
 *
 * @param text the word without quotes and escapes. Expansions are left unexpanded.
 * @param isDynamic whether it contains an expansion, so that its value is not known statically
 */
public record Word(String text, boolean isDynamic) {}
