package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.hosts.war.LoginWall;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Repacked;
import io.github.mcpgraft.support.Wait;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.reflect.Constructor;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;

/** WARs that know nothing of MCP, under the agent. */
class AgentTest {
  /** A JDK class needs no Spring, so it serves in every container. */
  private static final String PLAIN =
      "version: 1\nallow-anonymous: true\nread-only-tools: {java.util.ArrayList: [isEmpty]}\n"
          + "tools: {page: {endpoint: GET /page.txt, read-only: true}}";

  @TempDir Path folder;

  private Container container(Container.Kind kind, String toolFile) throws IOException {
    return new Container(
        kind,
        folder,
        Repacked.agentFlag(Files.write(folder.resolve("mcp.yaml"), toolFile.getBytes(UTF_8))));
  }

  private Path war(String name, Container.Kind kind) throws IOException {
    Path root = new War().filter(LoginWall.class).build(folder.resolve(name), kind);
    Files.delete(root.resolve("WEB-INF/lib/mcp-graft.jar"));
    return root;
  }

  @Test
  void theInventoryIsServedAloneAndLeavesNothingBehind() throws IOException {
    Path war =
        Repacked.withoutMcp("war-inventory/target/inventory.war", folder.resolve("inventory.war"));
    String flag = Repacked.agentFlag(Outside.file("examples-java8/war-inventory/mcp.yaml"));
    try (Container tomcat = new Container(Container.Kind.TOMCAT_9, folder, flag)) {
      tomcat.deploy("/other", Files.createDirectories(folder.resolve("other")));
      tomcat.deploy("/inventory", war);
      Http alice = tomcat.at("/inventory/mcp").header("X-API-Key", Container.KEY);
      assertThat(
              alice
                  .call("search_products", "{\"filter\":{\"name\":\"tea\"},\"pageSize\":3}")
                  .text())
          .contains("Green tea", "\"total\":4");
      assertThat(alice.call("withdraw_products", "{\"ids\":[2,88888],\"note\":\"n\"}").text())
          .endsWith("was rolled back.");
      assertThat(alice.at("/other/mcp").get().status()).isEqualTo(404);
      assertThat(alice.at("/inventory/pages/products").header("Accept", null).get().body())
          .hasLineCount(5);
      tomcat.ask("undeploy /inventory");
      assertThat(tomcat.ask("threads")).isEqualTo("0");
    }
  }

  @ParameterizedTest
  @EnumSource(names = {"JETTY_9", "TOMCAT_11"})
  void itAnswersAheadOfALoginAndAgainAfterARedeploy(Container.Kind kind) throws IOException {
    try (Container container = container(kind, PLAIN)) {
      Path war = war("shop", kind);
      for (int i = 0; i < 2; i++) {
        assertThat(container.deploy("/shop", war)).isTrue();
        assertThat(container.at("/shop/mcp").call("isEmpty", "{}").body())
            .as(container.child::output)
            .contains("\"true\"");
        assertThat(container.at("/shop/mcp").call("page", "{}").text())
            .as("the wall's answer")
            .contains("401");
        assertThat(container.at("/shop/page.txt").get().body()).contains("401");
        container.ask("undeploy /shop");
      }
      assertThat(container.ask("threads")).isEqualTo("0");
      Wait.until("every loader is collected", () -> container.ask("loaders").equals("0"));
      assertThat(container.child.output())
          .doesNotContain("memory leak", "SEVERE", "the agent failed");
    }
  }

  @Test
  void ofSeveralWarsNoneIsServedUnlessOneIsNamed() throws IOException {
    try (Container tomcat = container(Container.Kind.TOMCAT_9, PLAIN)) {
      for (String name : new String[] {"manager", "a", "b"}) {
        assertThat(tomcat.deploy("/" + name, war(name, Container.Kind.TOMCAT_9))).isTrue();
      }
      tomcat.child.awaitOutput("(runs \\[/a, /b].*application: /a)");
      assertThat(tomcat.at("/a/mcp").call("isEmpty", "{}").status()).isEqualTo(503);
      assertThat(tomcat.at("/b/mcp").call("isEmpty", "{}").status()).isEqualTo(503);
    }
  }

  @Test
  void aLibraryThatCannotLoadDoesNotStopTheApplication() throws IOException {
    String flag = Repacked.agentFlag(Outside.file("examples-java8/war-inventory/mcp.yaml"));
    try (Container tomcat =
        new Container(Container.Kind.TOMCAT_9, folder, flag, "-Dmcpgraft.native.platform=none")) {
      assertThat(tomcat.deploy("/shop", war("shop", Container.Kind.TOMCAT_9))).isTrue();
      assertThat(tomcat.at("/shop/page.txt").get().body()).contains("401");
      tomcat.child.awaitOutput("(cannot load its native library)");
    }
  }

  @Test
  void aJdkToolThatInheritsTheFlagLoadsNeitherLoggingNorJmxNorTheEngine() {
    String flag = Repacked.agentFlag(folder.resolve("missing.yaml"));
    Jvm jar = Jvm.main("sun.security.tools.keytool.Main", "-help").options(flag, "-verbose:class");
    try (Child tool = jar.start()) {
      assertThat(tool.awaitExit()).isZero();
      assertThat(tool.output())
          .contains("internal.agent.HookWriter")
          .doesNotContain(
              "java.util.logging.LogManager",
              "javax.management.",
              "internal.bridge.",
              "mcp-graft:");
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "org/apache/catalina/core/StandardContext",
        "org/eclipse/jetty/servlet/ServletHandler"
      })
  void aHookedClassKeepsItsShape(String name) throws Exception {
    Constructor<?> writer =
        Class.forName("io.github.mcpgraft.internal.agent.HookWriter").getDeclaredConstructor();
    writer.setAccessible(true);
    ClassWriter original = new ClassWriter(0);
    new ClassReader(name).accept(original, 0);
    byte[] before = original.toByteArray();
    byte[] after =
        ((ClassFileTransformer) writer.newInstance())
            .transform(getClass().getClassLoader(), name, null, null, before);
    assertThat(after.length).isGreaterThan(before.length);
    assertThat(Arrays.equals(withoutCode(after), withoutCode(before))).isTrue();
  }

  private static byte[] withoutCode(byte[] type) {
    ClassWriter shape = new ClassWriter(0);
    new ClassReader(type).accept(shape, ClassReader.SKIP_CODE);
    return shape.toByteArray();
  }
}
