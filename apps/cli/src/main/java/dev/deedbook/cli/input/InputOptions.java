package dev.deedbook.cli.input;

import dev.deedbook.cli.shell.Option;
import java.util.List;

/** The options that name inputs, which commands of several groups share. */
public final class InputOptions {
  public static final List<Option> HISTORY =
      List.of(
          Option.path(
              "receipt", "FILE", "Read a Bellbook receipt or a .deed file, instead of a ledger"),
          Option.path(
              "rules", "FILE", "The rules of a Bellbook log; a ledger must verify under them too"),
          Option.LOG);
  public static final List<Option> TRUST =
      List.of(
          Option.text(
                  "trust",
                  "KEY",
                  """
                  Trust only this signer: a PEM, JWK, hex or C2SP key, or a file with one.
                  A witness key or a time-stamp root requires an anchor by that party.
                  A revocation list (CRL) revokes the certificates that it lists.\
                  """)
              .repeatable(),
          Option.flag("any-signer", "Accept any signer"));
  public static final List<Option> ANCHOR_TARGETS =
      List.of(
          Option.url("tsa", "An RFC 3161 time-stamp authority").repeatable(),
          Option.url(
                  "witness",
                  "A C2SP witness, which must know the key from `key public --format c2sp`")
              .repeatable());
  public static final Option EVIDENCE_LEDGER_PATH =
      Option.path(
          "path", "FILE", "Use a file of mcp-evidence-ledger (default: EVIDENCE_LEDGER_PATH)");
  public static final Option AUDIT_KEY =
      Option.path("audit-key", "FILE", "Verify the seals of Bernstein's journals with this key");
  public static final Option CONCERNS =
      Option.path(
          "concerns", "FILE", "More concerns, as a JSON object from action or tool to concern");

  private InputOptions() {}
}
