<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.deedbook</groupId>
    <artifactId>deedbook-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>deedbook-cli</artifactId>
  <description>The deedbook command.</description>

  <dependencies>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-server</artifactId>
      <version>${project.version}</version>
    </dependency>
    <!-- Cedar's loader logs through SLF4J, which would complain on standard error. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-testing</artifactId>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
    </dependency>
    <!-- Checks signatures four times as fast on Linux x86-64. Elsewhere it does not load. -->
    <dependency>
      <groupId>software.amazon.cryptools</groupId>
      <artifactId>AmazonCorrettoCryptoProvider</artifactId>
      <classifier>linux-x86_64</classifier>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <outputFile>${project.build.directory}/deedbook.jar</outputFile>
              <artifactSet>
                <!-- Annotations that only a compiler reads. -->
                <excludes>
                  <exclude>com.google.errorprone:error_prone_annotations</exclude>
                  <exclude>com.google.guava:listenablefuture</exclude>
                  <exclude>com.google.j2objc:j2objc-annotations</exclude>
                  <exclude>org.checkerframework:checker-qual</exclude>
                  <exclude>org.jspecify:jspecify</exclude>
                </excludes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <exclude>META-INF/*.SF</exclude>
                    <exclude>META-INF/*.RSA</exclude>
                    <exclude>META-INF/*.DSA</exclude>
                    <exclude>META-INF/services/java.security.Provider</exclude>
                    <exclude>META-INF/services/com.fasterxml.jackson.core.JsonFactory</exclude>
                    <exclude>**/OSGI-INF/**</exclude>
                    <!-- These would overwrite one another. THIRD-PARTY.txt has their texts. -->
                    <exclude>META-INF/*LICENSE*</exclude>
                    <exclude>META-INF/*NOTICE*</exclude>
                  </excludes>
                </filter>
                <!-- Only its Ed25519 and HKDF are used. -->
                <filter>
                  <artifact>com.google.crypto.tink:tink</artifact>
                  <includes>
                    <include>com/google/crypto/tink/*</include>
                    <include>com/google/crypto/tink/config/**</include>
                    <include>com/google/crypto/tink/internal/**</include>
                    <include>com/google/crypto/tink/signature/**/Ed25519*</include>
                    <include>com/google/crypto/tink/signature/Signature*</include>
                    <include>com/google/crypto/tink/subtle/**</include>
                    <include>com/google/crypto/tink/util/**</include>
                  </includes>
                </filter>
                <!-- This jar is not a multi-release jar, so these copies would never be loaded. -->
                <filter>
                  <artifact>com.kohlschutter.junixsocket:*</artifact>
                  <excludes>
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
                <!-- The platforms that Cedar's library supports too. -->
                <filter>
                  <artifact>com.github.luben:zstd-jni</artifact>
                  <includes>
                    <include>com/**</include>
                    <include>darwin/**</include>
                    <include>linux/aarch64/**</include>
                    <include>linux/amd64/**</include>
                    <include>win/amd64/**</include>
                  </includes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <mainClass>dev.deedbook.cli.Main</mainClass>
                  <manifestEntries>
                    <Implementation-Version>${project.version}</Implementation-Version>
                    <Enable-Native-Access>ALL-UNNAMED</Enable-Native-Access>
                  </manifestEntries>
                </transformer>
                <transformer implementation="org.apache.maven.plugins.shade.resource.IncludeResourceTransformer">
                  <resource>META-INF/THIRD-PARTY.txt</resource>
                  <file>${project.basedir}/../../THIRD-PARTY.txt</file>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- These tests start hundreds of processes through the launcher. -->
    <profile>
      <id>e2e</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-failsafe-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>integration-test</goal>
                  <goal>verify</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
