<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft.benchmark</groupId>
    <artifactId>servers</artifactId>
    <version>1</version>
  </parent>
  <artifactId>graft-features</artifactId>

  <dependencies>
    <dependency>
      <groupId>io.github.mcpgraft</groupId>
      <artifactId>mcp-graft</artifactId>
      <version>packaged</version>
      <scope>system</scope>
      <systemPath>${env.GRAFT_JAR}</systemPath>
    </dependency>
    <dependency>
      <groupId>org.apache.tomcat.embed</groupId>
      <artifactId>tomcat-embed-core</artifactId>
      <version>9.0.83</version>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>2.23.0</version>
    </dependency>
  </dependencies>
</project>
