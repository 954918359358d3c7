<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>io.github.mcpgraft</groupId>
    <artifactId>mcp-graft-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>suites</artifactId>
  <packaging>pom</packaging>

  <modules>
    <module>support</module>
    <module>clients</module>
    <module>docs</module>
    <module>lifecycle</module>
    <module>values</module>
    <module>mappers</module>
    <module>libraries</module>
    <module>conformance</module>
    <module>protocol</module>
    <module>old-clients</module>
    <module>safety</module>
    <module>hosts</module>
    <module>sa-token</module>
    <module>replicas</module>
    <module>platforms</module>
    <module>faults</module>
    <module>neighbours</module>
    <module>adoption</module>
  </modules>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <!-- The JDK that the suites run on. -->
    <suites.jdk>${java.home}</suites.jdk>
    <!-- Further JVM options, for a suite to set. -->
    <suites.options/>
    <suites.log>${project.build.directory}/jvm.log</suites.log>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.github.mcpgraft</groupId>
      <artifactId>mcp-graft</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.mcpgraft</groupId>
      <artifactId>suite-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <jvm>${suites.jdk}/bin/java</jvm>
          <!-- JniWarnings reads the JVM's log after each test class, and shows what is not the JDK's own fault. -->
          <argLine>
            -Xcheck:jni -XX:+UnlockDiagnosticVMOptions -XX:+LogVMOutput "-XX:LogFile=${suites.log}"
            -XX:-DisplayVMOutput -XX:TieredStopAtLevel=1 ${suites.options}
          </argLine>
          <systemPropertyVariables>
            <junit.jupiter.extensions.autodetection.enabled>true</junit.jupiter.extensions.autodetection.enabled>
            <jvm.log>${suites.log}</jvm.log>
            <checkout>${maven.multiModuleProjectDirectory}</checkout>
            <maven.jdk>${java.home}</maven.jdk>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>jdk8</id>
      <activation>
        <property>
          <name>env.JAVA8_HOME</name>
        </property>
      </activation>
      <properties>
        <suites.jdk>${env.JAVA8_HOME}</suites.jdk>
      </properties>
    </profile>
    <profile>
      <!-- From JDK 23 on, javac runs an annotation processor such as Lombok only when told to. -->
      <id>processors</id>
      <activation>
        <jdk>[23,)</jdk>
      </activation>
      <properties>
        <maven.compiler.proc>full</maven.compiler.proc>
      </properties>
    </profile>
  </profiles>
</project>
