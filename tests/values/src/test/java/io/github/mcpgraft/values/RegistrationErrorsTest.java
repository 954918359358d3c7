package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonView;
import io.github.mcpgraft.ToolBuilder;
import java.net.Socket;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import lombok.Data;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class RegistrationErrorsTest extends Served {
  @Data
  static class Dept {
    private String deptName;
    private Socket logo;
  }

  @Data
  static class User {
    private Long id;
    private String password;
    @JsonIgnore private String currentUser;
    private List<Dept> depts;
  }

  @Data
  static class Reply<T> {
    private int code;
    private String msg;
    private T data;
  }

  static class Closed {
    private int size;
  }

  interface Shape {}

  static class Service {
    public User find(long id) {
      return null;
    }

    public User find(String name, int age) {
      return null;
    }

    public User save(User user) {
      return user;
    }

    @JsonView(Shape.class)
    public User brief() {
      return null;
    }

    public Reply<User> wrapped() {
      return null;
    }

    public String count(int limit, String tag) {
      return "";
    }

    public Socket export() {
      return null;
    }

    public Closed closed() {
      return null;
    }

    public void draw(List<Shape> shapes) {}
  }

  private static Arguments row(String method, Consumer<ToolBuilder> settings, String problem) {
    return arguments(method, settings, problem);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        row("fnd", t -> {}, "it: Service has no public method \"fnd\". Did you mean \"find\"?"),
        row(
            "find",
            t -> {},
            "it: Service.find is overloaded: find(String, int), find(long). Choose one with parameterTypes(...)."),
        row(
            "find",
            t -> t.parameterTypes(int.class),
            "it: Service.find has no overload with those parameter types, only: find(String, int), find(long)."),
        row(
            "save",
            t -> t.writes(),
            "it (Service.save): it writes and takes a bean, so a caller could set any of its properties. Name those that callers may set with inputs(...), or call allInputs()."),
        row(
            "save",
            t -> t.inputs("depts.name"),
            "it (Service.save): the input \"depts.name\" is named, but Dept has no property \"name\". Did you mean \"deptName\"?"),
        row(
            "save",
            t -> t.inputs("depts.logo"),
            "it (Service.save): parameter User user > List<Dept> depts > Socket logo cannot come from a caller, since Socket is not data. Add converter(Socket.class, ...), or give \"depts.logo\" a value"),
        row(
            "save",
            t -> t.inputs("currentUser"),
            "the host's annotations keep User.currentUser from callers. Remove the path, or use fixed(...) or fromCaller(...)."),
        row(
            "save",
            t -> t.inputs("id.x"),
            "parameter User user > Long id has no properties. Remove the path \"id.x\"."),
        row(
            "save",
            t -> t.fixed("id", "seven"),
            "parameter User user > Long id cannot hold the fixed value seven. Give it a Long."),
        row(
            "save",
            t -> t.outputs("depts.name"),
            "it (Service.save): outputs names \"depts.name\", but Dept has no property \"name\". Did you mean \"deptName\"?"),
        row(
            "save",
            t -> t.outputs("password"),
            "outputs names \"password\", but User.password is treated as a secret. Add reveal(\"password\") or mask(...) to show it."),
        row(
            "save",
            t -> t.outputs("currentUser"),
            "the host's annotations keep User.currentUser out of JSON. Remove the path."),
        row(
            "save",
            t -> t.mask("depts", 1, 1),
            "User.depts is a Dept, and masks and labels fit single values."),
        row(
            "save",
            t -> t.returnsArgument("usr"),
            "returnsArgument names \"usr\", but the method has no such parameter. Did you mean \"user\"?"),
        row("save", t -> t.expectRows(), "it returns User, which is no row count."));
  }

  static Stream<Arguments> moreFaults() {
    return Stream.of(
        row("save", t -> t.paged(), "it returns User, which has no rows to page."),
        row(
            "wrapped",
            t -> {},
            "it (Service.wrapped): it returns Reply, which looks like an envelope, so a failure would read as success. Declare it with envelope(Reply.class,"),
        row(
            "count",
            t -> t.input("limit", i -> i.optional()),
            "parameter int limit is optional, but leaving it out would have to mean 0 or false. Give it a default value"),
        row(
            "count",
            t -> t.input("limt", i -> i.max(5)),
            "the input \"limt\" is named, but the method has no such parameter. Did you mean \"limit\"?"),
        row(
            "count",
            t -> t.input("tag", i -> i.max(5)),
            "parameter String tag cannot have a range. Remove it."),
        row(
            "count",
            t -> t.input("tag", i -> i.name("limit")),
            "has the name \"limit\", as another input has."),
        row(
            "count",
            t -> t.input("limit", i -> i.labels("x", "any")),
            "parameter int limit cannot hold the code x."),
        row(
            "count",
            t -> t.input("limit", i -> i.labels(1)),
            "it: labels takes pairs of a code and its label"),
        row("count", t -> t.input("limit", i -> i.defaultValue("many")), "limit"),
        row(
            "count",
            t -> t.parameterNames("a"),
            "parameterNames gives 1 names for count(int, String)."),
        row("count", t -> t.outputs("a"), "outputs names \"a\", but String has no properties."),
        row(
            "count",
            t -> t.loadFirst("limit", Integer.class, id -> null),
            "loadFirst needs exactly one bean parameter to update"),
        row("brief", t -> t.outputs("id"), "the host's annotations keep User.id out of JSON."),
        row(
            "export",
            t -> {},
            "it returns Socket, which cannot be shown as JSON. Add converter(Socket.class, ...)."),
        row(
            "closed",
            t -> {},
            "it returns Closed, which has no getters. Name the fields to show with outputs(...): size."),
        row(
            "draw",
            t -> {},
            "parameter List<Shape> shapes cannot come from a caller, since Shape is abstract."));
  }

  @ParameterizedTest(name = "{2}")
  @MethodSource({"faults", "moreFaults"})
  void aFaultNamesTheMethodTheTypesAndTheFix(
      String method, Consumer<ToolBuilder> settings, String problem) {
    assertThat(
            problems(b -> b.tool("it", new Service(), method, t -> settings.accept(t.readOnly()))))
        .startsWith("1 problem")
        .contains(problem);
  }

  @Test
  void everyProblemIsListedAtOnce() {
    Service service = new Service();

    String report =
        problems(
            b ->
                b.tools(service, null)
                    .tool("silent", service, "count", t -> {})
                    .readOnlyTools(service, "save", "save")
                    .tool("hand", "{", (arguments, context) -> 1, t -> {})
                    .configure("saev", t -> {})
                    .view(User.class, "nick")
                    .hide(User.class, "pass")
                    .envelope(Reply.class, e -> e.okWhen("cod", 200)));

    assertThat(report)
        .startsWith("9 problems")
        .contains(
            "tools(...): Service has no @Tool method.",
            "tools(...): it was given null.",
            "silent (Service.count): it does not say what it changes. Add readOnly(), writes() or destructive().",
            "save (Service.save): the name is taken by Service.save(User).",
            "hand: its schema cannot be read.",
            "configure names \"saev\", but the server has no such tool. Did you mean \"save\"?",
            "The view of User names \"nick\", but User has no property \"nick\".",
            "A rule for User names \"pass\", but User has no property \"pass\". Did you mean \"password\"?",
            "envelope(Reply.class): Reply has no property \"cod\". Did you mean \"code\"?");
  }

  @Test
  void aServerWithNoToolIsRefused() {
    assertThat(problems(b -> {})).contains("The server has no tool.");
  }
}
