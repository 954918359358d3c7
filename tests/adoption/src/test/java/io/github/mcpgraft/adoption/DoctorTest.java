package io.github.mcpgraft.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.spring.SpringUsers;
import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Outside;
import io.github.mcpgraft.support.Ports;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.RunningServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import shop.service.TeamService;

class DoctorTest {
  @TempDir Path folder;

  private static void tools(McpServer.Builder mcp) {
    mcp.tool("get_team", new TeamService(), "getTeam", t -> t.description("A team").readOnly());
  }

  private static Command doctor(String url, String key) {
    return new Command(Command.jar("doctor", url).env("MCP_KEY", key));
  }

  @Test
  void theEngineIsTriedForReal() {
    Command healthy = Command.run("doctor");
    assertThat(healthy.out).containsPattern("ok +engine");
    assertThat(healthy.err).isEmpty();
    assertThat(healthy.exitCode).isZero();

    Command broken =
        new Command(Command.jar("doctor").options("-Dmcpgraft.native.platform=plan9-mips"));
    assertThat(broken.out).containsPattern("FAIL +engine").contains("plan9-mips");
    assertThat(broken.exitCode).isEqualTo(1);
  }

  @Test
  void aHealthyServerPassesOnBothMounts() throws Exception {
    try (Served own = new Served(0, DoctorTest::tools);
        Served mounted = new Served(folder, DoctorTest::tools)) {
      for (Served served : Arrays.asList(own, mounted)) {
        Command doctor = doctor(served.url, Served.KEY);
        for (String check : Arrays.asList("handshake", "access", "tools", "streaming")) {
          assertThat(doctor.out).containsPattern("(?m)^ok +" + check);
        }
        assertThat(doctor.out).doesNotContain("warn ", Served.KEY);
        assertThat(doctor.out)
            .contains("claude mcp add --transport http", "--header 'X-API-Key: YOUR_KEY'");
        assertThat(serverIn(doctor, "Cursor", "mcpServers")).containsEntry("url", served.url);
        assertThat(serverIn(doctor, "VS Code", "servers")).containsEntry("type", "http");
        assertThat(doctor.exitCode).isZero();
      }
    }
  }

  @Test
  void aCallersIdentityIsTriedAsACallWouldLoadIt() {
    UserDetailsService users =
        name -> {
          if (name.equals("carol")) {
            throw new IllegalStateException("No password is at hand");
          }
          return User.withUsername(name + "@shop")
              .password("hash")
              .roles("A", "B")
              .disabled(name.equals("bob"))
              .build();
        };
    McpServer.Builder builder =
        McpServer.sync(new HttpServerTransport(0)).runAs(SpringUsers.from(users));
    Stream.of("alice", "bob", "carol").forEach(name -> builder.apiKey(name, Served.KEY + name));
    tools(builder);
    try (RunningServer running = new RunningServer(builder)) {
      String url = running.client().url();
      assertThat(doctor(url, Served.KEY + "alice").out)
          .containsPattern("ok +identity .*user alice@shop .principal User, 2 ");
      assertThat(doctor(url, Served.KEY + "bob").out)
          .containsPattern("FAIL +identity .*no active account");
      Command broken = doctor(url, Served.KEY + "carol");
      assertThat(broken.out)
          .containsPattern("FAIL +identity .*IllegalStateException")
          .doesNotContain("No password");
      assertThat(broken.exitCode).isOne();
    }
  }

  @Test
  void theDesktopConfigurationWorksAsPrinted() throws Exception {
    try (Served served = new Served(0, DoctorTest::tools)) {
      Command doctor = doctor(served.url + "?api_key=" + Served.KEY, "");
      assertThat(doctor.out + doctor.err).doesNotContain(Served.KEY);
      JsonObject entry = serverIn(doctor, "Claude Desktop", "mcpServers");
      List<String> line = new ArrayList<>(Arrays.asList(entry.getString("command")));
      entry.getArray("args").forEach(argument -> line.add((String) argument));
      ProcessBuilder desktop = new ProcessBuilder(line).directory(folder.toFile());
      entry.getObject("env").keySet().forEach(name -> desktop.environment().put(name, Served.KEY));
      String reply = new Child(desktop).send(Rpc.call(1, "get_team", "{\"id\":1}")).finish();
      assertThat(Rpc.text(Rpc.parse(reply))).contains("Sales");
    }
  }

  private static JsonObject serverIn(Command doctor, String client, String list) {
    String file = doctor.out.split("# " + client + ".*")[1].split("(?m)^# ")[0];
    return (JsonObject) Rpc.parse(file).getObject(list).values().iterator().next();
  }

  @Test
  void eachWayOfNotGettingInNamesItsFix() throws Exception {
    try (Served served = new Served(0, DoctorTest::tools);
        FakeServer redirect =
            new FakeServer(
                (exchange, message) -> {
                  exchange.getResponseHeaders().set("Location", "/login;jsessionid=1");
                  FakeServer.reply(exchange, 302, "text/html", "");
                });
        FakeServer envelope =
            new FakeServer(
                (exchange, message) ->
                    FakeServer.reply(
                        exchange, 200, "application/json", "{\"code\":401}\u001b[2J"))) {
      String[][] rows = {
        {served.url, "wrong-key-0123456789", "Set MCP_KEY"},
        {served.url + "/elsewhere", Served.KEY, "must hold the context path"},
        {redirect.url, Served.KEY, "A redirect to /login. "},
        {envelope.url, Served.KEY, "This is not MCP"},
        {"http://127.0.0.1:" + Ports.free() + "/mcp", Served.KEY, "No answer from"}
      };
      for (String[] row : rows) {
        Command doctor = doctor(row[0], row[1]);
        assertThat(doctor.out)
            .containsPattern("FAIL +handshake")
            .contains(row[2])
            .doesNotContain(row[1], "\u001b", "claude mcp");
        assertThat(doctor.exitCode).isEqualTo(1);
      }
    }
  }

  @Test
  void schemasThatClientsRejectAreListed() throws IOException {
    String tools =
        ("{'tools':[{'name':'a.b','inputSchema':{'type':'object','properties':{'ref':{'$ref':'#'},"
                + "'union':{'type':['string','null']},'list':{'type':'array'},'open':true,"
                + "'rows':{'type':'array','items':{'type':'object'}},'a b':{'type':'string'},"
                + "'level':{'type':'integer','enum':[1]},'any':{}}}}]}")
            .replace('\'', '"');
    FakeServer.Behaviour sloppy =
        (exchange, message) -> {
          String result = "tools/list".equals(message.get("method")) ? tools : "{}";
          int status = message.has("id") ? 200 : message.isEmpty() ? 405 : 202;
          FakeServer.reply(
              exchange,
              status,
              "application/json",
              status == 200 ? FakeServer.result(message, result) : "");
        };
    try (FakeServer server = new FakeServer(sloppy)) {
      assertThat(doctor(server.url, "").out)
          .contains(
              "served without a key",
              "a.b: Copilot",
              "a.b: no description",
              "a.b.ref: Gemini rejects $ref",
              "a.b.union: Claude, Cursor and Gemini mishandle unions",
              "a.b.list: VS Code",
              "a.b.open: Gemini",
              "a.b.rows[]: OpenAI",
              "a.b.a b: Claude",
              "a.b.level: Gemini",
              "a.b.any: Gemini",
              "No stream opens (HTTP 405)");
    }
  }

  @Test
  void noRequestDependsOnAConnectionThatTheServerMayHaveClosed() throws IOException {
    List<Integer> clientPorts = new CopyOnWriteArrayList<>();
    FakeServer.Behaviour counting =
        (exchange, message) -> {
          clientPorts.add(exchange.getRemoteAddress().getPort());
          int status = message.has("id") ? 200 : message.isEmpty() ? 405 : 202;
          FakeServer.reply(exchange, status, "application/json", FakeServer.result(message, "{}"));
        };
    try (FakeServer server = new FakeServer(counting)) {
      assertThat(doctor(server.url, "").out).containsPattern("ok +tools");
    }
    assertThat(clientPorts).hasSize(6).doesNotHaveDuplicates();
  }

  @Test
  void aProxyThatBuffersIsToldFromOneThatDoesNot() throws Exception {
    int port = Ports.free();
    try (Served served = new Served(0, DoctorTest::tools)) {
      // Over HTTP/1.1 nginx passes each chunk on even while it buffers, and nothing would hang.
      String pass = "proxy_http_version 1.0; proxy_pass " + served.url + ";";
      Path configuration =
          Files.write(
              folder.resolve("nginx.conf"),
              Arrays.asList(
                  "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}",
                  "http { access_log off; client_body_temp_path a; proxy_temp_path b;",
                  "  fastcgi_temp_path c; uwsgi_temp_path d; scgi_temp_path e;",
                  "  server { listen 127.0.0.1:" + port + ";",
                  "    location /plain { " + pass + " }",
                  "    location /buffered { "
                      + pass
                      + " proxy_ignore_headers X-Accel-Buffering; } } }"));
      try (Child nginx =
          Child.start(
              Outside.program("nginx"), "-p", folder, "-e", "stderr", "-c", configuration)) {
        nginx.awaitPort(port);
        assertThat(doctor("http://127.0.0.1:" + port + "/plain", Served.KEY).out)
            .containsPattern("ok +streaming");
        Command buffered = doctor("http://127.0.0.1:" + port + "/buffered", Served.KEY);
        assertThat(buffered.out).containsPattern("FAIL +streaming").contains("proxy_buffering off");
        assertThat(buffered.exitCode).isEqualTo(1);
      }
    }
  }
}
