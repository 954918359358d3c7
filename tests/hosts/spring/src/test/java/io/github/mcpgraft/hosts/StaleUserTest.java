package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.Tool;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import java.io.IOException;
import javax.servlet.ServletException;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ValveBase;
import org.apache.shiro.mgt.DefaultSecurityManager;
import org.apache.shiro.subject.SimplePrincipalCollection;
import org.apache.shiro.subject.Subject;
import org.apache.shiro.util.ThreadContext;
import org.junit.jupiter.api.Test;
import org.springframework.boot.web.embedded.tomcat.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.context.SecurityContextHolder;

class StaleUserTest {
  public static class Probe {
    @Tool(description = "The user of each framework", readOnly = true)
    public String users() {
      Subject subject = ThreadContext.getSubject();
      return Accounts.current() + " " + (subject == null ? "nobody" : subject.getPrincipal());
    }
  }

  /** A thread that an earlier request left its user on, in a container that has its own login. */
  static class SoiledThread extends ValveBase {
    SoiledThread() {
      super(true);
    }

    @Override
    public void invoke(Request request, Response response) throws IOException, ServletException {
      String user = request.getHeader("X-Container-User");
      request.setUserPrincipal(user == null ? null : () -> user);
      SecurityContextHolder.getContext()
          .setAuthentication(new TestingAuthenticationToken("stale", ""));
      ThreadContext.bind(
          new Subject.Builder(new DefaultSecurityManager())
              .principals(new SimplePrincipalCollection("stale", "realm"))
              .buildSubject());
      try {
        getNext().invoke(request, response);
      } finally {
        SecurityContextHolder.clearContext();
        ThreadContext.remove();
      }
    }
  }

  @EnableMcp
  @Import(Security.class)
  static class Application {
    @Bean
    WebServerFactoryCustomizer<TomcatServletWebServerFactory> soiledThreads() {
      return tomcat -> tomcat.addContextValves(new SoiledThread());
    }

    @Bean
    McpConfigurer mcp() {
      return mcp -> mcp.noHostIdentity().tools(new Probe());
    }
  }

  @Test
  void aUserLeftOnARequestThreadStaysOutOfACallWhoeverTheContainerSignedIn() {
    try (Boot boot = new Boot(Application.class, "mcp.api-key.bob=" + Accounts.keyOf("bob"))) {
      assertThat(boot.withKey("bob").call("users", "{}").text()).isEqualTo("nobody nobody");
      assertThat(boot.withKey("bob").header("X-Container-User", "bob").call("users", "{}").text())
          .isEqualTo("nobody nobody");
    }
  }
}
