<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft.benchmark</groupId>
    <artifactId>servers</artifactId>
    <version>1</version>
  </parent>
  <artifactId>solon</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.noear</groupId>
      <artifactId>solon-ai-mcp</artifactId>
      <version>3.9.2</version>
    </dependency>
    <dependency>
      <groupId>org.noear</groupId>
      <artifactId>solon-lib</artifactId>
      <version>3.9.2</version>
    </dependency>
    <dependency>
      <groupId>org.noear</groupId>
      <artifactId>solon-server-smarthttp</artifactId>
      <version>3.9.2</version>
    </dependency>
  </dependencies>
</project>
