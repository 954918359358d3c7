package io.github.mcpgraft.adoption;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.testing.InProcessClient;
import io.github.mcpgraft.testing.Surface;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SurfaceTest {
  private static final Consumer<ToolBuilder> GUARDED =
      t -> t.scopes("staff").allowIf(caller -> true);

  private Path snapshot;

  public static class Staff {
    public String name;
    public String password;
    public List<Staff> reports;
  }

  /** The same entity, a release later. */
  public static class PaidStaff extends Staff {
    public long salary;
  }

  public static class Directory {
    public Staff find(Staff like) {
      return like;
    }
  }

  public static class LaterDirectory {
    public PaidStaff find(PaidStaff like) {
      return like;
    }
  }

  @BeforeEach
  void takeTheSnapshot(@TempDir Path folder) {
    snapshot = folder.resolve("new/surface.txt");
    assertThatThrownBy(() -> check(server(new Directory(), GUARDED)))
        .hasMessageContaining("Review it and commit it.");
  }

  private static McpServer.Builder server(Object directory, Consumer<ToolBuilder> shape) {
    return McpServer.sync(new InProcessClient())
        .apiKey("alice", Served.KEY, "staff")
        .auditHashKey(Served.KEY)
        .noHostIdentity()
        .tool("find", directory, "find", t -> shape.accept(t.description("Finds").readOnly()));
  }

  private void check(McpServer.Builder builder) {
    try (McpServer server = builder.register()) {
      Surface.assertUnchanged(server, snapshot);
    }
  }

  @Test
  void itListsToolsInputsOutputsAndGuardsButNoSecret() throws IOException {
    List<String> lines = Files.readAllLines(snapshot);
    assertThat(lines)
        .contains(
            "server: key alice scope staff",
            "tool find: effect readOnly",
            "tool find: guard check",
            "tool find: guard scopes staff",
            "tool find: input like.name string",
            "tool find: output name")
        .noneMatch(line -> line.contains(Served.KEY) || line.matches(".*output.*password.*"));
  }

  @Test
  void newWordingAndWindowsLineEndsChangeNothing() throws IOException {
    Files.write(snapshot, String.join("\r\n", Files.readAllLines(snapshot)).getBytes("UTF-8"));
    check(server(new Directory(), GUARDED.andThen(t -> t.description("Searches the staff"))));
  }

  @Test
  void aNewEntityFieldFailsUnlessAllowListsKeepItIn() {
    assertThatThrownBy(() -> check(server(new LaterDirectory(), GUARDED)))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("+ tool find: output salary", "+ tool find: input like.salary");

    Consumer<ToolBuilder> closed = t -> t.inputs("name").outputs("name");
    System.setProperty("mcpgraft.surface.update", "true");
    try {
      check(server(new Directory(), closed));
    } finally {
      System.clearProperty("mcpgraft.surface.update");
    }
    check(server(new LaterDirectory(), closed));
  }

  @Test
  void aLostGuardOrAWiderDoorFails() {
    assertThatThrownBy(() -> check(server(new Directory(), t -> t.scopes("staff"))))
        .hasMessageContaining("- tool find: guard check");
    assertThatThrownBy(() -> check(server(new Directory(), GUARDED).allowAnonymous().console()))
        .hasMessageContainingAll("+ server: guard allowAnonymous", "+ server: guard console");
    assertThatThrownBy(
            () -> check(server(new Directory(), GUARDED.andThen(t -> t.reveal("password")))))
        .hasMessageContaining("+ tool find: output password");
    assertThatThrownBy(() -> check(server(new Directory(), GUARDED).readOnlyTools("", "length")))
        .hasMessageContaining("+ tool length: effect readOnly");
  }

  @Test
  void suppliedInputsAndPreconditionsAreListedWithoutTheirValues() {
    Consumer<ToolBuilder> supplied =
        t ->
            t.inputs("reports")
                .fromCaller("name", context -> context.caller().name())
                .fixed("password", "a fixed value")
                .precondition("Closed.", arguments -> true)
                .precondition("Closed.", arguments -> false);
    try (McpServer server = server(new Directory(), supplied).register()) {
      assertThat(server.surface().split("\n"))
          .contains(
              "tool find: guard fromCaller name",
              "tool find: guard fixed password",
              "tool find: guard precondition 1",
              "tool find: guard precondition 2");
      assertThat(server.surface()).doesNotContain("a fixed value");
    }
  }
}
