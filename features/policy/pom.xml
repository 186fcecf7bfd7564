<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.deedbook</groupId>
    <artifactId>deedbook-parent</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>deedbook-policy</artifactId>
  <description>Cedar policies over tool calls, their approvers, and the profile that checks them again.</description>

  <dependencies>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-capture</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>com.cedarpolicy</groupId>
      <artifactId>cedar-java</artifactId>
      <classifier>uber</classifier>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fizzed</groupId>
      <artifactId>jne</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-testing</artifactId>
    </dependency>
  </dependencies>
</project>
