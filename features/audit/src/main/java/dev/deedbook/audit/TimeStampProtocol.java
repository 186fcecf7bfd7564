package dev.deedbook.audit;

import dev.deedbook.crypto.Bytes;
import dev.deedbook.crypto.Digest;
import dev.deedbook.json.JsonException;
import dev.deedbook.tlog.Checkpoint;
import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.security.cert.CertPathBuilder;
import java.security.cert.CertPathBuilderException;
import java.security.cert.CertStore;
import java.security.cert.CollectionCertStoreParameters;
import java.security.cert.PKIXBuilderParameters;
import java.security.cert.PKIXCertPathBuilderResult;
import java.security.cert.TrustAnchor;
import java.security.cert.X509CRL;
import java.security.cert.X509CertSelector;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.security.auth.x500.X500Principal;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cert.jcajce.JcaX509CertificateConverter;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSSignedData;
import org.bouncycastle.cms.jcajce.JcaSimpleSignerInfoVerifierBuilder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.tsp.TSPAlgorithms;
import org.bouncycastle.tsp.TSPException;
import org.bouncycastle.tsp.TimeStampRequest;
import org.bouncycastle.tsp.TimeStampRequestGenerator;
import org.bouncycastle.tsp.TimeStampResponse;
import org.bouncycastle.tsp.TimeStampToken;
import org.bouncycastle.tsp.TimeStampTokenInfo;

/** RFC 3161 time stamps over the text of a checkpoint. The authority sees only its hash. */
final class TimeStampProtocol {
  private static final int NONCE_BITS = 64;

  /**
   * Real chains are much shorter, and path building is superlinear in the number of certificates.
   */
  private static final int CERTIFICATES_MAX = 10;

  private TimeStampProtocol() {}

  static Bytes requestToken(URI url, Checkpoint checkpoint) throws IOException {
    var generator = new TimeStampRequestGenerator();
    generator.setCertReq(true);
    TimeStampRequest request =
        generator.generate(
            TSPAlgorithms.SHA256,
            computeImprint(checkpoint),
            new BigInteger(NONCE_BITS, new SecureRandom()));
    HttpPostResponse httpResponse =
        HttpPostResponse.sendPost(url, "application/timestamp-query", request.getEncoded());
    if (httpResponse.status() != 200) {
      throw httpResponse.createUnexpectedResponseError(url);
    }
    try {
      var response = new TimeStampResponse(httpResponse.body().toArray());
      response.validate(request);
      if (response.getTimeStampToken() == null) {
        throw new TSPException(
            "the authority rejected the request with status "
                + response.getStatus()
                + " "
                + JsonException.quoteExcerpt(Objects.toString(response.getStatusString(), "")));
      }
      return Bytes.copyOf(response.getTimeStampToken().getEncoded());
    } catch (TSPException | IOException | RuntimeException e) {
      throw new IOException(
          url + " returned no time stamp for this checkpoint: " + e.getMessage(), e);
    }
  }

  private static byte[] computeImprint(Checkpoint checkpoint) {
    return Digest.sha256(checkpoint.toBytes()).toBytes();
  }

  /**
   * Verifies a token with its embedded certificate, and that certificate against the trusted roots
   * as of the token's time.
   *
   * @throws JsonException if the token is invalid, or is not over {@code checkpoint}
   */
  static AnchorAttestation verifyToken(
      Bytes encoded, Checkpoint checkpoint, AnchorTrustStore trustStore) {
    try {
      var token = new TimeStampToken(new CMSSignedData(encoded.toArray()));
      TimeStampTokenInfo info = token.getTimeStampInfo();
      if (!info.getMessageImprintAlgOID().equals(TSPAlgorithms.SHA256)
          || !Arrays.equals(info.getMessageImprintDigest(), computeImprint(checkpoint))) {
        throw new TSPException("the message imprint is the hash of another checkpoint");
      }
      var embeddedCertificates = new ArrayList<X509Certificate>();
      X509Certificate signer = null;
      for (X509CertificateHolder holder : token.getCertificates().getMatches(null)) {
        embeddedCertificates.add(new JcaX509CertificateConverter().getCertificate(holder));
        signer = token.getSID().match(holder) ? embeddedCertificates.getLast() : signer;
      }
      if (embeddedCertificates.size() > CERTIFICATES_MAX) {
        throw new TSPException(
            "the token has "
                + embeddedCertificates.size()
                + " certificates, but the limit is "
                + CERTIFICATES_MAX);
      }
      if (signer == null) {
        throw new TSPException("the token lacks its signer's certificate");
      }
      token.validate(new JcaSimpleSignerInfoVerifierBuilder().build(signer));
      AnchorAttestation.TrustBasis basis =
          classifyPath(
              buildCertificatePath(
                  signer, embeddedCertificates, trustStore.roots(), info.getGenTime()),
              trustStore.revocationLists());
      String name = signer.getSubjectX500Principal().getName();
      return new AnchorAttestation(
          checkpoint.size(),
          "the time-stamp authority "
              + (basis == AnchorAttestation.TrustBasis.UNKNOWN_PARTY
                  ? JsonException.quoteExcerpt(name)
                  : name),
          info.getGenTime().toInstant(),
          basis);
    } catch (TSPException
        | CMSException
        | IOException
        | GeneralSecurityException
        | OperatorCreationException
        | RuntimeException
        | StackOverflowError e) {
      throw new JsonException("the time stamp is invalid: " + e.getMessage());
    }
  }

  /**
   * Classifies a certificate path. A stolen key can sign any time, so a revocation also applies to
   * tokens dated before it. A revocation list can only remove trust, so its signature is not
   * verified.
   */
  private static AnchorAttestation.TrustBasis classifyPath(
      List<X509Certificate> path, List<X509CRL> revocationLists) {
    if (path.isEmpty()) {
      return AnchorAttestation.TrustBasis.UNKNOWN_PARTY;
    }
    if (revocationLists.stream().anyMatch(list -> path.stream().anyMatch(list::isRevoked))) {
      return AnchorAttestation.TrustBasis.REVOKED_CERTIFICATE;
    }
    X500Principal issuer = path.getFirst().getIssuerX500Principal();
    return revocationLists.stream().anyMatch(list -> list.getIssuerX500Principal().equals(issuer))
        ? AnchorAttestation.TrustBasis.UNLISTED_CERTIFICATE
        : AnchorAttestation.TrustBasis.CERTIFICATE;
  }

  /**
   * Returns the certificate path from {@code signer} to one of {@code roots}, or an empty list if
   * there is none. It uses no network.
   */
  private static List<X509Certificate> buildCertificatePath(
      X509Certificate signer,
      List<X509Certificate> embeddedCertificates,
      List<X509Certificate> roots,
      Date validationTime)
      throws GeneralSecurityException {
    if (roots.isEmpty() || roots.contains(signer)) {
      return roots.isEmpty() ? List.of() : List.of(signer);
    }
    var target = new X509CertSelector();
    target.setCertificate(signer);
    var parameters =
        new PKIXBuilderParameters(
            roots.stream().map(root -> new TrustAnchor(root, null)).collect(Collectors.toSet()),
            target);
    parameters.addCertStore(
        CertStore.getInstance(
            "Collection", new CollectionCertStoreParameters(embeddedCertificates)));
    parameters.setDate(validationTime);
    parameters.setRevocationEnabled(false);
    try {
      var pathResult =
          (PKIXCertPathBuilderResult) CertPathBuilder.getInstance("PKIX").build(parameters);
      return Stream.concat(
              pathResult.getCertPath().getCertificates().stream().map(X509Certificate.class::cast),
              Stream.of(pathResult.getTrustAnchor().getTrustedCert()))
          .toList();
    } catch (CertPathBuilderException e) {
      return List.of();
    }
  }
}
