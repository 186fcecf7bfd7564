package dev.deedbook.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.deedbook.stream.TextFiles;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.openssl.jcajce.JcaPEMKeyConverter;

/** Creates a server's TLS context from a PEM certificate chain and a PEM private key. */
public final class TlsContexts {
  private TlsContexts() {}

  public static SSLContext fromPemFiles(Path chainFile, Path key) throws IOException {
    try {
      KeyStore store = KeyStore.getInstance("PKCS12");
      store.load(null, null);
      store.setKeyEntry(
          "own",
          readPrivateKey(key),
          new char[0],
          CertificateFactory.getInstance("X.509")
              .generateCertificates(
                  new ByteArrayInputStream(TextFiles.read(chainFile).getBytes(UTF_8)))
              .toArray(Certificate[]::new));
      KeyManagerFactory keys = KeyManagerFactory.getInstance("PKIX");
      keys.init(store, new char[0]);
      SSLContext context = SSLContext.getInstance("TLS");
      context.init(keys.getKeyManagers(), null, null);
      return context;
    } catch (GeneralSecurityException | IllegalArgumentException e) {
      throw new IOException(
          chainFile
              + " is not a PEM certificate chain for the key in "
              + key
              + ": "
              + e.getMessage(),
          e);
    }
  }

  private static PrivateKey readPrivateKey(Path file) throws IOException {
    try (var pem = new PEMParser(new StringReader(TextFiles.read(file)))) {
      for (Object pemObject = pem.readObject(); pemObject != null; pemObject = pem.readObject()) {
        Object candidate =
            pemObject instanceof PEMKeyPair pair ? pair.getPrivateKeyInfo() : pemObject;
        if (candidate instanceof PrivateKeyInfo info) {
          return new JcaPEMKeyConverter().getPrivateKey(info);
        }
      }
    }
    throw new IOException(file + " holds no unencrypted PEM private key");
  }
}
