package dev.deedbook.api.format;

import dev.deedbook.ledger.Verification;
import org.jspecify.annotations.Nullable;

/**
 * The result of verifying a {@link StandaloneFormat}.
 *
 * @param hasOwnSignature whether the format is signed other than by a checkpoint, so that a missing
 *     seal does not mean unsigned
 * @param provenEntry the entry of a valid proof
 */
public record StandaloneVerification(
    Verification verification, boolean hasOwnSignature, @Nullable ProvenEntry provenEntry) {}
