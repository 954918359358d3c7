package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.grack.nanojson.JsonArray;
import com.grack.nanojson.JsonObject;
import com.grack.nanojson.JsonWriter;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Rpc;
import java.util.Arrays;
import java.util.Base64;

/** Reads through the official TypeScript client, each beside the application's own HTTP answer. */
final class Comparison {
  private final JsonArray reads = new JsonArray();
  private final String[] secrets;

  /** The members that a result is to lack. */
  Comparison(String... secrets) {
    this.secrets = secrets;
  }

  Comparison read(String tool, String arguments, String path) {
    reads.add(
        JsonObject.builder()
            .value("tool", tool)
            .value("arguments", Rpc.parse(arguments))
            .value("path", path)
            .done());
    return this;
  }

  /** Each difference, and then the counts. */
  String run(String url, String... names) {
    JsonArray users = new JsonArray();
    for (String name : names) {
      String login =
          Base64.getEncoder().encodeToString((name + ":" + Accounts.PASSWORD).getBytes(UTF_8));
      users.add(
          JsonObject.builder()
              .value("key", Accounts.keyOf(name))
              .value("login", "Basic " + login)
              .done());
    }
    JsonObject job =
        JsonObject.builder()
            .value("url", url)
            .array("users", users)
            .array("reads", reads)
            .array("secrets", Arrays.asList(secrets))
            .done();
    return Child.start(Outside.node(), Outside.file("tests/hosts/spring/src/test/node/compare.ts"))
        .send(JsonWriter.string(job))
        .finish()
        .trim();
  }
}
