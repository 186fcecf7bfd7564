package dev.deedbook.api.format;

import dev.deedbook.json.Json;
import org.jspecify.annotations.Nullable;

/** The entry that a proof shows to be in a ledger, and its content if the proof includes that. */
public record ProvenEntry(Json entry, @Nullable Json content) {}
