<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>suites</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suite-old-clients</artifactId>
  <description>The Java SDK of Spring AI 1.0, which cannot share a class path with the present one</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <suites.jdk>${java.home}</suites.jdk>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.modelcontextprotocol.sdk</groupId>
      <artifactId>mcp-spring-webflux</artifactId>
      <version>0.10.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
