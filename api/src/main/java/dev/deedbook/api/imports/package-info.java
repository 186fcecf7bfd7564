/**
 * The operation that imports transcripts, traces and other tools' histories. To add a format,
 * implement {@code Importer} and register it in {@link dev.deedbook.api.imports.ImportRequest}.
 */
@NullMarked
package dev.deedbook.api.imports;

import org.jspecify.annotations.NullMarked;
