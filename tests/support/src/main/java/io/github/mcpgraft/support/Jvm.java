package io.github.mcpgraft.support;

import java.io.File;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A child JVM to launch: by default the suite's JDK and class path, always under -Xcheck:jni. */
public final class Jvm {
  private final List<String> options = new ArrayList<>();
  private final List<String> program = new ArrayList<>();
  private final Map<String, String> environment = new HashMap<>();
  private String home = System.getProperty("java.home");
  private String classPath = System.getProperty("java.class.path");

  private Jvm(String... program) {
    this.program.addAll(Arrays.asList(program));
  }

  /** Runs a class of this suite. */
  public static Jvm main(Class<?> type, Object... arguments) {
    return main(type.getName(), arguments);
  }

  /** Runs a class by name. */
  public static Jvm main(String className, Object... arguments) {
    return new Jvm(className).arguments(arguments);
  }

  /** Runs an executable jar. */
  public static Jvm jar(Object path, Object... arguments) {
    return new Jvm("-jar", path.toString()).arguments(arguments);
  }

  /** The jar or folder that a class was loaded from, for {@link #classPath}. */
  public static String locationOf(Class<?> type) {
    return Unchecked.get(
        () ->
            Paths.get(type.getProtectionDomain().getCodeSource().getLocation().toURI()).toString());
  }

  /** Adds JVM options. */
  public Jvm options(String... added) {
    options.addAll(Arrays.asList(added));
    return this;
  }

  /** Sets an environment variable. */
  public Jvm env(String name, String value) {
    environment.put(name, value);
    return this;
  }

  /** Replaces the class path. */
  public Jvm classPath(Object... entries) {
    classPath = String.join(File.pathSeparator, strings(entries));
    return this;
  }

  /** Uses the JDK that runs Maven, 17 or newer, in place of the suite's. */
  public Jvm modernJdk() {
    home = System.getProperty("maven.jdk");
    return this;
  }

  /** The command line, without {@link #env}, for a client that launches the server itself. */
  public List<String> command() {
    List<String> command = new ArrayList<>();
    command.add(Paths.get(home, "bin", "java").toString());
    // Warnings go to standard error, where they are seen even if standard output is a protocol.
    command.addAll(Arrays.asList("-Xcheck:jni", "-XX:+DisplayVMOutputToStderr"));
    command.addAll(Arrays.asList("-XX:TieredStopAtLevel=1", "-cp", classPath));
    command.addAll(options);
    command.addAll(program);
    return command;
  }

  /** Launches it. */
  public Child start() {
    ProcessBuilder builder = new ProcessBuilder(command());
    builder.environment().putAll(environment);
    return new Child(builder);
  }

  static List<String> strings(Object... values) {
    List<String> strings = new ArrayList<>();
    for (Object value : values) {
      strings.add(value.toString());
    }
    return strings;
  }

  private Jvm arguments(Object... arguments) {
    program.addAll(strings(arguments));
    return this;
  }
}
