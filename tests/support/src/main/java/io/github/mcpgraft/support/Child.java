package io.github.mcpgraft.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A child process. Closing it ends it, and fails the test if it printed a JNI warning. */
public final class Child implements AutoCloseable {
  private final Process process;
  private final StringBuffer out = new StringBuffer();
  private final StringBuffer err = new StringBuffer();
  private final BlockingQueue<Optional<String>> unread = new LinkedBlockingQueue<>();
  private final Thread outReader;
  private final Thread errReader;

  /** Starts a process that needs its own folder or environment. */
  public Child(ProcessBuilder builder) {
    process = Unchecked.get(builder::start);
    outReader = copy(process.getInputStream(), out, unread::add);
    errReader = copy(process.getErrorStream(), err, line -> {});
  }

  /** Starts any program. For a JVM, use {@link Jvm}. */
  public static Child start(Object... command) {
    return start(Jvm.strings(command));
  }

  /** Starts any program. */
  public static Child start(List<String> command) {
    return new Child(new ProcessBuilder(command));
  }

  /** Writes a line to standard input. */
  public Child send(String line) {
    return send((line + "\n").getBytes(UTF_8));
  }

  /** Writes exactly these bytes to standard input. */
  public Child send(byte[] bytes) {
    Unchecked.run(() -> process.getOutputStream().write(bytes));
    Unchecked.run(process.getOutputStream()::flush);
    return this;
  }

  /** Closes standard input. */
  public Child endInput() {
    Unchecked.run(process.getOutputStream()::close);
    return this;
  }

  /** Waits for the next line of standard output. */
  public String readLine() {
    Optional<String> line = Unchecked.get(() -> unread.poll(Wait.PATIENCE.getSeconds(), SECONDS));
    if (line == null || !line.isPresent()) {
      throw failure("No further line came");
    }
    return line.get();
  }

  /** Waits for a pattern on either output. Returns its first group, or without one the match. */
  public String awaitOutput(String regex) {
    Pattern pattern = Pattern.compile(regex);
    return await(
        regex,
        () -> {
          Matcher match = pattern.matcher(output());
          return match.find() ? match.group(Math.min(1, match.groupCount())) : null;
        });
  }

  /** Waits until the process listens on a loopback port. */
  public Child awaitPort(int port) {
    await("port " + port, () -> Ports.isOpen(port) ? port : null);
    return this;
  }

  /** Waits for the process to end by itself, and returns its exit code. */
  public int awaitExit() {
    if (!Unchecked.get(() -> process.waitFor(Wait.PATIENCE.getSeconds(), SECONDS))) {
      throw failure("The process did not exit");
    }
    awaitEndOfOutput();
    return process.exitValue();
  }

  /** Runs to the end with no further input, expects exit code 0, and returns standard output. */
  public String finish() {
    try (Child self = this) {
      int code = self.endInput().awaitExit();
      if (code != 0) {
        throw failure("The process exited with " + code);
      }
      return stdout();
    }
  }

  /** Standard output so far. */
  public String stdout() {
    return out.toString();
  }

  /** Standard error so far. */
  public String stderr() {
    return JniWarnings.withoutLauncherNoise(err.toString());
  }

  /** Both outputs so far. */
  public String output() {
    return stdout() + stderr();
  }

  /** The process itself. */
  public Process process() {
    return process;
  }

  /** The process id. */
  public long pid() {
    return Unchecked.get(
        () -> {
          if (!System.getProperty("java.version").startsWith("1.")) {
            return (Long) Process.class.getMethod("pid").invoke(process);
          }
          Field pid = process.getClass().getDeclaredField("pid");
          pid.setAccessible(true);
          return pid.getLong(process);
        });
  }

  /**
   * Sends SIGTERM. Unlike {@link Process#destroy}, it keeps what the process prints as it stops.
   */
  public Child terminate() {
    if (process.isAlive()) {
      Unchecked.run(() -> new ProcessBuilder("sh", "-c", "kill " + pid()).start().waitFor());
    }
    return this;
  }

  /** Asks the process to stop, and kills it if it will not. */
  @Override
  public void close() {
    terminate();
    if (!Unchecked.get(() -> process.waitFor(30, SECONDS))) {
      Unchecked.run(process.destroyForcibly()::waitFor);
    }
    awaitEndOfOutput();
    JniWarnings.assertNone(output());
  }

  private <T> T await(String what, Supplier<T> source) {
    try {
      return Wait.forValue(
          what,
          () -> {
            boolean ended = !process.isAlive();
            if (ended) {
              awaitEndOfOutput();
            }
            T value = source.get();
            if (value == null && ended) {
              throw new AssertionError("The process ended before " + what);
            }
            return value;
          });
    } catch (AssertionError e) {
      throw failure(e.getMessage());
    }
  }

  // Bounded, since a grandchild may hold the pipes open.
  private void awaitEndOfOutput() {
    Unchecked.run(() -> outReader.join(10_000));
    Unchecked.run(() -> errReader.join(10_000));
  }

  /** A process that fails a wait is killed, since its test may not yet hold it in a try block. */
  private AssertionError failure(String what) {
    Unchecked.run(() -> process.waitFor(1, SECONDS));
    process.destroyForcibly();
    awaitEndOfOutput();
    return new AssertionError(what + "\nstdout:\n" + tail(out) + "\nstderr:\n" + tail(err));
  }

  private static String tail(StringBuffer text) {
    return text.substring(Math.max(0, text.length() - 20_000));
  }

  /** Copies lines in the background, then signals the end with an empty value. */
  private static Thread copy(InputStream from, StringBuffer to, Consumer<Optional<String>> lines) {
    Thread thread =
        new Thread(
            () -> {
              try (BufferedReader reader = new BufferedReader(new InputStreamReader(from, UTF_8))) {
                for (String line = reader.readLine(); line != null; line = reader.readLine()) {
                  to.append(line + "\n");
                  lines.accept(Optional.of(line));
                }
              } catch (IOException expected) {
                // Killing a process closes its pipes under the reader.
              }
              lines.accept(Optional.empty());
            },
            "child-output");
    thread.setDaemon(true);
    thread.start();
    return thread;
  }
}
