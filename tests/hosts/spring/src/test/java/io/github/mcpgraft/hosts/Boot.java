package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.support.Http;
import java.util.Base64;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.http.HttpMessageConvertersAutoConfiguration;
import org.springframework.boot.autoconfigure.jackson.JacksonAutoConfiguration;
import org.springframework.boot.autoconfigure.security.servlet.SecurityFilterAutoConfiguration;
import org.springframework.boot.autoconfigure.validation.ValidationAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.DispatcherServletAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.WebMvcAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** A Boot 2.7 application on Tomcat, in this JVM. */
final class Boot implements AutoCloseable {
  final ConfigurableApplicationContext context;
  final Http mcp;

  /** Only the web parts, which start in a fraction of the time. */
  @ImportAutoConfiguration({
    ServletWebServerFactoryAutoConfiguration.class,
    DispatcherServletAutoConfiguration.class,
    WebMvcAutoConfiguration.class,
    HttpMessageConvertersAutoConfiguration.class,
    JacksonAutoConfiguration.class,
    ValidationAutoConfiguration.class,
    SecurityFilterAutoConfiguration.class
  })
  static class Web {}

  Boot(Class<?> application, String... properties) {
    context =
        new SpringApplicationBuilder(application, Web.class)
            .properties("server.address=127.0.0.1", "server.port=0", "mcp.fail-fast=true")
            .properties("spring.main.banner-mode=off", "logging.level.org=warn")
            .properties(properties)
            .run();
    mcp = Http.mcp(context.getEnvironment().getProperty("local.server.port", Integer.class));
  }

  /** A client that signs in to the application with a password. */
  Http signedIn(String name) {
    byte[] credentials = (name + ":" + Accounts.PASSWORD).getBytes(UTF_8);
    return mcp.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(credentials));
  }

  /** A client that has this caller's key. */
  Http withKey(String name) {
    return mcp.header("X-API-Key", Accounts.keyOf(name));
  }

  @Override
  public void close() {
    context.close();
  }
}
