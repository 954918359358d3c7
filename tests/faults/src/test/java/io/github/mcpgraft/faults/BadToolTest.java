package io.github.mcpgraft.faults;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.faults.Site.Door;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import java.util.Collections;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** One host, with a small heap and small stacks, outlives all of these. */
class BadToolTest {
  private static Child site;

  @BeforeAll
  static void start() {
    site = Calls.startSite("-Xmx48m", "-Xss256k");
  }

  @AfterAll
  static void stop() {
    site.close();
  }

  @ParameterizedTest
  @EnumSource
  void anErrorFailsOnlyItsOwnCall(Door door) {
    Http server = Http.mcp(Calls.port(site, door));
    for (String tool : new String[] {"throwError", "overflowStack", "exhaustHeap"}) {
      JsonObject reply = server.call(tool, "{}").json();
      assertThat(reply.getObject("result").getBoolean("isError")).as("%s", reply).isTrue();
      assertThat(Rpc.text(reply)).doesNotContain("com/example", "Error");
      Calls.assertServes(server);
    }
  }

  @ParameterizedTest
  @EnumSource
  void nullPointersAreStillExceptions(Door door) {
    assertThat(Http.mcp(Calls.port(site, door)).call("tripOverNulls", "{}").text())
        .isEqualTo("10000");
  }

  @ParameterizedTest
  @EnumSource
  void theDeepestInputThatIsAllowedFitsASmallStack(Door door) {
    Http server = Http.mcp(Calls.port(site, door));
    for (String value : new String[] {nest("[", "]", 60), nest("{\"a\":", "}", 60)}) {
      assertThat(server.call("mirror", "{\"value\":" + value + "}").text())
          .contains(value.substring(0, 20));
    }
  }

  @ParameterizedTest
  @EnumSource
  void deeperInputIsRefusedWhereverItStands(Door door) {
    Http server = Http.mcp(Calls.port(site, door));
    for (int depth : new int[] {65, 127, 200_000}) {
      for (String deep : new String[] {nest("[", "]", depth), nest("{\"a\":", "}", depth)}) {
        String[] requests = {
          deep,
          Rpc.call(1, "mirror", "{\"value\":" + deep + "}"),
          Rpc.call(1, "echo", '"' + deep.replace("\"", "\\\"") + '"'),
          Rpc.request(1, "logging/setLevel", "{\"level\":" + deep + "}"),
          Rpc.request(1, "completion/complete", "{\"ref\":" + deep + "}"),
        };
        for (String request : requests) {
          assertThat(server.post(request).body()).containsAnyOf("\"error\"", "\"isError\":true");
        }
      }
    }
    Calls.assertServes(server);
  }

  private static String nest(String open, String close, int depth) {
    return String.join("", Collections.nCopies(depth, open))
        + 1
        + String.join("", Collections.nCopies(depth, close));
  }
}
