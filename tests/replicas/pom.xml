<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>suites</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suite-replicas</artifactId>
  <description>Three replicas behind round-robin nginx, with Redis</description>
</project>
