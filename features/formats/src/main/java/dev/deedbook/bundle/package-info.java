/** Evidence bundles: one JSON file that packages a run or a session for a reviewer. */
@NullMarked
package dev.deedbook.bundle;

import org.jspecify.annotations.NullMarked;
