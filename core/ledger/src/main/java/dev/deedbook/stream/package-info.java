/** Reads large inputs in bounded memory, with the costly work spread over all cores. */
@NullMarked
package dev.deedbook.stream;

import org.jspecify.annotations.NullMarked;
