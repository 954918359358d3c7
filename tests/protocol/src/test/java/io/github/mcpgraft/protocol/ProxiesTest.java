package io.github.mcpgraft.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.Caller;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.protocol.ShopServer.Mount;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.RealClient;
import io.github.mcpgraft.support.Rpc;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArraySet;
import org.apache.catalina.Context;
import org.apache.catalina.filters.SetCharacterEncodingFilter;
import org.apache.tomcat.util.descriptor.web.FilterDef;
import org.apache.tomcat.util.descriptor.web.FilterMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Restarts, replicas, proxies and filters between a client and the server. */
class ProxiesTest {
  @TempDir Path directory;

  static Http joined(Http client) {
    return client.header(
        "Mcp-Session-Id", client.post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id"));
  }

  /** Calls a tool through an open HTTP+SSE stream. */
  static String callThrough(HttpReply stream, Http posts) {
    assertThat(posts.call("recount", "{}").status()).isEqualTo(202);
    return stream.text();
  }

  @Test
  void aSessionOutlivesItsServer() throws Exception {
    int port = Ports.free();
    Http session;
    try (ShopServer first = new ShopServer(Mount.LISTENER, port, server -> {}, null)) {
      session = joined(first.streamable);
    }
    try (ShopServer second = new ShopServer(Mount.LISTENER, port, server -> {}, null)) {
      assertThat(second.streamable.url()).isEqualTo(session.url());
      assertThat(session.call("chart", "{}").body()).contains("resource_link");
    }
  }

  @Test
  void replicasWithNoStoreServeStreamableHttpAndExplainHttpSse() throws Exception {
    try (ShopServer one = new ShopServer(Mount.LISTENER, server -> server.publicPrefix("/gw"));
        ShopServer other = new ShopServer(Mount.LISTENER, server -> server.publicPrefix("/gw"));
        Nginx proxy = new Nginx(directory, one.port, other.port)) {
      try (HttpReply stream = proxy.at("/sse").get()) {
        HttpReply misrouted =
            proxy.at("/").at(stream.nextEvent().get("data")).call("recount", "{}");
        assertThat(misrouted.status()).isEqualTo(404);
        assertThat(misrouted.body()).contains("sharedStore(url)");
      }
      assertThat(Rpc.text(RealClient.TYPESCRIPT_1.call(proxy.at("/mcp").url(), "recount", "{}")))
          .isEqualTo("42");
    }
  }

  @Test
  void aStreamStartsAtOnceBehindNginxAndAdvertisesItsWholePath() throws Exception {
    // With no heartbeat to push them out, buffered events would never arrive.
    try (ShopServer shop =
            new ShopServer(
                Mount.TOMCAT, server -> server.publicPrefix("/gw").heartbeat(Duration.ofHours(1)));
        Nginx proxy = new Nginx(directory, shop.port);
        HttpReply stream = proxy.at("/shop/ai/sse").get()) {
      String endpoint = stream.nextEvent().get("data");
      assertThat(endpoint).startsWith("/gw/shop/ai/sse/message?");
      assertThat(callThrough(stream, proxy.at("/").at(endpoint))).isEqualTo("42");
    }
  }

  @Test
  void aFilterWithoutAsyncSupportLeavesCallsAndStreamsWorking() throws Exception {
    try (ShopServer shop =
            new ShopServer(Mount.TOMCAT, 0, server -> {}, ProxiesTest::addBlockingFilter);
        HttpReply stream = shop.sse.get()) {
      assertThat(shop.streamable.call("recount", "{}").text()).isEqualTo("42");
      assertThat(callThrough(stream, shop.sse.at(stream.nextEvent().get("data")))).isEqualTo("42");
    }
  }

  @Test
  void aStreamOpenedWithALoginNeedsThatLoginOnEveryPost() {
    Set<String> signedIn = new CopyOnWriteArraySet<>(Arrays.asList("ann", "ben"));
    McpServer.Builder builder =
        McpServer.sync(new HttpServerTransport(0))
            .tools(new Shop())
            .authenticator(
                request ->
                    signedIn.contains(request.header("X-User"))
                        ? new Caller(request.header("X-User"), Collections.emptyList())
                        : null);
    try (McpServer server = builder.register()) {
      server.start();
      Http ann = Http.mcp(server.port()).header("X-User", "ann");
      try (HttpReply stream = ann.at("/sse").get()) {
        Http posts = ann.at(stream.nextEvent().get("data"));
        assertThat(callThrough(stream, posts)).isEqualTo("42");
        assertThat(posts.header("X-User", "ben").call("recount", "{}").status()).isEqualTo(404);
        signedIn.remove("ann");
        assertThat(posts.call("recount", "{}").status()).isEqualTo(401);
      }
    }
  }

  private static void addBlockingFilter(Context application) {
    FilterDef filter = new FilterDef();
    filter.setFilterName("old");
    filter.setFilter(new SetCharacterEncodingFilter());
    filter.setAsyncSupported("false");
    application.addFilterDef(filter);
    FilterMap mapping = new FilterMap();
    mapping.setFilterName("old");
    mapping.addURLPattern("/*");
    application.addFilterMap(mapping);
  }
}
