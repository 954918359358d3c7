package io.github.mcpgraft.testing;

import io.github.mcpgraft.McpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Holds what a server lays open against a snapshot that was reviewed and committed. */
public final class Surface {
  private static final String UPDATE = "mcpgraft.surface.update";

  private Surface() {}

  /**
   * Fails if {@link McpServer#surface()} differs from the file. A missing file is written, and
   * fails too, so that one that was never committed cannot pass. With {@code
   * -Dmcpgraft.surface.update=true} the file is rewritten and nothing fails.
   *
   * @throws AssertionError with each line that is new or gone
   */
  public static void assertUnchanged(McpServer server, Path snapshot) {
    List<String> current = Arrays.asList(server.surface().split("\n"));
    try {
      if (Boolean.getBoolean(UPDATE)) {
        write(snapshot, current);
      } else if (Files.exists(snapshot)) {
        compare(snapshot, current);
      } else {
        write(snapshot, current);
        throw new AssertionError(
            "There was no snapshot, so " + snapshot + " was written. Review it and commit it.");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void compare(Path snapshot, List<String> current) throws IOException {
    List<String> reviewed = Files.readAllLines(snapshot, StandardCharsets.UTF_8);
    // What is gone counts too: it may be a guard, and an output could come back unseen.
    String changes = onlyIn(current, reviewed, "+") + onlyIn(reviewed, current, "-");
    if (!changes.isEmpty()) {
      throw new AssertionError(
          String.format(
              "The server's surface differs from %s (+ is new, - is gone):%s\nIf that is meant,"
                  + " run once with -D%s=true and commit the file.",
              snapshot, changes, UPDATE));
    }
  }

  private static String onlyIn(List<String> these, List<String> those, String sign) {
    Set<String> only = new LinkedHashSet<>(these);
    those.forEach(only::remove);
    only.remove("");
    StringBuilder text = new StringBuilder();
    only.forEach(line -> text.append("\n  ").append(sign).append(' ').append(line));
    return text.toString();
  }

  private static void write(Path snapshot, List<String> lines) throws IOException {
    Files.createDirectories(snapshot.toAbsolutePath().getParent());
    Files.write(snapshot, (String.join("\n", lines) + "\n").getBytes(StandardCharsets.UTF_8));
  }
}
