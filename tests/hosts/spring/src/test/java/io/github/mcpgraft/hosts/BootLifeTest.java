package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.servlet.ServletServerTransport;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Wait;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import javax.servlet.Filter;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.boot.web.servlet.ServletRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;

class BootLifeTest {
  private static final String OPEN = "mcp.allow-anonymous=true";
  private static final String NO_IDENTITY = "mcp.no-host-identity=true";

  @EnableMcp
  @Import(Slow.class)
  static class Application {}

  @McpTool
  public static class Slow implements DisposableBean {
    final CountDownLatch begun = new CountDownLatch(1);
    final CountDownLatch released = new CountDownLatch(1);
    private volatile boolean destroyed;

    @Tool(description = "Waits", readOnly = true)
    public String await() throws InterruptedException {
      begun.countDown();
      released.await();
      return destroyed ? "too late" : "finished";
    }

    @Override
    public void destroy() {
      destroyed = true;
    }
  }

  @EnableAutoConfiguration
  @Import(Slow.class)
  static class WithoutTheAnnotation {}

  @Import(Security.class)
  static class ByHand {
    @Bean
    ServletRegistrationBean<ServletServerTransport> behindTheLogin() {
      ServletServerTransport transport = new ServletServerTransport();
      register(transport);
      return new ServletRegistrationBean<>(transport, "/mcp/*");
    }

    @Bean
    FilterRegistrationBean<Filter> aheadOfTheLogin() {
      ServletServerTransport transport = new ServletServerTransport();
      register(transport);
      FilterRegistrationBean<Filter> filter =
          new FilterRegistrationBean<>(transport.asFilter("/ai"));
      filter.setOrder(Ordered.HIGHEST_PRECEDENCE);
      return filter;
    }

    private static void register(ServletServerTransport transport) {
      McpServer.sync(transport)
          .allowAnonymous()
          .noHostIdentity()
          .tools(new RunAsTest.Probes())
          .register();
    }
  }

  @Test
  void stoppingEndsStreamsAndLetsACallFinishWhileItsBeansLive() throws Exception {
    try (Boot boot =
            new Boot(
                Application.class,
                OPEN,
                NO_IDENTITY,
                "mcp.path=ai/tools/",
                "server.shutdown=graceful",
                "spring.main.lazy-initialization=true");
        HttpReply stream = boot.mcp.at("/ai/tools/sse").get()) {
      Slow slow = boot.context.getBean(Slow.class);
      CompletableFuture<String> call =
          CompletableFuture.supplyAsync(() -> boot.mcp.at("/ai/tools").call("await", "{}").text());
      slow.begun.await();
      Thread stopping = new Thread(boot::close);
      stopping.start();
      Wait.until("the drain", () -> boot.mcp.at("/ai/tools/health").get().status() == 503);
      slow.released.countDown();
      assertThat(call.get()).isEqualTo("finished");
      assertThat(stream.body()).contains("endpoint");
      stopping.join();
    }
  }

  @Test
  void aFailedStartAnswers503AndLeavesOtherPathsAlone() {
    try (Boot boot = new Boot(Application.class, "mcp.fail-fast=false")) {
      assertThat(boot.mcp.call("await", "{}").status()).isEqualTo(503);
      assertThat(boot.mcp.at("/other").get().status()).isEqualTo(404);
    }
  }

  @Test
  void aPropertyTurnsItOff() {
    try (Boot boot = new Boot(Application.class, "mcp.enabled=false")) {
      assertThat(boot.mcp.call("await", "{}").status()).isEqualTo(404);
    }
  }

  @Test
  void withoutTheAnnotationTheJarDoesNothing() {
    try (Boot boot = new Boot(WithoutTheAnnotation.class, OPEN, NO_IDENTITY)) {
      for (String name : boot.context.getBeanDefinitionNames()) {
        assertThat(String.valueOf(boot.context.getType(name)))
            .doesNotContainPattern("mcpgraft\\.(?!hosts)");
      }
    }
  }

  @Test
  void oneBeanMountsTheTransportByHand() {
    try (Boot boot = new Boot(ByHand.class)) {
      assertThat(boot.signedIn("bob").call("whoAmI", "{}").text()).isEqualTo("bob");
      assertThat(boot.signedIn("bob").at("/ai").call("whoAmI", "{}").text()).isEqualTo("nobody");
    }
  }
}
