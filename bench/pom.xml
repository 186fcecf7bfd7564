<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.deedbook</groupId>
    <artifactId>deedbook-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>deedbook-bench</artifactId>
  <description>Generates the benchmark's inputs, and drives the Java API for it.</description>

  <dependencies>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-audit</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.deedbook</groupId>
      <artifactId>deedbook-views</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>
</project>
