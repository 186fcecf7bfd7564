<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.deedbook</groupId>
    <artifactId>deedbook-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>deedbook-ledger</artifactId>
  <description>The sealed, append-only ledger, and its Java API.</description>

  <dependencies>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-kernel</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-testing</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Other stores are held to the tests in StoreContractTest. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- A build that skips the tests must still resolve this jar. -->
              <skip>false</skip>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
