<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.deedbook</groupId>
    <artifactId>deedbook-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>deedbook-examples</artifactId>
  <description>Short programs that use the Java API. The build runs them.</description>

  <dependencies>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-api</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-testing</artifactId>
    </dependency>
  </dependencies>
</project>
