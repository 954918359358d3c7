package io.github.mcpgraft.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.faults.Site.Door;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Rpc;

/** What the tests of this suite have in common. */
final class Calls {
  private Calls() {}

  static Child startSite(String... options) {
    return Jvm.main(Site.class, Site.folder()).options(options).start();
  }

  static int port(Child site, Door door) {
    return Integer.parseInt(site.awaitOutput(door + " (\\d+)\n"));
  }

  static String text(String text) {
    return "{\"text\":\"" + text + "\"}";
  }

  /** A call that asks for progress, so that its reply may be a stream. */
  static String withProgress(int id, String tool, String arguments) {
    return Rpc.call(id, tool, arguments + ",\"_meta\":{\"progressToken\":1}");
  }

  /** The result or error, past any notifications. */
  static JsonObject outcome(HttpReply opened) {
    try (HttpReply reply = opened) {
      JsonObject message = reply.json();
      while (message.has("method")) {
        message = reply.json();
      }
      return message;
    }
  }

  static boolean isFailure(JsonObject message) {
    return message.has("error") || message.getObject("result").getBoolean("isError");
  }

  static void assertServes(Http server) {
    assertThat(server.call("echo", text("alive")).text()).isEqualTo("alive");
  }
}
