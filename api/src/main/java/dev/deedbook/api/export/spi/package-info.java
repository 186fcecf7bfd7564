/**
 * What an export format implements and uses. An exporter is registered in {@code ExporterRegistry}.
 */
@NullMarked
package dev.deedbook.api.export.spi;

import org.jspecify.annotations.NullMarked;
