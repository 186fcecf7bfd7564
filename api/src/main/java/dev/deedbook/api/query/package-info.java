/**
 * Operations that only read: listing and showing entries, statistics, the named queries and
 * lineage. {@link dev.deedbook.api.query.EntryFilter} is the filter of every interface.
 */
@NullMarked
package dev.deedbook.api.query;

import org.jspecify.annotations.NullMarked;
