/** W3C PROV, in its PROV-JSON form. */
@NullMarked
package dev.deedbook.prov;

import org.jspecify.annotations.NullMarked;
