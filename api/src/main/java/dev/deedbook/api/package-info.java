/**
 * The application API. Each {@link dev.deedbook.api.Operation} is a request record with a typed
 * result, and {@link dev.deedbook.api.Deedbook} executes it on a local or a remote ledger. The
 * operations are in the subpackages.
 */
@NullMarked
package dev.deedbook.api;

import org.jspecify.annotations.NullMarked;
