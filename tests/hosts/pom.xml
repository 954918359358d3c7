<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>suites</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suite-hosts</artifactId>
  <packaging>pom</packaging>

  <!-- One module for each class path. -->
  <modules>
    <module>containers</module>
    <module>spring</module>
    <module>ejb</module>
    <module>java-ee</module>
    <module>boot15</module>
    <module>boot4</module>
  </modules>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <!-- The same application and tests, compiled against each generation of Boot. -->
          <groupId>org.codehaus.mojo</groupId>
          <artifactId>build-helper-maven-plugin</artifactId>
          <version>3.6.0</version>
          <executions>
            <execution>
              <goals>
                <goal>add-test-source</goal>
              </goals>
              <configuration>
                <sources>
                  <source>../generations</source>
                </sources>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
