package dev.deedbook.check;

import dev.deedbook.stream.TextFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.UnsupportedEncodingException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import javax.xml.parsers.ParserConfigurationException;
import javax.xml.parsers.SAXParser;
import javax.xml.parsers.SAXParserFactory;
import org.xml.sax.Attributes;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Counts of the test cases in JUnit XML. The totals in the file's attributes are ignored. */
public record JUnitReport(long passed, long failed, long skipped) {
  private static final long DIAGNOSED_BYTES_MAX = 1 << 20;

  /**
   * Reads a file, or every ".xml" file under a directory.
   *
   * @throws IOException naming the file and the cause, if one is not XML
   */
  public static JUnitReport read(Path path) throws IOException {
    List<Path> reports;
    try (Stream<Path> files = Files.walk(path)) {
      reports =
          files
              .filter(file ->
                  Files.isRegularFile(file)
                      && (file.equals(path) || file.toString().endsWith(".xml")))
              .toList();
    }
    SAXParser parser = createParser();
    var counter = new TestCaseCounter();
    for (Path file : reports) {
      try (InputStream in = Files.newInputStream(file)) {
        parser.parse(in, counter);
      } catch (SAXException | UnsupportedEncodingException e) {
        throw new IOException(
            file.getFileName() + " is not XML: " + describeParseError(file, e), e);
      }
    }
    return new JUnitReport(counter.passed, counter.failed, counter.skipped);
  }

  /** SAX rather than StAX, whose parser in the JDK also prints its errors on standard error. */
  private static SAXParser createParser() {
    try {
      SAXParserFactory factory = SAXParserFactory.newDefaultNSInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      SAXParser parser = factory.newSAXParser();
      // With no DOCTYPE nothing expands, and these limits would only count each "&lt;" of a long
      // log.
      parser.setProperty("jdk.xml.maxGeneralEntitySizeLimit", "0");
      parser.setProperty("jdk.xml.totalEntitySizeLimit", "0");
      return parser;
    } catch (ParserConfigurationException | SAXException e) {
      throw new IllegalStateException("the JDK's XML parser rejected a required setting", e);
    }
  }

  /**
   * Describes a parse error, preceded by its cause if detectable, such as a Git LFS pointer or a
   * wrong encoding.
   */
  private static String describeParseError(Path file, Exception failure) throws IOException {
    String parserMessage =
        failure instanceof SAXParseException parseError
            ? "line " + parseError.getLineNumber() + ": " + parseError.getMessage()
            : failure instanceof UnsupportedEncodingException
                ? "unsupported encoding " + failure.getMessage()
                : String.valueOf(failure.getMessage());
    try {
      if (Files.size(file) <= DIAGNOSED_BYTES_MAX) {
        TextFiles.read(file);
      }
      return parserMessage;
    } catch (FileSystemException e) {
      return e.getReason() + " (" + parserMessage + ")";
    }
  }

  private static final class TestCaseCounter extends DefaultHandler {
    /** GoogleTest and CTest mark a test that did not run with an attribute. */
    private static final List<String> NOT_RUN_STATUSES = List.of("notrun", "disabled", "skipped");

    /**
     * Node's types of {@code <skipped>}. It adds a {@code <failure>} if such a test throws, but
     * does not count that. In other reporters a failure beside a skip is real.
     */
    private static final List<String> FAILURE_IGNORING_SKIP_TYPES = List.of("todo", "skipped");

    private long passed;
    private long failed;
    private long skipped;
    private boolean isInTestCase;
    private boolean hasFailure;
    private boolean hasError;
    private boolean isSkipped;
    private boolean ignoresFailure;

    @Override
    public void startElement(String uri, String name, String fullName, Attributes attributes) {
      switch (name) {
        case "testcase" -> {
          isInTestCase = true;
          isSkipped = NOT_RUN_STATUSES.contains(String.valueOf(attributes.getValue("status")));
        }
        case "skipped" -> {
          isSkipped = true;
          ignoresFailure |=
              isInTestCase
                  && FAILURE_IGNORING_SKIP_TYPES.contains(
                      String.valueOf(attributes.getValue("type")));
        }
        case "failure", "error" -> {
          if (!isInTestCase) {
            // A suite that could not be set up.
            failed++;
          } else if (name.equals("error")) {
            hasError = true;
          } else {
            hasFailure = true;
          }
        }
        default -> {}
      }
    }

    @Override
    public void endElement(String uri, String name, String fullName) {
      if (!name.equals("testcase") || !isInTestCase) {
        return;
      }
      if (hasError || (hasFailure && !ignoresFailure)) {
        failed++;
      } else if (isSkipped) {
        skipped++;
      } else {
        passed++;
      }
      isInTestCase = false;
      hasFailure = false;
      hasError = false;
      ignoresFailure = false;
    }
  }

  @Override
  public String toString() {
    return passed + " passed, " + failed + " failed, " + skipped + " skipped";
  }
}
