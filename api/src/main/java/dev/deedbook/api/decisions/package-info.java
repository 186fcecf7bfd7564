/** Operations that record requests, candidates, evaluations, selections and deliveries. */
@NullMarked
package dev.deedbook.api.decisions;

import org.jspecify.annotations.NullMarked;
