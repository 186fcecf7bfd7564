/** The operation that checks an agent's claims against its recorded calls. */
@NullMarked
package dev.deedbook.api.review;

import org.jspecify.annotations.NullMarked;
