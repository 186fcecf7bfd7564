/**
 * Operations that create and administer a ledger: its rules, keys, tokens, location and content.
 */
@NullMarked
package dev.deedbook.api.admin;

import org.jspecify.annotations.NullMarked;
