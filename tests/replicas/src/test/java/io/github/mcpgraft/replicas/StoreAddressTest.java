package io.github.mcpgraft.replicas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.Rpc;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreAddressTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "localhost:6379",
        "http://u:hunter2@localhost",
        "redis://u:hunter2@localhost:x"
      })
  void aBadUrlFailsRegistrationAndIsNotQuoted(String url) {
    McpServer.Builder builder =
        McpServer.sync(new HttpServerTransport(0))
            .allowAnonymous()
            .allowWrites("anonymous")
            .tools(new Ledger());
    assertThatThrownBy(() -> builder.sharedStore(url).register())
        .hasMessageContaining("sharedStore needs a URL such as redis://host:6379")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void tlsWorksOnlyWithATrustedCertificate(@TempDir Path folder) throws Exception {
    Path key = folder.resolve("key.pem");
    Path certificate = folder.resolve("certificate.pem");
    Child.start(
            Outside.program("openssl"),
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-days",
            2,
            "-subj",
            "/CN=localhost",
            "-addext",
            "subjectAltName=DNS:localhost",
            "-addext",
            "basicConstraints=critical,CA:FALSE",
            "-keyout",
            key,
            "-out",
            certificate)
        .finish();
    int tlsPort = Ports.free();
    String[] tls = {
      "tls-port " + tlsPort,
      "tls-cert-file " + certificate,
      "tls-key-file " + key,
      "tls-auth-clients no"
    };
    String store = "-Dstore=" + Redis.url("rediss", tlsPort);
    int port = Ports.free();
    try (Redis redis = new Redis(folder, "ledger", tls);
        Child trusting =
            Jvm.main(Ledger.class, port).options(store, "-Dtrust=" + certificate).start();
        Child wary = Jvm.main(Ledger.class, 0).options(store).start()) {
      trusting.awaitPort(port);
      JsonObject yes = Stateless.sayYes(Http.mcp(port), "{'name':'erase','arguments':{'entry':1}}");
      assertThat(redis.run("DBSIZE")).isNotEqualTo("0");
      assertThat(Rpc.text(Stateless.send(Http.mcp(port), "tools/call", yes))).isEqualTo("erased 1");
      assertThat(wary.awaitOutput("is down: .*\n")).contains("certificate");
    }
  }
}
