/**
 * The verifier: rules, the validation of one record, and the replay of a history.
 *
 * <p>{@link dev.deedbook.kernel.History} validates new records and replays old ones with the same
 * code. The order of checks decides the reason code, so it follows the reference verifier's.
 */
@NullMarked
package dev.deedbook.kernel;

import org.jspecify.annotations.NullMarked;
