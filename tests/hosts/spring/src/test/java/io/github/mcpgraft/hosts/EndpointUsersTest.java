package io.github.mcpgraft.hosts;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.Catalogue;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.shiro.ShiroUsers;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringMcp;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.Base64;
import org.apache.catalina.connector.Connector;
import org.apache.shiro.SecurityUtils;
import org.apache.shiro.spring.web.ShiroFilterFactoryBean;
import org.apache.shiro.web.mgt.DefaultWebSecurityManager;
import org.apache.shiro.web.session.mgt.DefaultWebSessionManager;
import org.junit.jupiter.api.Test;
import org.springframework.boot.web.embedded.tomcat.TomcatServletWebServerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** The ways in which an endpoint's request gets its user and its address. */
class EndpointUsersTest {
  @EnableMcp
  @Import(Library.class)
  static class WithOwnLogin {
    @Bean
    McpConfigurer mcp() {
      return mcp ->
          mcp.applicationLogin()
              .applicationDecidesWrites()
              .endpoint("caller", "GET /caller", ToolBuilder::readOnly)
              .endpoint("note", "POST /books/{id}/notes", ToolBuilder::writes);
    }
  }

  @Test
  void theApplicationsLoginPassesOnTheCallersOwnCredentials() {
    try (Boot boot = new Boot(WithOwnLogin.class)) {
      assertThat(boot.signedIn("bob").call("caller", "{}").text())
          .startsWith("bob ")
          .contains("authorization");
      String session =
          boot.signedIn("alice")
              .at("/caller")
              .get()
              .header("Set-Cookie")
              .replaceAll(".*(JSESSIONID=\\w+).*", "$1");
      Http alice = boot.mcp.header("Cookie", session);
      alice.call("note", "{\"id\":1,\"text\":\"x\"}").text();
      assertThat(boot.context.getBean(Library.Books.class).reset())
          .containsExactly("alice noted 1 x");
      assertThat(alice.at("/caller").get().body()).as("her session lives on").startsWith("alice ");
    }
  }

  static final class Tokens {
    String issue(String name) {
      byte[] login = (name + ":" + Accounts.PASSWORD).getBytes(UTF_8);
      return name.equals("bob") ? null : "Basic " + Base64.getEncoder().encodeToString(login);
    }
  }

  @EnableMcp
  @Import(Library.class)
  static class WithIssuedHeader {
    @Bean
    McpConfigurer mcp() {
      Tokens tokens = new Tokens();
      return mcp -> {
        mcp.endpointHeader("Authorization", call -> tokens.issue(call.caller().name()));
        mcp.apiKey("alice", Accounts.keyOf("alice")).apiKey("bob", Accounts.keyOf("bob"));
        mcp.allowWrites("alice").endpoint("caller", "GET /caller", ToolBuilder::readOnly);
        mcp.endpoint("note", "POST /books/{id}/notes", ToolBuilder::writes);
      };
    }
  }

  @Test
  void aHookHasTheApplicationIssueACredential() {
    try (Boot boot = new Boot(WithIssuedHeader.class)) {
      assertThat(boot.withKey("alice").call("caller", "{}").text()).startsWith("alice ");
      assertThat(boot.withKey("alice").call("note", "{\"id\":1,\"text\":\"x\"}").text())
          .contains("succeeded");
      assertThat(boot.withKey("bob").call("caller", "{}").text())
          .contains("issued no Authorization");
      assertThat(boot.withKey("bob").call("note", "{}").text()).contains("allowWrites");
      Catalogue tools = boot.context.getBean(SpringMcp.class).server().get().catalogue();
      assertThatThrownBy(
              () ->
                  tools.addTool("issue", new ShiroTest.Probes(), "guarded", ToolBuilder::readOnly))
          .hasMessageContaining("gives a user only to endpoints");
    }
  }

  @RestController
  static class Pages {
    @GetMapping({"/me", "/admin/me"})
    public String me() {
      return ((ShiroTest.Staff) SecurityUtils.getSubject().getPrincipal()).getLoginName();
    }
  }

  @EnableMcp
  @Import(Pages.class)
  static class WithShiro {
    @Bean
    DefaultWebSecurityManager manager() {
      DefaultWebSecurityManager manager = new DefaultWebSecurityManager(new ShiroTest.Realm());
      manager.setSessionManager(new DefaultWebSessionManager());
      return manager;
    }

    @Bean
    static ShiroFilterFactoryBean shiro(DefaultWebSecurityManager manager) {
      ShiroFilterFactoryBean filter = new ShiroFilterFactoryBean();
      filter.setSecurityManager(manager);
      filter.setFilterChainDefinitions("/admin/** = authc, roles[admin]\n/** = authc");
      return filter;
    }

    @Bean
    McpConfigurer mcp(DefaultWebSecurityManager manager) {
      return mcp ->
          mcp.runAs(ShiroUsers.from(manager, ShiroTest.Staff::new))
              .apiKey("alice", Accounts.keyOf("alice"))
              .apiKey("bob", Accounts.keyOf("bob"))
              .endpoint("me", "GET /me", ToolBuilder::readOnly)
              .endpoint("admin", "GET /admin/me", ToolBuilder::readOnly);
    }
  }

  @Test
  void shirosFilterSeesTheUserAndKeepsNoSession() {
    try (Boot boot = new Boot(WithShiro.class)) {
      assertThat(boot.withKey("alice").call("admin", "{}").text()).isEqualTo("alice");
      assertThat(boot.withKey("bob").call("me", "{}").text()).isEqualTo("bob");
      assertThat(boot.withKey("bob").call("admin", "{}").text()).contains("HTTP status 401");
      assertThat(boot.withKey("bob").post(Rpc.request(1, "tools/list", "{}")).body())
          .contains("\"me\"")
          .doesNotContain("admin");
      DefaultWebSessionManager sessions =
          (DefaultWebSessionManager)
              boot.context.getBean(DefaultWebSecurityManager.class).getSessionManager();
      Wait.until(
          "no session is left", () -> sessions.getSessionDAO().getActiveSessions().isEmpty());
      assertThat(boot.mcp.at("/me").get().status()).isEqualTo(302);
    }
  }

  @Import({Library.class, LibraryEntry.class})
  static class OnAjp {
    @Bean
    TomcatServletWebServerFactory tomcat() {
      TomcatServletWebServerFactory tomcat = new TomcatServletWebServerFactory();
      tomcat.setProtocol("AJP/1.3");
      tomcat.addConnectorCustomizers(
          (Connector only) -> only.setProperty("secretRequired", "false"));
      return tomcat;
    }
  }

  @Test
  void behindAnAjpProxyTheHandlerSeesTheCallersAddressAndScheme() throws IOException {
    try (Boot boot = new Boot(OnAjp.class);
        Socket socket =
            new Socket(
                "127.0.0.1",
                boot.context.getEnvironment().getProperty("local.server.port", Integer.class))) {
      byte[] body = Rpc.call(1, "caller", "{}").getBytes(UTF_8);
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      DataOutputStream head = new DataOutputStream(bytes);
      // A forwarded POST, with its TLS flag after the port.
      head.write(new byte[] {2, 4});
      texts(head, "HTTP/1.1", "/mcp", "192.0.2.7", "192.0.2.7", "localhost");
      head.write(new byte[] {1, (byte) 187, 1, 0, 4});
      texts(
          head,
          "host",
          "localhost",
          "x-api-key",
          Accounts.keyOf("bob"),
          "content-type",
          "application/json",
          "content-length",
          "" + body.length);
      head.write(0xff);
      DataOutputStream out = new DataOutputStream(socket.getOutputStream());
      out.writeInt(0x1234_0000 | bytes.size());
      bytes.writeTo(out);
      out.writeInt(0x1234_0000 | (body.length + 2));
      out.writeShort(body.length);
      out.write(body);

      socket.setSoTimeout((int) Wait.PATIENCE.toMillis());
      StringBuilder reply = new StringBuilder();
      DataInputStream in = new DataInputStream(socket.getInputStream());
      for (byte[] packet = {0}; packet[0] != 5; reply.append(new String(packet, ISO_8859_1))) {
        packet = new byte[in.readInt() & 0xffff];
        in.readFully(packet);
        if (packet[0] == 6) {
          // It asks for more of the body, and an empty packet says that there is none.
          out.writeInt(0x1234_0000);
        }
      }
      assertThat(reply).contains("bob 192.0.2.7 https");
    }
  }

  private static void texts(DataOutputStream out, String... texts) throws IOException {
    for (String text : texts) {
      out.writeUTF(text);
      out.write(0);
    }
  }
}
