package io.github.mcpgraft.safety;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.micrometer.McpMetrics;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Wait;
import io.github.mcpgraft.testing.InProcessClient;
import io.micrometer.prometheus.PrometheusConfig;
import io.micrometer.prometheus.PrometheusMeterRegistry;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import javax.management.openmbean.TabularData;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;

class MetricsTest {
  private static Served used(UnaryOperator<McpServer.Builder> settings) {
    Shop shop = new Shop();
    Served served =
        new Served(shop, server -> settings.apply(server).readOnlyTools(shop, "signIn"));
    IntStream.range(0, 3).forEach(i -> Served.whoIs(served.alice));
    served.alice.call("signIn", "{\"user\":\"a\",\"password\":\"b\"}");
    served.alice.call("signIn", "{}");
    return served;
  }

  private static void assertPromtoolAccepts(String text) {
    assertThat(
            Child.start(Outside.program("promtool"), "check", "metrics")
                .send(text.getBytes(UTF_8))
                .finish())
        .isEmpty();
  }

  @Test
  void promtoolAcceptsTheMetricsWhichOnlyTheirReadersGet() {
    try (Served served = used(server -> server.allowMetrics("bob"))) {
      assertThat(served.stranger.at("/mcp/metrics").get().status()).isEqualTo(401);
      assertThat(served.alice.at("/mcp/metrics").get().status()).isEqualTo(403);
      assertThat(served.stranger.at("/mcp/health").get().body()).isEqualTo("{\"status\":\"UP\"}");
      String text = served.bob.at("/mcp/metrics").get().body();
      assertThat(text)
          .isEqualTo(served.server.controls().prometheus())
          .contains(
              "mcp_calls_total{kind=\"tool\",name=\"whoAmI\",outcome=\"ok\"} 3",
              "mcp_calls_total{kind=\"tool\",name=\"signIn\",outcome=\"invalid\"} 1",
              "mcp_requests_rejected_total{reason=\"unauthenticated\"} 1");
      assertPromtoolAccepts(text);
    }
  }

  @Test
  void theReportListsHotFailingAndUnusedTools() {
    try (Served served = used(server -> server)) {
      assertThat(served.server.controls().usageReport())
          .containsSubsequence(
              "Most called:\n  whoAmI: 3 called",
              "Failing:\n  signIn: 2 called, 1 failed, 1 refused",
              "Never called:\n  attribute\n  hold\n");
      assertThat(served.server.controls().recentCalls())
          .extracting(call -> call.get("outcome"))
          .containsExactly("invalid", "failed", "ok", "ok", "ok");
    }
  }

  @Test
  void jmxShowsTheCountsSwitchesToolsAndIsGoneAfterClose() throws Exception {
    MBeanServer beans = ManagementFactory.getPlatformMBeanServer();
    ObjectName name = new ObjectName("io.github.mcpgraft:type=McpServer,name=shop");
    try (Served served = used(server -> server.jmx("shop"))) {
      Wait.until("the bean to be registered", () -> beans.isRegistered(name));
      assertThat(
              ((TabularData) beans.getAttribute(name, "Calls"))
                  .get(new Object[] {"whoAmI"})
                  .get("value"))
          .isEqualTo(3L);
      assertThat(((TabularData) beans.getAttribute(name, "LatencyHistograms")).size()).isEqualTo(4);
      beans.invoke(name, "disable", new Object[] {"whoAmI"}, new String[] {String.class.getName()});
      assertThat(Served.whoIs(served.alice)).contains("switched off");
    }
    assertThat(beans.isRegistered(name)).isFalse();
  }

  @Test
  void micrometerFollowsTheCountsAndItsMetersCanBeRemoved() {
    PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try (Served served = used(server -> server);
        McpMetrics metrics = new McpMetrics(served.server.controls())) {
      metrics.bindTo(registry);
      Served.whoIs(served.alice);
      Wait.until(
          "the new call to show",
          () -> registry.get("mcp.calls").tag("name", "whoAmI").functionCounter().count() == 4);
      assertThat(registry.get("mcp.errors").tag("name", "signIn").functionCounter().count())
          .isEqualTo(1);
      assertThat(registry.get("mcp.duration").tag("name", "whoAmI").functionTimer().count())
          .isEqualTo(4);
      assertThat(registry.scrape())
          .contains("mcp_duration_histogram{kind=\"tool\",le=\"60.0\",name=\"whoAmI\",} 4.0");
    }
    assertThat(registry.getMeters()).isEmpty();
  }

  @Test
  void theTraceReachesTheToolAndTheMdcWhichIsThenRestored() {
    InProcessClient client = new InProcessClient();
    try (McpServer server =
        McpServer.sync(client)
            .allowAnonymous()
            .tool(
                "trace",
                "{\"type\":\"object\"}",
                (arguments, context) ->
                    context.trace().get("traceparent")
                        + " "
                        + MDC.get("traceId")
                        + " "
                        + MDC.get("mcpTool")
                        + " "
                        + MDC.get("mcpCaller"),
                t -> t.readOnly())
            .register()) {
      server.start();
      MDC.put("traceId", "own");
      assertThat(client.header("traceparent", AuditTest.TRACE_PARENT).call("trace", "{}").text())
          .isEqualTo(AuditTest.TRACE_PARENT + " " + AuditTest.TRACE_ID + " trace anonymous");
      assertThat(client.header("traceparent", "00-forged").call("trace", "{}").text())
          .isEqualTo("null own trace anonymous");
      assertThat(MDC.getCopyOfContextMap()).isEqualTo(Collections.singletonMap("traceId", "own"));
    } finally {
      MDC.clear();
    }
  }

  static final class OnLog4j {
    public static void main(String[] args) {
      InProcessClient client = new InProcessClient().header("traceparent", AuditTest.TRACE_PARENT);
      try (McpServer server =
          McpServer.sync(client)
              .allowAnonymous()
              .tool(
                  "trace",
                  "{\"type\":\"object\"}",
                  (arguments, context) -> org.apache.log4j.MDC.get("traceId"),
                  t -> t.readOnly())
              .register()) {
        server.start();
        System.out.println(client.call("trace", "{}").text());
      }
    }
  }

  @Test
  void log4jsMdcIsUsedWhereSlf4jHasNoBinding() {
    Object[] classPath =
        Stream.of(OnLog4j.class, McpServer.class, MDC.class, org.apache.log4j.MDC.class)
            .map(Jvm::locationOf)
            .toArray();
    assertThat(Jvm.main(OnLog4j.class).classPath(classPath).start().finish())
        .contains(AuditTest.TRACE_ID);
  }
}
