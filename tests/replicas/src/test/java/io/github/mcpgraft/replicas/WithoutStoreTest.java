package io.github.mcpgraft.replicas;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class WithoutStoreTest {
  @Test
  void anyReplicaServesASessionAndWithASharedSecretAnAnswer(@TempDir Path folder) throws Exception {
    try (Cluster cluster = Cluster.ofLedgers(folder)) {
      String session =
          cluster.direct(0).post(Rpc.initialize("2025-11-25")).header("Mcp-Session-Id");
      JsonObject yes = Stateless.sayYes(cluster.direct(0), "{'name':'ask'}");
      for (int i = 0; i < Cluster.SIZE; i++) {
        Http replica = cluster.direct(i);
        assertThat(replica.header("Mcp-Session-Id", session).call("book", "{\"entry\":1}").text())
            .isEqualTo("booked 1");
        assertThat(Rpc.text(Stateless.send(replica, "tools/call", yes))).isEqualTo("answered true");
      }
    }
  }
}
