package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.SpringMcp;
import io.github.mcpgraft.support.Logged;
import io.github.mcpgraft.testing.InProcessClient;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Scope;
import org.springframework.context.annotation.ScopedProxyMode;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** {@code @EnableMcp} in plain Spring, on a transport that is a bean. */
class PropertiesTest {
  private final InProcessClient client = new InProcessClient();
  private final AnnotationConfigApplicationContext context =
      new AnnotationConfigApplicationContext();

  @EnableMcp
  @Import(Notes.class)
  static class Application {}

  @McpTool
  @Scope(value = "prototype", proxyMode = ScopedProxyMode.TARGET_CLASS)
  public static class Notes {
    @Tool(description = "Adds a note", writes = true)
    public String add() {
      return "added";
    }
  }

  @AfterEach
  void close() {
    context.close();
  }

  private void start(Object... properties) {
    Map<String, Object> all =
        Json.object(
            "mcp.no-host-identity",
            true,
            "mcp.api-key.Alice.B",
            "${SAMPLE_KEY}",
            "SAMPLE_KEY",
            Accounts.keyOf("alice"));
    all.putAll(Json.object(properties));
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new SystemEnvironmentPropertySource("test", all));
    context.register(Application.class);
    context.registerBean(ServerTransport.class, () -> client);
    context.refresh();
    client.header("X-API-Key", Accounts.keyOf("alice"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "mcp.allow-writes | bob, Alice.B",
        "mcp.allowWrites | Alice.B",
        "mcp.allow_writes | Alice.B",
        "mcp.allow-writes[0] | Alice.B",
        "MCP_ALLOW_WRITES | Alice.B"
      })
  void eachSpellingOfAPropertyReachesTheBuilder(String name, String value) {
    start(name, value, "mcp.fail-fast", "true");
    assertThat(client.call("add", "{}").text()).isEqualTo("added");
  }

  @Test
  void numbersTimesAndPathsAreParsed(@TempDir Path folder) {
    Path audit = folder.resolve("audit.jsonl");
    start(
        "mcp.allow-writes", "Alice.B",
        "mcp.rate-limit", "50",
        "mcp.shutdown-grace", "5s",
        "mcp.audit-file", audit.toString());
    client.call("add", "{}");
    context.close();
    assertThat(audit).content().contains("Alice.B");
  }

  @Test
  void eachToolHasMetersInTheApplicationsRegistry() {
    SimpleMeterRegistry registry = new SimpleMeterRegistry();
    context.registerBean(MeterRegistry.class, () -> registry);
    start("mcp.allow-writes", "Alice.B");
    assertThat(registry.getMeters()).anyMatch(meter -> "add".equals(meter.getId().getTag("name")));
    context.close();
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void everyUnfitValueIsNamed() {
    assertThatThrownBy(
            () -> start("mcp.rate-limit", "fast", "mcp.shutdown-grace", "5", "mcp.fail-fast", "on"))
        .hasMessageContainingAll(
            "mcp.rate-limit must be a",
            "but is \"fast\"",
            "mcp.shutdown-grace must be a time with its unit");
  }

  @Test
  void aMisspeltPropertyIsReportedWithoutItsValue() {
    try (Logged logs = new Logged("mcpgraft")) {
      start("mcp.allow-writes", "Alice.B", "mcp.api-kye.bob", "sample-secret");
      assertThat(logs.text()).contains("[mcp.api-kye.bob]").doesNotContain("sample-secret");
    }
  }

  @Test
  void aFailureLogsOneErrorAndTheContextStarts() {
    try (Logged logs = new Logged("mcpgraft")) {
      start("mcp.no-host-identity", "false");
      assertThat(logs.text()).containsOnlyOnce("[ERROR]").contains("noHostIdentity()");
    }
    assertThat(context.getBean(SpringMcp.class).server()).isEmpty();
  }
}
