<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>suites</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suite-neighbours</artifactId>

  <dependencies>
    <dependency>
      <groupId>org.apache.tomcat.embed</groupId>
      <artifactId>tomcat-embed-core</artifactId>
      <version>9.0.83</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
