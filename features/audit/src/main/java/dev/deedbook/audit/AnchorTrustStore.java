package dev.deedbook.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.stream.TextFiles;
import dev.deedbook.tlog.Anchor;
import dev.deedbook.tlog.NoteKey;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509CRL;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The time-stamp roots and the witnesses that a reader trusts, and the certificates that the reader
 * knows to be revoked. Anchors are checked against these alone, offline.
 */
public record AnchorTrustStore(
    List<X509Certificate> roots, List<NoteKey> witnesses, List<X509CRL> revocationLists) {
  public static final AnchorTrustStore EMPTY =
      new AnchorTrustStore(List.of(), List.of(), List.of());
  private static final String DIRECTORY_NAME = "vouchers";
  private static final String CERTIFICATE_LABEL = "CERTIFICATE";
  private static final String REVOCATION_LIST_LABEL = "X509 CRL";

  /** Also matches a truncated block, so that it is reported. */
  private static final Pattern PEM_BLOCK =
      Pattern.compile("(?s)-----BEGIN (CERTIFICATE|X509 CRL)-----.*?(?:-----END \\1-----|\\z)");

  /**
   * Reads PEM certificates and revocation lists, or a witness's verifier key. Returns null if the
   * text is none of those.
   *
   * @throws JsonException if a certificate or a list is damaged
   */
  public static @Nullable AnchorTrustStore parse(String text) {
    NoteKey key = NoteKey.parse(text.strip());
    if (key != null) {
      return key.isWitness() ? of(key) : null;
    }
    return PEM_BLOCK
        .matcher(text)
        .results()
        .map(block -> decodeX509(block.group().getBytes(UTF_8)))
        .reduce(AnchorTrustStore::mergeWith)
        .orElse(null);
  }

  /**
   * Reads a file as {@link #parse} does, or one that holds a certificate or a revocation list in
   * DER.
   */
  public static @Nullable AnchorTrustStore read(Path file) throws IOException {
    byte[] bytes = TextFiles.readBytes(file);
    // A long ASN.1 sequence starts so, and no UTF-8 text does.
    boolean der = bytes.length > 1 && bytes[0] == 0x30 && (bytes[1] & 0xfc) == 0x80;
    return der ? decodeX509(bytes) : parse(TextFiles.decode(bytes, file));
  }

  private static AnchorTrustStore decodeX509(byte[] encoded) {
    try {
      return new AnchorTrustStore(
          CertificateFactory.getInstance("X.509")
              .generateCertificates(new ByteArrayInputStream(encoded))
              .stream()
              .map(X509Certificate.class::cast)
              .toList(),
          List.of(),
          List.of());
    } catch (CertificateException certificateError) {
      try {
        return of(
            (X509CRL)
                CertificateFactory.getInstance("X.509")
                    .generateCRL(new ByteArrayInputStream(encoded)));
      } catch (GeneralSecurityException e) {
        throw new JsonException(
            "the data cannot be read as a certificate or a revocation list: "
                + certificateError.getMessage());
      }
    }
  }

  private static AnchorTrustStore of(NoteKey witness) {
    return new AnchorTrustStore(List.of(), List.of(witness), List.of());
  }

  private static AnchorTrustStore of(X509CRL list) {
    return new AnchorTrustStore(List.of(), List.of(), List.of(list));
  }

  /** Loads everything that {@code deedbook trust add} has stored in the user's settings. */
  public static AnchorTrustStore loadStored(UserDirectories home) throws IOException {
    AnchorTrustStore merged = EMPTY;
    if (Files.isDirectory(home.getSettingsFile(DIRECTORY_NAME))) {
      try (DirectoryStream<Path> files =
          Files.newDirectoryStream(home.getSettingsFile(DIRECTORY_NAME), "[!.]*")) {
        for (Path file : files) {
          merged = merged.mergeWith(requireNonNullElse(read(file), EMPTY));
        }
      }
    }
    return merged;
  }

  public AnchorTrustStore mergeWith(AnchorTrustStore other) {
    return new AnchorTrustStore(
        Stream.concat(roots.stream(), other.roots.stream()).toList(),
        Stream.concat(witnesses.stream(), other.witnesses.stream()).toList(),
        Stream.concat(revocationLists.stream(), other.revocationLists.stream()).toList());
  }

  /** Whether this contains a root or a witness, rather than only revocation lists. */
  boolean hasParty() {
    return !roots.isEmpty() || !witnesses.isEmpty();
  }

  /** Returns the same roots and witnesses, with the revocation lists of {@code other}. */
  AnchorTrustStore withRevocationsOf(AnchorTrustStore other) {
    return new AnchorTrustStore(roots, witnesses, other.revocationLists);
  }

  /** Encodes each root, revocation list and witness as the text of its own file. */
  private List<String> encodeItems() throws IOException {
    var texts = new ArrayList<String>();
    try {
      for (X509Certificate root : roots) {
        texts.add(encodePem(CERTIFICATE_LABEL, root.getEncoded()));
      }
      for (X509CRL list : revocationLists) {
        texts.add(encodePem(REVOCATION_LIST_LABEL, list.getEncoded()));
      }
    } catch (GeneralSecurityException e) {
      throw new IOException("cannot encode a certificate or revocation list: " + e.getMessage(), e);
    }
    witnesses.forEach(key -> texts.add(key + "\n"));
    return texts;
  }

  private static String encodePem(String label, byte[] der) {
    return "-----BEGIN "
        + label
        + "-----\n"
        + Base64.getMimeEncoder().encodeToString(der)
        + "\n-----END "
        + label
        + "-----\n";
  }

  private static Path getItemFile(String text, UserDirectories home) {
    return home.getSettingsFile(DIRECTORY_NAME).resolve(Digest.sha256(text).hex());
  }

  /** Throws {@link JsonException} if a witness has an Ed25519 key of small order. */
  void requireLargeOrderKeys() {
    witnesses.stream()
        .filter(key -> key.type() == NoteKey.WITNESS_ED25519)
        .forEach(key -> key.toEd25519Key().requireLargeOrder());
  }

  public void saveTo(UserDirectories home) throws IOException {
    requireLargeOrderKeys();
    for (String text : encodeItems()) {
      home.writePrivateFile(getItemFile(text, home), text);
    }
  }

  /** Deletes each item from the user's settings. Returns whether any of them was stored there. */
  public boolean removeFrom(UserDirectories home) throws IOException {
    boolean removed = false;
    for (String text : encodeItems()) {
      removed |= Files.deleteIfExists(getItemFile(text, home));
    }
    return removed;
  }

  /**
   * Returns the attestations in {@code anchor}, including those of untrusted parties.
   *
   * @throws JsonException if a time stamp or a trusted cosignature is invalid
   */
  public List<AnchorAttestation> verifyAnchor(Anchor anchor) {
    Bytes token = anchor.timeStamp();
    var attestations =
        new ArrayList<>(WitnessProtocol.verifyCosignatures(anchor.checkpoint(), witnesses));
    if (token != null) {
      attestations.add(TimeStampProtocol.verifyToken(token, anchor.checkpoint(), this));
    }
    return attestations;
  }

  @Override
  public String toString() {
    return Stream.of(
            roots.stream()
                .map(root -> "the time-stamp root " + root.getSubjectX500Principal().getName()),
            witnesses.stream().map(key -> "the witness " + key.name()),
            revocationLists.stream()
                .map(list -> "the revocation list of " + list.getIssuerX500Principal().getName()))
        .flatMap(names -> names)
        .collect(Collectors.joining(" and "));
  }
}
