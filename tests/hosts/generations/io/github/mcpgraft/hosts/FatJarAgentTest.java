package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Repacked;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import unchanged.Shop;

/** This generation's fat jar, with its own launcher, under the agent. */
class FatJarAgentTest {

  @TempDir Path folder;

  Repacked fatJar() throws IOException {
    Repacked jar = new Repacked();
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator)) {
      String name = new File(entry).getName();
      if (name.startsWith("spring-boot-loader")) {
        jar.addAllOf(Paths.get(entry));
      } else if (name.endsWith(".jar")
              && !name.matches(
                  ".*(graft|suite|junit|assertj|jpa|jdbc|hibernate-(c|e)|h2|data|orm|sql|aspect).*")
          || name.contains("databind")) {
        jar.add("BOOT-INF/lib/" + name, Files.readAllBytes(Paths.get(entry)));
      }
    }
    String launcher =
        "org.springframework.boot.loader."
            + (Mapping.class.getResource("/org/springframework/boot/loader/JarLauncher.class")
                    == null
                ? "launch."
                : "");
    String manifest =
        "Manifest-Version: 1.0\nMain-Class: "
            + launcher
            + "JarLauncher\nStart-Class: unchanged.Shop\n";
    return jar.add("META-INF/MANIFEST.MF", manifest.getBytes(UTF_8))
        .add(
            "BOOT-INF/classes/unchanged/Shop.class",
            Files.readAllBytes(Paths.get(Jvm.locationOf(Shop.class), "unchanged/Shop.class")));
  }

  String ours() throws IOException {
    String text =
        "version: 1\napi-key: {alice: sample-key-of-alice}\nrun-as: spring-security\ntools: {user: {endpoint: GET /user, read-only: true}}\n";
    return Repacked.agentFlag(Files.write(folder.resolve("mcp.yaml"), text.getBytes(UTF_8)));
  }

  void assertServes(Repacked jar, String... agents) {
    Jvm jvm =
        Jvm.jar(
            jar.writeTo(folder.resolve("shop.jar")),
            "--server.port=0",
            "--server.address=127.0.0.1");
    if (!System.getProperty("java.version").startsWith("1.")) {
      jvm.options("--add-opens=java.base/java.lang=ALL-UNNAMED");
    }
    for (String signal : new String[] {"TRACES", "METRICS", "LOGS"}) {
      jvm.env("OTEL_" + signal + "_EXPORTER", "none");
    }
    try (Child shop = jvm.options(agents).start()) {
      Http mcp = Http.mcp(Integer.parseInt(shop.awaitOutput("port=(\\d+);")));
      assertThat(mcp.header("X-API-Key", "sample-key-of-alice").call("user", "{}").text())
          .isEqualTo("alice");
      assertThat(mcp.at("/orders").get().status()).isEqualTo(401);
    }
  }

  /** With the jar packed too, Boot's loader must not take the flag's classes for its own. */
  @Test
  void itIsServedAsTheCallersUser() throws IOException {
    assertServes(
        fatJar().add("BOOT-INF/lib/mcp-graft.jar", Files.readAllBytes(Outside.jar())), ours());
  }
}
