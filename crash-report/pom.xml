<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.stackdecoder</groupId>
    <artifactId>stackdecoder-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>crash-report</artifactId>
  <description>Parses, resolves, renders and signs crash reports</description>

  <dependencies>
    <dependency>
      <groupId>dev.stackdecoder</groupId>
      <artifactId>decoder-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.stackdecoder</groupId>
      <artifactId>decoder-demangle</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.stackdecoder</groupId>
      <artifactId>test-support</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
