package io.github.mcpgraft.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.testing.InProcessClient;
import java.lang.reflect.Method;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** A setting works, or fails at once. */
class UselessSettingsTest {
  private final InProcessClient client = new InProcessClient();

  public static class Notes {
    @Tool(description = "-")
    public int save() {
      return 1;
    }
  }

  private McpServer.Builder builder() {
    return McpServer.sync(client).apiKey("bob", "a-sample-key-for-bob").tools(new Notes());
  }

  private String saveAsBob(Consumer<McpServer.Builder> settings) {
    InProcessClient bob = new InProcessClient().header("X-API-Key", "a-sample-key-for-bob");
    McpServer.Builder builder =
        McpServer.sync(bob).apiKey("bob", "a-sample-key-for-bob").tools(new Notes());
    settings.accept(builder);
    try (McpServer server = builder.register()) {
      server.start();
      return bob.call("save", "{}").text();
    }
  }

  @Test
  void aToolOfUnknownEffectIsForWritersOnceTheyAreNamed() {
    assertThat(saveAsBob(b -> {})).isEqualTo("1");
    assertThat(saveAsBob(b -> b.allowWrites("alice"))).contains("not declared read-only");
    assertThat(saveAsBob(b -> b.allowWrites("*"))).isEqualTo("1");
    assertThatThrownBy(() -> saveAsBob(b -> b.allowWrites("b*")))
        .hasMessageContaining("no pattern");
    assertThatThrownBy(() -> saveAsBob(b -> b.allowWrites())).hasMessageContaining("no caller");
  }

  /** Every setting that takes only sizes and durations, present or future. */
  private static List<Method> measures(Class<?> builder) {
    List<Method> found = new ArrayList<>(Arrays.asList(builder.getMethods()));
    found.removeIf(
        method ->
            method.getDeclaringClass() == Object.class
                || method.isBridge()
                || method.getParameterCount() == 0
                || !Arrays.asList(int.class, long.class, Duration.class)
                    .containsAll(Arrays.asList(method.getParameterTypes())));
    assertThat(found).hasSizeGreaterThan(5);
    return found;
  }

  private static void setNegative(Method setting, Object builder) {
    Object[] values =
        Arrays.stream(setting.getParameterTypes())
            .map(type -> type == Duration.class ? Duration.ofSeconds(-1) : (Object) (-1))
            .toArray();
    Throwable failure = catchThrowable(() -> setting.invoke(builder, values));
    if (failure != null) {
      throw (RuntimeException) failure.getCause();
    }
  }

  @Test
  void noSettingTakesANegativeSizeOrDuration() {
    for (Method setting : measures(McpServer.Builder.class)) {
      assertThat(catchThrowable(() -> saveAsBob(b -> setNegative(setting, b))))
          .as("%s", setting)
          .hasMessageContaining(setting.getName());
    }
    for (Method setting : measures(ToolBuilder.class)) {
      assertThat(
              catchThrowable(
                  () -> saveAsBob(b -> b.configure("save", t -> setNegative(setting, t)))))
          .as("%s", setting)
          .hasMessageContaining(setting.getName());
    }
  }

  @Test
  void aBuilderRefusesSettingsOnceItsServerIsMade() {
    ToolBuilder[] kept = new ToolBuilder[1];
    McpServer.Builder builder = builder().configure("save", t -> kept[0] = t);
    List<String> hooked = new ArrayList<>();
    try (McpServer server = builder.register()) {
      server.start();
      for (Runnable late :
          Arrays.<Runnable>asList(
              () -> builder.allowWrites("alice"),
              () -> builder.aroundCall(call -> hooked.add("ran")),
              () -> builder.tool("late", "{}", (arguments, context) -> 1, t -> {}),
              () -> kept[0].scopes("admin"))) {
        assertThatThrownBy(late::run).hasMessageContaining("would have no effect");
      }
      server.catalogue().addTool("added", new Notes(), "save", ToolBuilder::readOnly);
      client.header("X-API-Key", "a-sample-key-for-bob");
      assertThat(client.listTools())
          .extracting(tool -> tool.get("name"))
          .containsOnly("save", "added");
      assertThat(client.call("save", "{}").text()).isEqualTo("1");
      assertThat(hooked).isEmpty();
    }
    HttpServerTransport transport = new HttpServerTransport(0);
    McpServer.sync(transport).allowAnonymous().tools(new Notes()).register().close();
    assertThatThrownBy(() -> transport.maxConnections(1)).hasMessageContaining("no effect");
  }
}
