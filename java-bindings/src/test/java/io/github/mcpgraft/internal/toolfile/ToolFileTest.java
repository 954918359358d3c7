package io.github.mcpgraft.internal.toolfile;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.shiro.mgt.DefaultSecurityManager;
import org.apache.shiro.realm.SimpleAccountRealm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.userdetails.User;

class ToolFileTest extends ToolFileFixture {
  private static final String LIBRARY = Library.class.getName();

  /** Users keep files like this one, so it must never need a change. */
  @Test
  void aFileOfVersion1GivesWhatTheBuilderGives() throws IOException {
    serve(
        builder()
            .serverInfo("library", "1.10")
            .apiKey("alice", "sample-key-of-alice", "lend")
            .apiKey("bob", "sample-key-of-bobby")
            .allowWrites("alice", "bob")
            .scopeImplies("admin", "lend")
            .rateLimit(500, Duration.ofMinutes(1))
            .timeout(Duration.ofSeconds(30))
            .noKeysInQuery()
            .hide(Library.Book.class, "shelf")
            .mask(Library.Book.class, "phone", 3, 4)
            .labels(Library.Book.class, "state", "01", "in", "02", "out")
            .envelope(
                Library.Reply.class, e -> e.okWhen("code", 0, 200).message("msg").data("data"))
            .readOnlyTools(library, "find", "wrapped")
            .tool(
                "echo",
                library,
                "echo",
                t ->
                    t.readOnly()
                        .title("NO")
                        .fixed("text", "007")
                        .meta("ui", Json.object("rows", 3))
                        .input("times", i -> i.name("n").range(1, 9).defaultValue(2)))
            .tool(
                "lend",
                library,
                "lend",
                t ->
                    t.destructive()
                        .scopes("lend")
                        .inputs("book.id", "to")
                        .rateLimit(5)
                        .confirmationOptional()
                        .input("to", i -> i.oneOf("1", "02"))));
    String surface = server.surface();
    Object tools = as("alice").listTools();
    server.close();
    serve(
        "server-info: {name: library, version: 1.10}",
        "API_KEY:",
        "  alice: {key: sample-key-of-alice, scopes: [lend]}",
        "  bob: ${NO_SUCH_VARIABLE:sample-key-of-bobby}",
        "allowWrites: alice, bob",
        "scope-implies: {admin: [lend]}",
        "rate-limit: {calls: 500, period: 1m}",
        "timeout: 30 S",
        "no-keys-in-query: Yes",
        "console: off",
        "hide: {" + LIBRARY + ".Book: [shelf]}",
        "mask: {" + LIBRARY + "$Book: {phone: {keep-first: 3, keep-last: 4}}}",
        "labels: {" + LIBRARY + ".Book: {state: {01: in, 02: out}}}",
        "envelope:",
        "  " + LIBRARY + ".Reply: {ok-when: {code: [0, 200]}, message: msg, data: data}",
        "read-only-tools: {library: [find, wrapped]}",
        "tools:",
        "  echo:",
        "    {bean: library, method: echo, read-only: true, title: NO, fixed: {text: 007}, meta: {ui: {rows: 3}},",
        "     input: {times: {name: n, range: [1, 9], default-value: 2}}}",
        "  lend:",
        "    bean: Library",
        "    method: lend",
        "    destructive: true",
        "    writes: true",
        "    scopes: lend",
        "    inputs: [book.id, to]",
        "    rate-limit: 5",
        "    confirmation-optional: true",
        "    input: {to: {one-of: ['1', 02]}}",
        "  unused: {bean: gone, method: gone, enabled: false}");
    assertThat(server.surface()).isEqualTo(surface);
    assertThat(as("alice").listTools()).isEqualTo(tools);
    assertThat(as("bobby").call("echo", "{}").text()).isEqualTo("007*2");
    assertThat(as("bobby").call("wrapped", "{\"code\":200}").text())
        .contains("138****1111", "\"in\"")
        .doesNotContain("B2", "Closed");
    assertThat(as("bobby").call("wrapped", "{\"code\":7}").text()).contains("Closed today");
  }

  @Test
  void aNumberIsTextWhereTextIsWanted() throws IOException {
    serve(
        KEYS,
        "tools:",
        "  echo: {bean: library, method: echo, read-only: true, fixed: {times: '3'},",
        "    input: {text: {one-of: [1, 1.10, true], default-value: 1}}}");
    assertThat(as("alice").call("echo", "{}").text()).isEqualTo("1*3");
    assertThat(as("alice").call("echo", "{\"text\":\"1.10\"}").text()).isEqualTo("1.10*3");
    assertThat(as("alice").call("echo", "{\"text\":\"true\"}").text()).isEqualTo("true*3");
  }

  @Test
  void aFunctionIsABeansMethod() throws IOException {
    serve(
        KEYS,
        "allow-writes: ['*']",
        "exception: {" + LIBRARY + ".Overdue: notice}",
        "tools:",
        "  mine: {bean: library, method: find, read-only: true, check-result: {"
            + LIBRARY
            + ".Book: library.holds}}",
        "  staff: {bean: "
            + LIBRARY
            + ", method: find, read-only: true, allow-if: library.isStaff}",
        "  lend:",
        "    bean: library",
        "    method: lend",
        "    writes: true",
        "    all-inputs: true",
        "    input: {book: {lookup: {long: library.find}}}",
        "    from-caller: {to: caller.name}",
        "    precondition: {That one stays here.: library.isLendable}");
    assertThat(as("alice").call("mine", "{\"id\":1}").text()).contains("Emma");
    assertThat(as("bobby").call("mine", "{\"id\":1}").isError()).isTrue();
    assertThat(as("alice").listTools()).hasSize(3);
    assertThat(as("bobby").listTools()).hasSize(2);
    assertThat(as("bobby").call("lend", "{\"bookId\":1}").text()).isEqualTo("Emma to bob");
    assertThat(as("bobby").call("lend", "{\"bookId\":100}").text())
        .isEqualTo("That one stays here.");
    assertThat(as("bobby").call("lend", "{\"bookId\":13}").text()).isEqualTo("It is overdue.");
  }

  @Test
  void aClassWithoutAContainerIsMadeOnceAndPathsStartAtTheFile() throws IOException {
    client = new InProcessClient();
    Path file =
        write(
            KEYS,
            "audit-file: audit.log",
            "tools: {find: {bean: " + LIBRARY + ", method: find, read-only: true}}");
    serve(McpServer.sync(client).noHostIdentity().toolFile(file));
    assertThat(as("alice").call("find", "{\"id\":4}").text()).contains("Emma");
    assertThat(folder.resolve("audit.log")).exists();
  }

  @Test
  void everyProblemComesAtOnceWithItsLineAndInTheFilesWords() throws IOException {
    McpServer.Builder builder =
        builder()
            .toolFile(
                write(
                    "api-key: {alice: '${NO_SUCH_KEY}'}",
                    "timeout: 30",
                    "max-queued: -1",
                    "hide: {" + LIBRARY + ".Book: [shelve]}",
                    "tools:",
                    "  a: {bean: libary, method: find, read-only: true}",
                    "  b:",
                    "    bean: library",
                    "    method: fnd",
                    "  c:",
                    "    bean: library",
                    "    method: find",
                    "    outputs: [titel]",
                    "    readonyl: true",
                    "  d: {bean: library, read-only: true}",
                    "  e: {bean: library, method: find, read-only: true, writes: true}",
                    "  f: {bean: library, method: find, read-only: true, allow-if: library.find}",
                    "path: /tools"));
    assertThatThrownBy(builder::register)
        .extracting(failure -> failure.getMessage().replace(folder.resolve("mcp.yaml") + ":", ""))
        .asString()
        .startsWith("13 problems")
        .containsSubsequence(
            " 2: api-key: ${NO_SUCH_KEY} is not set",
            " 3: timeout: it must be a time with its unit",
            " 4: max-queued must be at least 0",
            " 5: A rule for Book",
            "Did you mean \"shelf\"?",
            " 7: bean: there is no bean or class \"libary\". Did you mean \"library\"?",
            " 10: b: Library has no public method \"fnd\". Did you mean \"find\"?",
            " 11: c (Library.find): it does not say what it changes. Add read-only: true, writes: true or",
            " 14: c (Library.find): outputs names \"titel\"",
            " 15: \"readonyl\" is no tool setting. Did you mean \"read-only\"?",
            " 16: d needs either endpoint",
            " 17: A tool cannot be read-only and also write",
            " 18: allow-if: library has find(long), but here there is only a Caller to pass",
            " 19: path is read only under the agent");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{load: library.isStaff}                              | nothing tests that the Boolean is active",
        "{load: library.isStaff, active-when: {status: 0}}    | Boolean has no property or method \"status\"",
        "{load: 'library.find(name) + 1'}                     | There are no expressions",
        "{account: reports}                                   | say how an account is found",
        "spring-securty                                       | Did you mean \"spring-security\"?"
      })
  void anIdentityThatCouldNotWorkIsRefused(String runAs, String why) throws IOException {
    McpServer.Builder builder = McpServer.sync(new InProcessClient()).bean("library", library);
    assertThatThrownBy(builder.toolFile(write(KEYS, "run-as: " + runAs))::register)
        .hasMessageStartingWith("1 problem")
        .hasMessageContaining("mcp.yaml:3: ")
        .hasMessageContaining(why);
  }

  /** Accounts as a table holds them. Its users say that they are enabled, whatever that says. */
  public static class Staff {
    final Map<String, String> statuses = new ConcurrentHashMap<>();

    public Optional<Map<String, String>> byName(String name) {
      return Optional.ofNullable(statuses.get(name))
          .map(it -> Collections.singletonMap("status", it));
    }

    public User login(Map<String, String> account) {
      return new User("of-" + account.get("status"), "", Collections.emptyList());
    }

    public String current() {
      return SecurityContextHolder.getContext().getAuthentication().getName();
    }
  }

  @Test
  void aChainLoadsTheUserAndTestsTheAccountAtEachCall() throws Exception {
    Staff staff = new Staff();
    staff.statuses.put("alice", "00");
    client = new InProcessClient();
    String runAs =
        "run-as: {spring-security: true, load: staff.byName, active-when: {status: [00, 5]}, principal: staff.login}";
    String tools = "read-only-tools: {staff: [current]}";
    serve(McpServer.sync(client).bean("staff", staff).toolFile(write(KEYS, runAs, tools)));
    assertThat(as("alice").call("current", "{}").text()).isEqualTo("of-00");
    assertThat(as("bobby").call("current", "{}").text()).contains("no active account");
    staff.statuses.put("alice", "0");
    assertThat(as("alice").call("current", "{}").text()).contains("no active account");
    reload(KEYS, runAs.replace("00", "0"), tools);
    assertThat(as("alice").call("current", "{}").text()).isEqualTo("of-0");
    assertThat(reload(KEYS, "no-host-identity: true", tools))
        .contains("not reloaded", ":3: Another kind of identity");
  }

  @Test
  void aShiroSubjectHasTheRolesThatItsRealmGives() throws IOException {
    SimpleAccountRealm realm = new SimpleAccountRealm();
    realm.addAccount("alice", "unused", "librarian");
    realm.addAccount("bob", "unused");
    client = new InProcessClient();
    Path file =
        write(
            KEYS,
            "run-as: {shiro: true, load: trim, loads-only-active: true}",
            "tools: {find: {bean: library, method: find, read-only: true, requires-authority: [librarian]}}");
    serve(
        McpServer.sync(client)
            .bean("library", library)
            .bean("manager", new DefaultSecurityManager(realm))
            .toolFile(file));
    assertThat(as("alice").call("find", "{\"id\":1}").text()).contains("Emma");
    assertThat(as("bobby").call("find", "{\"id\":1}").text())
        .contains("needs the authority librarian");
  }
}
