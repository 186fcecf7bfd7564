package dev.deedbook.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Parses a libpq or JDBC URL into parameters under libpq's names. As in libpq, the query overrides
 * the other components. No message quotes the URL, since it may hold a password.
 */
final class ConnectionUrl {
  private static final Pattern URL =
      Pattern.compile(
          "(?i:(?<jdbc>jdbc:)?postgres(?:ql)?)://(?:(?<user>[^:@/?]*)(?::(?<password>[^@/]*))?@)?"
              + "(?<hosts>[^@/?]*)(?:/(?<dbname>[^/?@]*))?(?:\\?(?<query>.*))?");
  private static final Pattern HOST_AND_PORT =
      Pattern.compile("(?:\\[(?<ipv6>[^\\]]+)]|(?<host>[^:]*))(?::(?<port>[0-9]*))?");
  private static final Pattern MISPLACED_PASSWORD = Pattern.compile("(?i)[\\s;&?,]password=");
  private static final Pattern INVALID_ESCAPE = Pattern.compile("%(?![0-9A-Fa-f]{2})");
  private static final List<String> PARAMETER_NAMES =
      List.of(
          "ledger",
          "host",
          "port",
          "dbname",
          "user",
          "password",
          "sslmode",
          "sslrootcert",
          "sslcert",
          "sslkey",
          "channel_binding",
          "target_session_attrs",
          "connect_timeout",
          "application_name",
          "options");
  private static final Map<String, String> NAMES_BY_JDBC_NAME =
      Map.of(
          "channelBinding", "channel_binding",
          "targetServerType", "target_session_attrs",
          "connectTimeout", "connect_timeout",
          "ApplicationName", "application_name");

  private ConnectionUrl() {}

  /** {@code host} and {@code port} are always present, as comma-separated lists. */
  static Map<String, String> parseParameters(String url) {
    Matcher components = URL.matcher(url);
    if (!components.matches()) {
      throw createSyntaxError();
    }
    // These components are shown in messages and notes.
    for (String name : List.of("user", "password", "hosts", "dbname")) {
      if (MISPLACED_PASSWORD.matcher(requireNonNullElse(components.group(name), "")).find()) {
        throw createSeparatorError();
      }
    }
    boolean isJdbc = components.group("jdbc") != null;
    var parameters = new HashMap<String, String>();
    for (String name : List.of("user", "password", "dbname")) {
      String value = components.group(name);
      if (value != null && !value.isEmpty()) {
        parameters.put(name, decode(value, isJdbc && name.equals("dbname")));
      }
    }
    addHosts(components.group("hosts"), isJdbc ? "localhost" : "", parameters);
    addQuery(requireNonNullElse(components.group("query"), ""), isJdbc, parameters);
    // libpq checks the certificate chain under "require" once it has a root. The driver does not.
    if (!isJdbc && parameters.containsKey("sslrootcert")) {
      parameters.replace("sslmode", "require", "verify-ca");
    }
    return parameters;
  }

  private static void addHosts(String authority, String defaultHost, Map<String, String> target) {
    var hosts = new StringJoiner(",");
    var ports = new StringJoiner(",");
    for (String entry : authority.split(",", -1)) {
      Matcher parts = HOST_AND_PORT.matcher(entry);
      if (!parts.matches()) {
        throw createSyntaxError();
      }
      String host = parts.group("ipv6") != null ? parts.group("ipv6") : parts.group("host");
      hosts.add(host.isEmpty() ? defaultHost : decode(host, false));
      ports.add(requireNonNullElse(parts.group("port"), ""));
    }
    target.put("host", hosts.toString());
    target.put("port", ports.toString());
  }

  private static void addQuery(String query, boolean isJdbc, Map<String, String> target) {
    for (String pair : query.split("&", -1)) {
      String[] nameAndValue = pair.split("=", 2);
      String name = NAMES_BY_JDBC_NAME.getOrDefault(nameAndValue[0], nameAndValue[0]);
      if (pair.equals("ssl=true")) {
        target.putIfAbsent("sslmode", isJdbc ? "verify-full" : "require");
      } else if (nameAndValue.length == 2 && PARAMETER_NAMES.contains(name)) {
        if (!name.equals("password") && MISPLACED_PASSWORD.matcher(nameAndValue[1]).find()) {
          throw createSeparatorError();
        }
        target.put(name, decode(nameAndValue[1], isJdbc));
      } else if (!pair.isEmpty()) {
        throw new IllegalArgumentException(
            "a database's address takes only the parameters " + String.join(", ", PARAMETER_NAMES));
      }
    }
  }

  /** The JDBC driver reads a plus sign as a space, and libpq does not. */
  private static String decode(String text, boolean plusIsSpace) {
    if (INVALID_ESCAPE.matcher(text).find()) {
      throw new IllegalArgumentException("write a % in a database's address as %25");
    }
    return URLDecoder.decode(plusIsSpace ? text : text.replace("+", "%2B"), UTF_8);
  }

  private static IllegalArgumentException createSyntaxError() {
    return new IllegalArgumentException(
        "a database is named as postgres://USER:PASSWORD@HOST:PORT/DATABASE, with any @, / or % in the password written as %40, %2F or %25");
  }

  private static IllegalArgumentException createSeparatorError() {
    return new IllegalArgumentException(
        "the parameters of a database's address follow /DATABASE?, and are separated by &");
  }
}
