package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.spring.EnableMcp;
import io.github.mcpgraft.spring.McpConfigurer;
import io.github.mcpgraft.spring.SpringMcp;
import io.github.mcpgraft.spring.SpringUsers;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.HttpReply;
import io.github.mcpgraft.support.Rpc;
import io.github.mcpgraft.support.Wait;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javax.servlet.http.HttpServletRequest;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.security.access.prepost.PreAuthorize;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.bind.annotation.SessionAttributes;

/** What lies between a request and a handler, in a Boot application with Spring Security. */
class WebChecksTest {
  private static final List<String> SEEN = new CopyOnWriteArrayList<>();
  private static final List<String> AUDIT = new CopyOnWriteArrayList<>();
  private static Boot boot;

  public static class Person {
    private Long id;
    private String name = "unnamed";
    private Person boss;

    public Long getId() {
      return id;
    }

    public void setId(Long id) {
      this.id = id;
    }

    public String getName() {
      return name;
    }

    public void setName(String name) {
      this.name = name;
    }

    public Person getBoss() {
      return boss;
    }

    public void setBoss(Person boss) {
      this.boss = boss;
    }
  }

  @RestController
  public static class Forms {
    @GetMapping("/password/{id}")
    public String password(
        @PathVariable long id,
        @RequestParam("old") String oldPassword,
        String newPassword,
        int[] codes,
        HttpServletRequest request) {
      return parameters(request);
    }

    @GetMapping("/search")
    public String search(Person filter, HttpServletRequest request) {
      return parameters(request);
    }

    private static String parameters(HttpServletRequest request) {
      Map<String, List<String>> shown = new TreeMap<>();
      request.getParameterMap().forEach((name, values) -> shown.put(name, Arrays.asList(values)));
      return shown.toString().replace("Password", "");
    }
  }

  @RestController
  @SessionAttributes({"user", "person"})
  public static class InSession {
    public String unbound(@ModelAttribute(name = "anyone", binding = false) Person who) {
      return who.name;
    }

    public String named(@ModelAttribute("user") Person who) {
      return who.name;
    }

    public String byConvention(Person who) {
      return who.name;
    }

    public String advised(@ModelAttribute("viewer") Person who) {
      return who.name;
    }

    public String supplied(@ModelAttribute("manager") Person who) {
      return who.name;
    }

    public String form(@ModelAttribute("form") Person who) {
      return who.name;
    }

    @ModelAttribute("manager")
    Person manager() {
      return new Person();
    }
  }

  @ControllerAdvice
  static class Viewers {
    @ModelAttribute("viewer")
    Person viewer() {
      return new Person();
    }
  }

  public static class People {
    public Person find(long id) {
      SEEN.add("loaded");
      Person person = new Person();
      person.id = id;
      person.name = id == 1 ? "alice" : "bob";
      return person;
    }

    @PreAuthorize("hasRole('ADMIN')")
    public String byRole(Person person) {
      SEEN.add("ran");
      return "saved";
    }

    @PreAuthorize("#id == 2 or hasRole('ADMIN')")
    public String byId(long id, Person person) {
      SEEN.add("ran");
      return "saved";
    }

    @PreAuthorize("#person.name == authentication.name")
    public String byRow(Person person) {
      SEEN.add("ran");
      return "saved";
    }

    public String unguarded(Person person) {
      SEEN.add("ran");
      return "saved";
    }
  }

  @EnableMcp
  @Import({Security.class, Forms.class, Viewers.class, People.class})
  static class Application {
    @Bean
    McpConfigurer mcp(Forms forms, People people) {
      ProxyFactory logging = new ProxyFactory(people);
      logging.addAdvice(
          (MethodInterceptor)
              call -> {
                SEEN.add("logged");
                return call.proceed();
              });
      logging.setProxyTargetClass(true);
      Object logged = logging.getProxy();
      Consumer<ToolBuilder> page = t -> t.readOnly().bypassWebGuards();
      return mcp -> {
        mcp.runAs(SpringUsers.from(Accounts::load))
            .apiKey("alice", Accounts.keyOf("alice"))
            .apiKey("bob", Accounts.keyOf("bob"))
            .allowWrites("*")
            .rateLimit(10_000)
            .auditSink(AUDIT::add)
            .tool("password", forms, "password", page)
            .tool("search", forms, "search", page)
            .tool("flat", forms, "search", page.andThen(t -> t.inputs("id", "boss.name")));
        for (String method : new String[] {"byRole", "byId", "byRow", "unguarded"}) {
          Consumer<ToolBuilder> update =
              t -> {
                t.loadFirst("id", Long.class, people::find)
                    .inputs(method.equals("byId") ? "person.boss.name" : "boss.name");
                if (method.equals("unguarded")) {
                  t.requiresAuthority("ROLE_ADMIN");
                }
              };
          mcp.tool(method, logged, method, update.andThen(ToolBuilder::writes))
              .tool("risky_" + method, logged, method, update.andThen(ToolBuilder::destructive));
        }
      };
    }
  }

  @BeforeAll
  static void start() {
    boot = new Boot(Application.class);
  }

  @AfterAll
  static void stop() {
    boot.close();
  }

  @BeforeEach
  void forget() {
    SEEN.clear();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "password | {'id':1,'old':'a','newPassword':'b','codes':[1,2]} | /password/1?old=a&newPassword=b&codes=1&codes=2",
        "search | {'filter':{'id':1,'boss':{'name':'cy'}}} | /search?id=1&boss.name=cy",
        "flat | {'id':1,'boss':{'name':'cy'}} | /search?id=1&boss.name=cy"
      },
      quoteCharacter = '`')
  void aHandlerFindsTheSameRequestParametersAsOverHttp(String tool, String json, String url) {
    String overHttp = boot.signedIn("bob").at(url).header("Accept", "text/plain").get().body();
    assertThat(overHttp).contains("=[");
    assertThat(boot.withKey("bob").call(tool, json.replace('\'', '"')).text()).isEqualTo(overHttp);
  }

  @ParameterizedTest
  @CsvSource({
    "unbound, binding = false",
    "named, @SessionAttributes",
    "byConvention, @SessionAttributes",
    "advised, Viewers.viewer",
    "supplied, InSession.manager"
  })
  void whatMvcTakesFromItsModelIsClosedToCallers(String method, String cause) {
    assertThatThrownBy(() -> add(method, t -> {})).hasMessageContainingAll(cause, "fromCaller");
    add(method, t -> t.fromCaller("who", context -> new People().find(2)));
    assertThat(boot.withKey("bob").call(method, "{}").text()).isEqualTo("bob");
    assertThat(boot.withKey("bob").call(method, "{\"who\":{\"name\":\"alice\"}}").text())
        .isNotEqualTo("alice");
  }

  @Test
  void anOrdinaryFormBeanStaysOpen() {
    add("form", t -> {});
    assertThat(boot.withKey("bob").call("form", "{\"who\":{\"name\":\"cy\"}}").text())
        .isEqualTo("cy");
  }

  private static void add(String method, Consumer<ToolBuilder> settings) {
    boot.context
        .getBean(SpringMcp.class)
        .server()
        .get()
        .catalogue()
        .addTool(
            method, new InSession(), method, t -> settings.accept(t.readOnly().bypassWebGuards()));
  }

  private static String arguments(String method) {
    return method.equals("byId")
        ? "{\"id\":1,\"person\":{\"boss\":{\"name\":\"cy\"}}}"
        : "{\"id\":1}";
  }

  @ParameterizedTest
  @CsvSource({"byRole, ''", "byId, ''", "unguarded, ''", "byRow, loaded"})
  void aGuardRefusesBeforeAnythingElseSeesTheRow(String method, String seen) {
    assertThat(boot.withKey("bob").call(method, arguments(method)).text())
        .containsIgnoringCase("denied");
    assertThat(String.join(" ", SEEN)).isEqualTo(seen);
    SEEN.clear();
    assertThat(boot.withKey("alice").call(method, arguments(method)).text()).isEqualTo("saved");
    assertThat(SEEN).containsExactly("loaded", "logged", "ran");
  }

  @ParameterizedTest
  @CsvSource({"byRole", "byId", "unguarded", "byRow"})
  void nobodyIsAskedToConfirmWhatAGuardRefuses(String method) {
    String tool = "risky_" + method;
    try (HttpReply refused = inSession("bob").call(tool, arguments(method))) {
      assertThat(refused.isEventStream()).isFalse();
      assertThat(refused.text()).containsIgnoringCase("denied");
    }
    Wait.until("it is audited", () -> AUDIT.stream().anyMatch(line -> line.contains(tool)));
    assertThat(AUDIT)
        .filteredOn(line -> line.contains(tool))
        .singleElement()
        .asString()
        .contains("\"denied\"");

    Http alice = inSession("alice");
    try (HttpReply asked = alice.call(tool, arguments(method))) {
      String question = nextMessage(asked);
      assertThat(question).contains("elicitation/create");
      assertThat(SEEN).doesNotContain("logged", "ran");
      Object id = Rpc.parse(question).get("id");
      alice
          .post(
              "{\"jsonrpc\":\"2.0\",\"id\":"
                  + (id instanceof String ? "\"" + id + "\"" : id)
                  + ",\"result\":{\"action\":\"accept\",\"content\":{\"confirm\":true}}}")
          .close();
      assertThat(Rpc.text(Rpc.parse(nextMessage(asked)))).isEqualTo("saved");
    }
    assertThat(SEEN).containsOnlyOnce("ran");
  }

  private static String nextMessage(HttpReply stream) {
    String data;
    do {
      data = stream.nextEvent().get("data");
    } while (data == null || data.isEmpty());
    return data;
  }

  private static Http inSession(String caller) {
    String hello =
        Rpc.request(
            1,
            "initialize",
            "{\"protocolVersion\":\"2025-11-25\",\"capabilities\":{\"elicitation\":{}},"
                + "\"clientInfo\":{\"name\":\"test\",\"version\":\"1\"}}");
    Http client = boot.withKey(caller);
    try (HttpReply reply = client.post(hello)) {
      return client
          .header("Mcp-Session-Id", reply.header("mcp-session-id"))
          .header("MCP-Protocol-Version", "2025-11-25");
    }
  }
}
