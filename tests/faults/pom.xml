<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>suites</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suite-faults</artifactId>

  <properties>
    <maven.compiler.parameters>true</maven.compiler.parameters>
    <!-- The suite's own JVM loads a library that panics on order. Its children load the jar's. -->
    <faulty.library>${project.build.directory}/faulty.dll</faulty.library>
    <suites.options>"-Dmcpgraft.native.library=${faulty.library}"</suites.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.tomcat.embed</groupId>
      <artifactId>tomcat-embed-core</artifactId>
      <version>9.0.83</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-antrun-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-test-classes</phase>
            <goals>
              <goal>run</goal>
            </goals>
            <configuration>
              <target>
                <exec executable="cargo" dir="../.." failonerror="true">
                  <arg line="build --quiet --locked --package graft-bridge --target-dir target --features faults"/>
                </exec>
                <!-- Windows needs the ending, and the others ignore it. -->
                <copy tofile="${faulty.library}" overwrite="true">
                  <fileset dir="../../target/debug" includes="*mcp_graft.so *mcp_graft.dylib mcp_graft.dll"/>
                </copy>
              </target>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
