package dev.deedbook.api.format;

import dev.deedbook.bundle.Bundles;
import java.io.IOException;
import java.nio.file.Path;

/** An evidence bundle of one run or session. */
public final class EvidenceBundleFormat implements StandaloneFormat {
  @Override
  public boolean matchesFile(FileProbe probe) {
    return Bundles.looksLikeBundle(probe.getPrefix());
  }

  @Override
  public StandaloneVerification verify(VerificationContext context, Path path) throws IOException {
    return new StandaloneVerification(context.requireSeal(Bundles.verify(path)), false, null);
  }
}
