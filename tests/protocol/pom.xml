<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>suites</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suite-protocol</artifactId>
  <description>The protocol's Java API, real clients on every transport, proxies and streams</description>

  <dependencies>
    <dependency>
      <groupId>io.github.mcpgraft</groupId>
      <artifactId>suite-conformance</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- Needs Java 17, so only clients/JavaSdkTour.java uses it, in a JVM of its own. -->
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp</artifactId>
      <version>2.1.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
