<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>suite-hosts</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suite-hosts-java-ee</artifactId>

  <!-- Its classes are named Check, so only tests/long runs them, after fetching the servers. -->
  <dependencies>
    <dependency>
      <groupId>io.github.mcpgraft</groupId>
      <artifactId>ee-expenses</artifactId>
      <version>${project.version}</version>
      <type>war</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>javax</groupId>
      <artifactId>javaee-web-api</artifactId>
      <version>8.0.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
