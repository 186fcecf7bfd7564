package dev.deedbook.api;

import dev.deedbook.analysis.TextFormatter;
import dev.deedbook.bellbook.BellbookLogDirectory;
import dev.deedbook.capture.LedgerSpool;
import dev.deedbook.crypto.PublicKey;
import dev.deedbook.crypto.SigningKey;
import dev.deedbook.kernel.Rules;
import dev.deedbook.ledger.HopCredentials;
import dev.deedbook.ledger.Ledger;
import dev.deedbook.ledger.LedgerLocator;
import dev.deedbook.ledger.Options;
import dev.deedbook.ledger.Snapshot;
import dev.deedbook.ledger.Transaction;
import dev.deedbook.ledger.Verifier;
import dev.deedbook.remote.ServiceClient;
import dev.deedbook.remote.ServiceStore;
import dev.deedbook.store.DirectoryStore;
import dev.deedbook.store.DurableFiles;
import dev.deedbook.store.Store;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/**
 * The ledger of an operation: the context's open ledger, else the one that --log or DEEDBOOK_LOG
 * names, else the nearest one.
 */
public record LedgerAccess(OperationContext context) {

  /** The address of the service or database that holds the ledger, or null if a directory does. */
  public @Nullable String getAddress() {
    Ledger openLedger = context.openLedger();
    if (openLedger != null) {
      return openLedger.getStore() instanceof DirectoryStore ? null : openLedger.getLocation();
    }

    String location =
        context.settings().log() != null
            ? context.settings().log()
            : context.getVariable("DEEDBOOK_LOG");
    if (location != null && location.matches("[\\w.-]{2,}:\\d+")) {
      throw new InvalidRequestException(
          "the address of a service starts with https:// or http://. For a directory, write ./"
              + location);
    }
    if (location == null || StoreAddresses.isAddress(location)) {
      return location;
    }
    // Refuses a connection string, also in DEEDBOOK_LOG.
    context.resolvePath(location);
    return null;
  }

  /** The ledger's directory, or null if a service or a database holds it. */
  public @Nullable Path findDirectory() {
    return getAddress() == null ? getDirectory() : null;
  }

  public boolean exists() {
    return getAddress() != null || DirectoryStore.containsLedger(getDirectory());
  }

  public String formatLocation() {
    return getAddress() != null ? openStore().getLocation() : context.formatPath(getDirectory());
  }

  /** The ledger's directory, for an operation that cannot use a service or a database. */
  public Path getDirectory() {
    if (getAddress() != null) {
      throw new InvalidRequestException("this needs a ledger in a directory, not at an address");
    }
    return context.settings().log() != null
        ? context.resolvePath(context.settings().log())
        : LedgerLocator.findDirectory(
            context.settings().workingDirectory(), context.settings().environment());
  }

  public Options createOptions() {
    Ledger openLedger = context.openLedger();
    if (openLedger != null) {
      return openLedger.getOptions();
    }

    var patterns = new ArrayList<Pattern>();
    for (String pattern : context.settings().redact()) {
      try {
        patterns.add(Pattern.compile(pattern));
      } catch (PatternSyntaxException e) {
        throw new InvalidRequestException(
            "--redact needs a regular expression: " + e.getDescription());
      }
    }
    Options options =
        Options.defaults()
            .withHome(context.getHome())
            .withSecretPatterns(patterns)
            .withKeys(readKeys())
            .withHopCredential(context.getVariable(HopCredentials.ENVIRONMENT_VARIABLE));
    return context.settings().allowSecret() ? options.withSecretsAllowed() : options;
  }

  public Store openStore() {
    Ledger openLedger = context.openLedger();
    if (openLedger != null) {
      return openLedger.getStore();
    }

    String service = getServiceAddress();
    if (service != null) {
      try {
        return new ServiceStore(
            new ServiceClient(service, context.settings().environment(), context.getHome()));
      } catch (IOException e) {
        throw OperationException.translateException(e);
      }
    }
    String address = getAddress();
    return address != null ? StoreAddresses.openStore(context, address) : openStore(getDirectory());
  }

  public Store openStore(Path directory) {
    if (BellbookLogDirectory.containsLog(directory)) {
      throw new OperationFailedException(
          context.formatPath(directory)
              + " is a Bellbook log, which Deedbook never changes. Copy it into a ledger with"
              + " `deedbook import "
              + context.formatPath(directory)
              + " --rules FILE --log NEW`");
    }
    if (Files.isRegularFile(directory)) {
      throw new MissingInputException(
          context.formatPath(directory)
              + " is a file, but a ledger is a directory. `deedbook verify` and `deedbook report` read a .deed file");
    }
    return new DirectoryStore(directory, new DurableFiles());
  }

  /**
   * Opens the ledger, under --rules if they are given. Prefer {@link #withLedger}: closing the
   * context's open ledger is harmless, but saves its index.
   */
  public Ledger open() throws IOException {
    Ledger openLedger = context.openLedger();
    if (openLedger != null) {
      return openLedger;
    }

    Rules rules = context.readExplicitRules();
    return Ledger.open(
        openStore(), rules == null ? createOptions() : createOptions().withRules(rules));
  }

  /** A function of an open ledger. */
  public interface LedgerFunction<T extends @Nullable Object> {
    T apply(Ledger ledger) throws IOException;
  }

  public <T extends @Nullable Object> T withLedger(LedgerFunction<T> function) throws IOException {
    Ledger openLedger = context.openLedger();
    if (openLedger != null) {
      return function.apply(openLedger);
    }
    LedgerCache cache = context.ledgerCache();
    if (cache == null) {
      try (Ledger ledger = open()) {
        return function.apply(ledger);
      }
    }
    TextInput rules = context.settings().rules();
    Object rulesKey =
        rules == null
            ? null
            : rules.text() != null ? rules.text() : context.readRules(rules).getHash();
    return function.apply(
        cache.getOrOpen(
            Arrays.asList(
                    openStore().getLocation(),
                    context.getVariable("DEEDBOOK_TOKEN"),
                    readKeys(),
                    context.getHome(),
                    context.getHome().loadSecretPatterns(),
                    context.settings().redact(),
                    context.settings().allowSecret(),
                    rulesKey)
                .toString(),
            this::open));
  }

  /** Reads from the ledger, and warns of an unknown signer and of spooled events. */
  public <T extends @Nullable Object> T read(Ledger.Callback<Snapshot, T> work) throws IOException {
    return withLedger(ledger -> {
      warnOfSpooledEvents(ledger);
      return ledger.read(snapshot -> {
        warnOfUnknownSigner(snapshot);
        return work.run(snapshot);
      });
    });
  }

  /** Warns unless the signer is trusted, or the caller opened the ledger and so decides that. */
  public void warnOfUnknownSigner(Snapshot ledger) {
    if (context.openLedger() != null) {
      return;
    }
    PublicKey signer = ledger.getSigner();
    if (!new Verifier(context.getHome()).isTrusted(ledger.listSigners(), ledger.getHead().size())) {
      context
          .listener()
          .onWarning(
              "This ledger is sealed by an unknown key, "
                  + signer.bytes().toShortHex()
                  + ". See `deedbook verify`.");
    }
  }

  public <T extends @Nullable Object> T write(Ledger.Callback<Transaction, T> work)
      throws IOException {
    return runAndReportCreation(() -> withLedger(ledger -> ledger.write(work)));
  }

  /** A task that may write to the ledger. */
  public interface WriteTask<T extends @Nullable Object> {
    T run() throws IOException;
  }

  /**
   * Reports if {@code task} creates the ledger, since a mistyped --log would otherwise go
   * unnoticed.
   */
  public <T extends @Nullable Object> T runAndReportCreation(WriteTask<T> task) throws IOException {
    boolean wasAbsent = !exists() && !context.isBellbookCompatible();
    try {
      deliverSpool();
      return task.run();
    } finally {
      if (wasAbsent && exists()) {
        context
            .listener()
            .onNote(
                "Started a ledger in "
                    + formatLocation()
                    + "."
                    + (readKeys().isEmpty()
                        ? " Back up its key, which is in "
                            + context.getHome().getSettingsFile("")
                            + "."
                        : ""));
      }
    }
  }

  /** Records the events that hooks could not, so that they precede what this command writes. */
  public void deliverSpool() {
    if (context.openLedger() == null && LedgerSpool.mayHoldEvents(context.getHome())) {
      try (Ledger ledger = Ledger.open(openStore(), createOptions())) {
        new LedgerSpool(ledger).deliverEvents();
      } catch (IOException e) {
        context
            .listener()
            .onWarning(
                "Spooled events could not be delivered: "
                    + OperationException.translateException(e).getMessage());
      }
    }
  }

  /** A reader changes nothing, so it can only say that events are missing from what it shows. */
  public void warnOfSpooledEvents(Ledger ledger) throws IOException {
    int count = context.openLedger() != null ? 0 : new LedgerSpool(ledger).countPending();
    if (count > 0) {
      context
          .listener()
          .onWarning(
              TextFormatter.formatCount(count, "spooled event")
                  + " will be recorded by the next write, such as `deedbook recover`.");
    }
  }

  /** The keys in --key-file, or else in the files that DEEDBOOK_KEY_FILE lists. */
  public List<SigningKey> readKeys() {
    Ledger openLedger = context.openLedger();
    if (openLedger != null) {
      return openLedger.getOptions().keys();
    }

    var files = new ArrayList<>(context.settings().keyFile());
    String keyFileList = context.getVariable("DEEDBOOK_KEY_FILE");
    if (files.isEmpty() && keyFileList != null) {
      for (String file : keyFileList.split(File.pathSeparator, -1)) {
        files.add(TextInput.fromFile(Path.of(file)));
      }
    }
    var keys = new ArrayList<SigningKey>();
    for (TextInput file : files) {
      keys.add(context.readSecretKey(file));
    }
    return keys;
  }

  /** The address of the service that holds the ledger, or null. */
  public @Nullable String getServiceAddress() {
    String address = getAddress();
    return address != null && ServiceClient.isAddress(address) ? address : null;
  }

  /** Whether a service holds the ledger, and validates and seals its writes. */
  public boolean isRemote() {
    return getServiceAddress() != null;
  }

  /** Whether --log or DEEDBOOK_LOG is set. */
  public boolean isExplicit() {
    return context.settings().log() != null || context.getVariable("DEEDBOOK_LOG") != null;
  }
}
