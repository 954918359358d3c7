package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpTool;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;
import io.swagger.annotations.ApiOperation;
import io.swagger.annotations.ApiParam;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.logging.LogRecord;
import javax.annotation.Nullable;
import lombok.Data;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;

class ExposureTest extends Served {
  @McpTool(prefix = "order")
  static class Orders {
    @Tool(description = "List recent orders", title = "Recent", readOnly = true, idempotent = true)
    public String recent(
        @ToolParam(description = "Customer id", example = "C1") String customerId,
        @ToolParam(required = false, defaultValue = "7") Integer days) {
      return customerId + " " + days;
    }

    @Tool(name = "find")
    public String search(
        Optional<String> tag, @Nullable Long max, OptionalInt page, McpContext context) {
      return tag + " " + max + " " + page + " " + context.caller().name();
    }

    public String notATool() {
      return "no";
    }
  }

  @Test
  void onlyAnnotatedMethodsAreListedWithWhatTheyDeclare() {
    serve(b -> b.tools(new Orders()));

    assertThat(client.listTools())
        .extracting(t -> t.get("name"))
        .containsExactlyInAnyOrder("order_recent", "order_find");
    assertThat(listed("order_recent").get("description").asText()).isEqualTo("List recent orders");
    assertThat(listed("order_recent").at("/annotations/readOnlyHint").asBoolean()).isTrue();
    assertThat(listed("order_find").at("/annotations/readOnlyHint").asBoolean()).isFalse();
    assertThat(schema("order_recent", "customerId").get("description").asText())
        .contains("Customer id", "C1");
    assertThat(required("order_recent", "")).isEqualTo("customerId");
    assertThat(call("order_recent", "{'customerId':'C1'}")).isEqualTo("C1 7");
    assertThat(failure("order_recent", "{'days':1}")).contains("customerId");
    assertThat(log)
        .extracting(LogRecord::getMessage)
        .filteredOn(m -> m.contains("no description"))
        .singleElement()
        .asString()
        .contains("order_find")
        .doesNotContain("order_recent");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"{}", "{'max':null}", "{'max':''}", "{'max':'null'}", "{'toolCallId':'c1'}"})
  void optionalParametersMayBeAbsentInEveryWayThatClientsWriteIt(String arguments) {
    serve(b -> b.tools(new Orders()));

    assertThat(names("order_find", "")).containsExactly("tag", "max", "page");
    assertThat(schema("order_find", "tag").get("type").asText()).isEqualTo("string");
    assertThat(call("order_find", arguments))
        .isEqualTo("Optional.empty null OptionalInt.empty anonymous");
    assertThat(call("order_find", "{'tag':'x','max':2,'page':3}"))
        .startsWith("Optional[x] 2 OptionalInt[3]");
  }

  @Test
  void theEntryClassCanShapeAnAnnotatedTool() {
    serve(
        b ->
            b.tools(new Orders())
                .configure(
                    "order_recent", t -> t.description("Mine").input("days", i -> i.range(1, 30))));

    assertThat(listed("order_recent").get("description").asText()).isEqualTo("Mine");
    assertThat(failure("order_recent", "{'customerId':'C1','days':31}")).contains("from 1 to 30");
  }

  public interface Payments {
    @Tool(description = "Pay")
    String pay(long number, @ToolParam(description = "Why") String why);
  }

  public static class RealPayments implements Payments {
    @Override
    public String pay(long id, String reason) {
      return "paid " + id + " " + reason;
    }
  }

  private static Object advised(Object target, boolean subclass, List<String> advice) {
    ProxyFactory factory = new ProxyFactory(target);
    factory.setProxyTargetClass(subclass);
    factory.addAdvice(
        (MethodInterceptor)
            invocation -> {
              advice.add(invocation.getMethod().getName());
              return invocation.proceed();
            });
    return factory.getProxy();
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void namesComeFromTheRealClassAndCallsGoThroughTheProxy(boolean subclass) {
    List<String> advice = new ArrayList<>();
    Object twice = advised(advised(new RealPayments(), subclass, advice), subclass, advice);
    serve(b -> b.tools(twice));

    assertThat(schema("pay", "reason").get("description").asText()).isEqualTo("Why");
    assertThat(call("pay", "{'id':7,'reason':'rent'}")).isEqualTo("paid 7 rent");
    assertThat(advice).containsExactly("pay", "pay");
  }

  @Test
  void aHandWrittenProxyIsSeenThroughAndABareInterfaceIsNamedByTheBuilder() {
    Payments real = new RealPayments();
    Class<?>[] contract = {Payments.class};
    ClassLoader loader = Payments.class.getClassLoader();
    Object forwarding = Proxy.newProxyInstance(loader, contract, (p, m, a) -> m.invoke(real, a));
    Object remote = Proxy.newProxyInstance(loader, contract, (p, m, a) -> "remote " + a[0]);

    serve(
        b ->
            b.tools(forwarding)
                .tool("far", remote, "pay", t -> t.writes().parameterNames("no", "note")));

    assertThat(call("pay", "{'id':1,'reason':'a'}")).isEqualTo("paid 1 a");
    assertThat(call("far", "{'no':2,'note':'a'}")).isEqualTo("remote 2");
    assertThat(problems(b -> b.tools(remote)))
        .contains(
            "pay (Payments.pay): parameter long #1 has no name that can be recovered. Add @ToolParam(name = ...), compile with -parameters or -g, or call parameterNames(...).");
  }

  public static class Sealed extends RealPayments {
    public final String total() {
      return "1";
    }

    public String extra() {
      return "2";
    }
  }

  @Test
  void aMethodThatTheProxyCannotReachIsRefused() {
    assertThat(
            problems(b -> b.readOnlyTools(advised(new Sealed(), true, new ArrayList<>()), "total")))
        .contains(
            "total (Sealed.total): it is final or private, so the proxy cannot pass the call on.");
    assertThat(
            problems(
                b -> b.readOnlyTools(advised(new Sealed(), false, new ArrayList<>()), "extra")))
        .contains("extra (Sealed.extra): no interface of its JDK proxy declares it.");
  }

  @Data
  static class Entity<I, S extends Entity<I, S>> {
    private I id;
    private List<S> children;
  }

  static class Dept extends Entity<Long, Dept> {}

  abstract static class Crud<T, I> {
    @ApiOperation("Copy one")
    public List<T> copy(@ApiParam("The key") I key, T entity) {
      return Collections.singletonList(entity);
    }

    public abstract String label(T entity);
  }

  static class Depts extends Crud<Dept, Integer> {
    @Override
    public String label(Dept dept) {
      Long id = dept.getChildren().get(0).getId();
      return "child " + id;
    }
  }

  @Test
  void genericBaseClassesAreResolved() {
    serve(b -> b.readOnlyTools(new Depts(), "copy", "label"));

    assertThat(listed("copy").get("description").asText()).isEqualTo("Copy one");
    assertThat(schema("copy", "key").get("type").asText()).isEqualTo("integer");
    assertThat(schema("copy", "key").get("description").asText()).contains("The key");
    assertThat(call("copy", "{'key':1,'entity':{'id':5}}")).isEqualTo("[{'id':'5'}]");
    assertThat(call("label", "{'dept':{'children':[{'id':6}]}}")).isEqualTo("child 6");
  }

  @Test
  void aLambdaToolSeesItsArgumentsAndTheCall() {
    String schema =
        "{\"type\":\"object\",\"properties\":{\"n\":{\"type\":\"number\"}},\"required\":[\"n\"]}";
    serve(
        b ->
            b.tool(
                "it",
                schema,
                (arguments, context) -> arguments.get("n") + " " + context.header("X-Tenant"),
                t -> t.readOnly()));
    client.header("X-Tenant", "north");

    assertThat(call("it", "{'n':12345678901234567.10}")).isEqualTo("12345678901234567.10 north");
    assertThat(failure("it", "{}")).contains("n");
  }
}
