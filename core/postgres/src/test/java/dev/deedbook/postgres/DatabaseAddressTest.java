package dev.deedbook.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Addresses are only parsed here. Nothing connects to them. */
class DatabaseAddressTest {
  /** The value of a driver setting in each connection attempt. */
  private static String getSettingValues(DatabaseAddress address, String name) {
    return address.getTargets().stream()
        .map(target -> address.getDriverSettings(target).getProperty(name, "unset"))
        .collect(Collectors.joining(" "));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres://db.example/d                       | verify-full
          postgres://db.example/d?sslrootcert=root.pem  | verify-full
          postgres://db.example/d?sslmode=disable       | disable
          postgres://localhost/d                        | unset
          postgres://127.0.0.1/d                        | unset
          postgres://[::1]/d                            | unset
          postgres://localhost/d?host=db.example        | verify-full
          postgres://localhost,db.example,%2Frun/d      | unset verify-full disable
          """)
  void requiresACertificateOfEachRemoteHostUnlessTheUrlSetsSslmode(
      String url, String expectedModes) {
    var address = new DatabaseAddress(url, null);
    assertThat(getSettingValues(address, "sslmode")).isEqualTo(expectedModes);
    assertThat(address.getTlsHint().contains("sslrootcert"))
        .isEqualTo(expectedModes.contains("verify-full"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgresql://u:p@A,b:1,[::1]:2/d       | postgres://a:5432,b:1,[::1]:2/d
          postgres:///d?host=a,::1&port=7        | postgres://a:7,[::1]:7/d
          postgres://ignored:1/x?host=a&dbname=d | postgres://a:1/d
          postgres://%2Frun%2FPg:7/d             | postgres://%2Frun%2FPg:7/d
          postgres://u@/d?host=/run/Pg           | postgres://%2Frun%2FPg:5432/d
          postgres://u@a                         | postgres://a:5432/u
          postgres://a/x+y                       | postgres://a:5432/x%2By
          jdbc:postgresql://a:1,b/x+y?user=u     | postgres://a:1,b:5432/x%20y
          jdbc:postgresql://:1/d                 | postgres://localhost:1/d
          """)
  void normalizesTheLocation(String url, String expected) {
    assertThat(new DatabaseAddress(url, null)).hasToString(expected);
    assertThat(new DatabaseAddress(expected, null)).hasToString(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres://a/d?channel_binding=require                 | channelBinding   | require
          jdbc:postgresql://a/d?channelBinding=require           | channelBinding   | require
          postgres://a/d                                         | targetServerType | any
          postgres://a,b/d                                       | targetServerType | primary primary
          postgres://a,b/d?target_session_attrs=prefer-standby   | targetServerType | secondary secondary any any
          jdbc:postgresql://a/d?targetServerType=preferPrimary   | targetServerType | primary any
          postgres://a/d?ssl=true                                | sslmode          | require
          jdbc:postgresql://localhost/d?ssl=true                 | sslmode          | verify-full
          postgres://a/d?sslmode=require&sslrootcert=r           | sslmode          | verify-ca
          postgres://a/d?password=x+y                            | password         | x+y
          jdbc:postgresql://a/d?password=x+y                     | password         | x y
          postgres:///d?host=/run&port=7                         | socketFactoryArg | /run/.s.PGSQL.7
          """)
  void translatesParametersForTheDriver(String url, String setting, String expected) {
    assertThat(getSettingValues(new DatabaseAddress(url, "default"), setting)).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          postgres:///d?host=a,b,c&port=1,2            | 2 ports for 3 hosts
          postgres://a/d?port=0                        | port must be
          postgres://a/d?host=s3cret/x?ssl=false       | host must be
          postgres://a/d?channel_binding=s3cret        | channel_binding must be
          postgres://a/d?target_session_attrs=s3cret   | target_session_attrs must be
          postgres://a/d?connect_timeout=s3cret        | connect_timeout must be
          jdbc:postgresql://a/d?socketFactory=s3cret   | takes only the parameters
          """)
  void rejectsAnInvalidValueWithoutQuotingIt(String url, String expectedMessage) {
    assertThatThrownBy(() -> new DatabaseAddress(url, null))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining(expectedMessage)
        .hasMessageNotContaining("s3cret");
  }
}
