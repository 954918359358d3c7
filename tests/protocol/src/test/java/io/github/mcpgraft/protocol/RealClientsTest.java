package io.github.mcpgraft.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.protocol.ShopServer.Mount;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Rpc;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The official SDKs tour one shop, whose code knows nothing of revisions or transports. */
class RealClientsTest {
  private static final String REFUNDED = "Refunded 2 of A1: DAMAGED";

  @ParameterizedTest
  @CsvSource({
    "typescript 1, , stdio, 2025-11-25",
    "typescript 1, LISTENER, streamable, 2025-11-25",
    "typescript 1, SSE_LISTENER, sse, 2025-11-25",
    "typescript 1, TOMCAT, streamable, 2025-11-25",
    "typescript 1, TOMCAT, sse, 2025-11-25",
    "typescript 2, , stdio, 2026-07-28",
    "typescript 2, LISTENER, streamable, 2026-07-28",
    "typescript 2, LISTENER, sse, 2026-07-28",
    "typescript 2, TOMCAT, streamable, 2026-07-28",
    "python auto, , stdio, 2026-07-28",
    "python auto, LISTENER, streamable, 2026-07-28",
    "python legacy, LISTENER, streamable, 2025-11-25",
    "python legacy, TOMCAT, sse, 2025-11-25",
    "java sdk, , stdio, 2025-11-25",
    "java sdk, TOMCAT, streamable, 2025-11-25",
    "java sdk, LISTENER, sse, 2024-11-05",
    "rmcp handshake, , stdio, 2025-11-25",
    "rmcp stateless, , stdio, 2026-07-28",
    "rmcp handshake, LISTENER, streamable, 2025-11-25",
    "rmcp stateless, TOMCAT, streamable, 2026-07-28",
  })
  void toursTheShop(String client, Mount mount, String transport, String revision)
      throws Exception {
    if (mount == null) {
      check(client, revision, tour(client, Jvm.main(ShopServer.class).command()));
      return;
    }
    // A container learns that a client has left only when it next writes.
    try (ShopServer shop =
        new ShopServer(mount, server -> server.heartbeat(Duration.ofMillis(300)))) {
      String url = ("sse".equals(transport) ? shop.sse : shop.streamable).url();
      check(client, revision, tour(client, Collections.singletonList(url)));
    }
  }

  @ParameterizedTest
  @CsvSource({"typescript 1, 2024-11-05", "typescript 1, 2025-03-26", "typescript 2, 2025-06-18"})
  void fallsBackToTheOneRevisionServed(String client, String revision) throws Exception {
    try (ShopServer shop = new ShopServer(Mount.LISTENER, server -> server.revisions(revision))) {
      check(client, revision, tour(client, Collections.singletonList(shop.streamable.url())));
    }
  }

  private static void check(String client, String revision, JsonObject seen) {
    boolean hasFormsAndLinks = revision.compareTo("2025-06-18") >= 0;
    assertThat(seen).containsEntry("revision", revision).containsEntry("tools", Shop.TOOLS);
    assertThat(Rpc.text(seen.getObject("refund")))
        .contains(hasFormsAndLinks ? REFUNDED : "needs a client that can");
    assertThat(members(seen.getObject("chart"), "content", "type"))
        .containsExactly("image", hasFormsAndLinks ? "resource_link" : "text");
    assertThat(Rpc.text(seen.getObject("recount"))).isEqualTo("42");
    assertThat(members(seen.getObject("resource"), "contents", "text"))
        .containsExactly("{\"orderNo\":\"A1\",\"status\":\"已发货\"}");
    assertThat(members(seen.getObject("prompt"), "messages", "content").toString())
        .contains("Write a FORMAL reply about order A1.");
    assertThat(seen.getArray("completion")).containsExactly("FORMAL", "FRIENDLY");
    if (client.startsWith("typescript")) {
      assertThat(Rpc.text(seen.getObject("summary"))).isEqualTo("All is well in [file:///shop]");
      assertThat(seen.getArray("progress")).containsExactly(1);
      assertThat(Rpc.text(seen.getObject("cancellation"))).isEqualTo("cancelled");
      assertThat(seen).containsEntry("updated", "orders://A1");
    }
    assertThat(seen.getBoolean("wasTask")).isEqualTo("rmcp stateless".equals(client));
  }

  private static List<Object> members(JsonObject result, String list, String name) {
    return result.getArray(list).stream()
        .map(item -> ((JsonObject) item).get(name))
        .collect(Collectors.toList());
  }

  private static JsonObject tour(String client, List<String> target) throws InterruptedException {
    List<String> command = new ArrayList<>(launcher(client.split(" ")[0], client.split(" ")[1]));
    command.addAll(target);
    try (Child tour = Child.start(command)) {
      return Rpc.parse(tour.finish());
    }
  }

  private static List<String> launcher(String sdk, String variant) throws InterruptedException {
    Path suite = Outside.file("tests/protocol");
    switch (sdk) {
      case "typescript":
        return Arrays.asList(Outside.node(), suite + "/src/test/node/tour.mjs", variant);
      case "python":
        return Arrays.asList(Outside.python(), suite + "/src/test/python/tour.py", variant);
      case "java":
        // The SDK reads a stdio server in the default charset, which on JDK 17 is the locale's.
        return Jvm.main(suite + "/clients/JavaSdkTour.java")
            .modernJdk()
            .options("-Dfile.encoding=UTF-8")
            .command();
      default:
        Path crate = suite.resolve("clients/rmcp");
        try (Child cargo =
            Child.start(
                Outside.program("cargo"),
                "build",
                "--quiet",
                "--locked",
                "--manifest-path",
                crate + "/Cargo.toml",
                "--target-dir",
                crate + "/target")) {
          // The first build may outlast a child's usual patience.
          cargo.process().waitFor();
          cargo.finish();
        }
        return Arrays.asList(crate + "/target/debug/rmcp-tour", variant);
    }
  }
}
