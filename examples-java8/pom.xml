<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>mcp-graft-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>examples</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>order-service</module>
    <module>war-inventory</module>
    <module>boot-helpdesk</module>
    <module>ee-expenses</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.mcpgraft</groupId>
      <artifactId>mcp-graft</artifactId>
    </dependency>
  </dependencies>
</project>
