/** Source trees: reading them from Git, and binding their contents with a manifest. */
@NullMarked
package dev.deedbook.source;

import org.jspecify.annotations.NullMarked;
