<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>suites</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suite-clients</artifactId>

  <dependencies>
    <dependency>
      <groupId>io.github.mcpgraft</groupId>
      <artifactId>order-service</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <!-- A host's own Jackson, from 2013. -->
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.2.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
