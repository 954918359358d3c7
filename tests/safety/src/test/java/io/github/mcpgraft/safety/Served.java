package io.github.mcpgraft.safety;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.Usage;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.support.Wait;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/** The shop on a port of its own, with keys for alice and bob. */
final class Served extends RunningServer {
  final Shop shop;
  final Http stranger = client();
  final Http alice = client(Shop.ALICE_KEY);
  final Http bob = client(Shop.BOB_KEY);

  Served(UnaryOperator<McpServer.Builder> settings) {
    this(new Shop(), settings);
  }

  Served(Shop shop, UnaryOperator<McpServer.Builder> settings) {
    this(shop, new HttpServerTransport(0), settings);
  }

  Served(Shop shop, ServerTransport transport, UnaryOperator<McpServer.Builder> settings) {
    super(settings.apply(builder(shop, transport)));
    this.shop = shop;
  }

  static McpServer.Builder builder(Shop shop, ServerTransport transport) {
    return McpServer.sync(transport)
        .apiKey("alice", Shop.ALICE_KEY)
        .apiKey("bob", Shop.BOB_KEY, "orders:admin")
        .tools(shop);
  }

  static String whoIs(Http client) {
    return client.call("whoAmI", "{}").text();
  }

  static List<String> names(Http client, String list) {
    return client
        .post(Rpc.request(1, list + "/list", "{}"))
        .json()
        .getObject("result")
        .getArray(list)
        .stream()
        .map(item -> ((JsonObject) item).getString("name"))
        .collect(Collectors.toList());
  }

  /** Calls the tool that holds, and returns once it does. */
  CompletableFuture<String> hold(Http client) {
    int before = shop.held.get();
    CompletableFuture<String> reply = inBackground(client, "hold");
    Wait.until("the call to start", () -> shop.held.get() > before);
    return reply;
  }

  static CompletableFuture<String> inBackground(Http client, String tool) {
    return CompletableFuture.supplyAsync(
        () -> client.call(tool, "{}").text(), task -> new Thread(task).start());
  }

  Usage usage(String tool) {
    return server.controls().usage().stream()
        .filter(row -> row.name().equals(tool))
        .findAny()
        .get();
  }

  @Override
  public void close() {
    shop.release.countDown();
    super.close();
  }
}
