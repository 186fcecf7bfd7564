package dev.deedbook.policy;

import com.cedarpolicy.BasicAuthorizationEngine;
import com.cedarpolicy.model.policy.PolicySet;
import com.cedarpolicy.value.EntityIdentifier;
import com.cedarpolicy.value.EntityTypeName;
import com.cedarpolicy.value.EntityUID;
import dev.deedbook.ledger.home.UserDirectories;
import dev.deedbook.store.PathLock;
import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.List;

/**
 * Loads Cedar's native library from the cache. By default, Cedar would extract 11 MB into a new
 * temporary directory on every start.
 */
final class CedarLibrary {
  private static boolean loaded;

  private CedarLibrary() {}

  /**
   * Initializes every Cedar class that loads the library. Each one locates the file again, so all
   * do it under a lock that prevents another process from replacing it.
   */
  @SuppressWarnings("try")
  static synchronized void loadNativeLibrary(UserDirectories home) throws IOException {
    if (loaded) {
      return;
    }
    Path cacheDirectory = home.createCacheDirectory("cedar");
    com.fizzed.jne.Options.DEFAULT.setExtractDir(cacheDirectory.toFile());
    com.fizzed.jne.Options.DEFAULT.setCleanupExtracted(false);
    try (PathLock lock = PathLock.acquireExclusive(cacheDirectory.resolve("lock"))) {
      for (Class<?> cedarClass :
          List.of(
              BasicAuthorizationEngine.class,
              PolicySet.class,
              com.cedarpolicy.model.policy.Policy.class,
              EntityUID.class,
              EntityTypeName.class,
              EntityIdentifier.class)) {
        MethodHandles.lookup().ensureInitialized(cedarClass);
      }
    } catch (IllegalAccessException | LinkageError e) {
      throw new IOException("cannot load Cedar's native library: " + e.getMessage(), e);
    }
    loaded = true;
  }
}
