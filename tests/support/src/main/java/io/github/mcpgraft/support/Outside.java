package io.github.mcpgraft.support;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.stream.Stream;
import org.opentest4j.TestAbortedException;

/** Finds files and programs outside the JVM. A missing one skips the test, or under CI fails it. */
public final class Outside {
  private static volatile Boolean runsTypeScript;

  private Outside() {}

  /** A path in this checkout, such as {@code "tests/protocol/src/test/node/client.ts"}. */
  public static Path file(String path) {
    return Paths.get(System.getProperty("checkout")).resolve(path);
  }

  /** The packaged jar. */
  public static Path jar() {
    return file("java-bindings/target/mcp-graft.jar");
  }

  /** A program on the PATH, such as nginx, redis-server or promtool. */
  public static String program(String name) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Paths.get(folder, name))
        .filter(Files::isExecutable)
        .findFirst()
        .map(Path::toString)
        .orElseGet(() -> missing(name + " is not on the PATH"));
  }

  /** Node. A script anywhere under tests/, TypeScript too, can import what package.json lists. */
  public static String node() {
    installed("tests/node_modules/.package-lock.json");
    String node = program("node");
    if (runsTypeScript == null) {
      runsTypeScript = succeeds(node, "-e", "process.exit(process.features.typescript ? 0 : 1)");
    }
    return runsTypeScript ? node : missing(node + " is older than Node 22.18");
  }

  /** A command of an npm package, such as {@code "conformance"}. */
  public static String npmCommand(String name) {
    node();
    return installed("tests/node_modules/.bin/" + name);
  }

  /** Python, with what requirements.txt lists. */
  public static String python() {
    program("python3");
    return installed("tests/.venv/bin/python");
  }

  /** Whether a command ends with code 0. */
  public static boolean succeeds(Object... command) {
    try (Child child = Child.start(command)) {
      return child.endInput().awaitExit() == 0;
    }
  }

  /** Skips the test for want of something, or under CI fails it. */
  public static <T> T missing(String reason) {
    if ("true".equals(System.getenv("CI"))) {
      throw new AssertionError(reason);
    }
    // Not Assumptions.abort: a Spring Boot suite has the JUnit of its own generation.
    throw new TestAbortedException(reason);
  }

  private static String installed(String path) {
    return Files.exists(file(path))
        ? file(path).toString()
        : missing(path + " is missing: run tests/install-clients");
  }
}
