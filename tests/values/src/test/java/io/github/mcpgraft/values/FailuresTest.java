package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.mcpgraft.ToolException;
import java.io.FileNotFoundException;
import java.io.UncheckedIOException;
import java.lang.reflect.UndeclaredThrowableException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.stream.Stream;
import javax.persistence.NoResultException;
import lombok.Value;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.EmptyResultDataAccessException;

class FailuresTest extends Served {
  @Value
  static class Thrower {
    Throwable thrown;

    public void run() throws Throwable {
      throw thrown;
    }
  }

  static Stream<Arguments> shown() {
    String notFound = "Not found: no record matches these arguments.";
    return Stream.of(
        arguments(new IllegalStateException("order closed"), "order closed"),
        arguments(new Exception("库存不足"), "库存不足"),
        arguments(
            new RuntimeException(new UndeclaredThrowableException(new Exception("late"))), "late"),
        arguments(new RuntimeException(new IllegalArgumentException("too many")), "too many"),
        arguments(new ToolException("Try later", new SQLException("LEAK")), "Try later"),
        arguments(new EmptyResultDataAccessException("LEAK", 1), notFound),
        arguments(new RuntimeException("LEAK", new NoResultException("LEAK")), notFound),
        arguments(
            new RuntimeException("Bad User(name=ann, password={bcrypt}LEAK,LEAK)"),
            "Bad User(name=ann, password=[withheld: secret]"),
        arguments(
            new RuntimeException("Got {\\\"token\\\": \\\"LEAK\\\"}"),
            "Got {\\\"token\\\": \\\"[withheld: secret]\\\"}"),
        arguments(new RuntimeException("保存失败，密码：LEAK"), "保存失败，密码：[withheld: secret]"));
  }

  @ParameterizedTest
  @MethodSource("shown")
  void aMessageMeantForUsersIsShown(Throwable thrown, String shown) {
    serve(new Thrower(thrown), "run", t -> {});

    assertThat(failure("it", "{}")).isEqualTo(shown);
  }

  static Stream<Throwable> hidden() {
    return Stream.of(
        new IllegalStateException(),
        new NullPointerException("LEAK"),
        new StackOverflowError("LEAK"),
        new UncheckedIOException(new FileNotFoundException("LEAK")),
        new DuplicateKeyException("LEAK"),
        new IllegalStateException("LEAK", new RuntimeException(new SQLException("LEAK"))),
        new IllegalStateException("Saving failed: \n### Error updating database. LEAK"));
  }

  @ParameterizedTest
  @MethodSource("hidden")
  void anInternalFailureGivesAReferenceThatFindsItInTheLog(Throwable thrown) {
    serve(new Thrower(thrown), "run", t -> {});

    String text = failure("it", "{}");

    assertThat(text)
        .startsWith("The call failed because of an internal error.")
        .doesNotContain("LEAK");
    String reference = text.replaceAll(".*reference (\\w+)\\.$", "$1");
    assertThat(log)
        .anyMatch(
            record -> record.getMessage().contains(reference) && record.getThrown() == thrown);
  }

  @Test
  void aToolsMappingComesBeforeTheServers() {
    Thrower thrower = new Thrower(new RuntimeException(new DuplicateKeyException("LEAK")));
    serve(
        b ->
            b.exception(DuplicateKeyException.class, e -> "It exists already.")
                .readOnlyTools(thrower, "run")
                .tool(
                    "own",
                    thrower,
                    "run",
                    t ->
                        t.writes()
                            .exception(DuplicateKeyException.class, e -> "That name is taken.")));

    assertThat(failure("run", "{}")).isEqualTo("It exists already.");
    assertThat(failure("own", "{}")).isEqualTo("That name is taken.");
  }

  static class Broken {
    public String getNext() {
      throw new IllegalStateException("LEAK");
    }
  }

  @Test
  void aResultThatCannotBeSentSaysThatTheMethodRan() {
    for (Object value :
        new Object[] {
          new Broken(), Collections.singletonMap(new Broken(), 1), Thread.currentThread()
        }) {
      serveValue(value, b -> {});

      assertThat(failure("it", "{}"))
          .startsWith("The method ran, but its result could not be sent.")
          .doesNotContain("LEAK");
    }
  }

  @Value
  static class CommonResult<T> {
    long code;
    String message;
    T data;
  }

  @Value
  static class CommonPage<T> {
    List<T> list;
    Long total;
  }

  @Value
  static class Item {
    String name;
    String cost;
  }

  static class AjaxResult extends HashMap<String, Object> {
    private static final long serialVersionUID = 1L;

    public static AjaxResult error(String message) {
      return new AjaxResult().with("code", 500).with("msg", message);
    }

    AjaxResult with(String key, Object value) {
      put(key, value);
      return this;
    }
  }

  static class Service {
    public CommonResult<CommonPage<Item>> list(long code, String message) {
      return new CommonResult<>(
          code, message, new CommonPage<>(Collections.singletonList(new Item("a", "1")), 41L));
    }

    public CommonResult<Integer> close(List<Long> ids) {
      ids.remove(88888L);
      return new CommonResult<>(200, "ok", ids.size());
    }

    public boolean flag(boolean value) {
      return value;
    }

    public AjaxResult ajax(String form) {
      AjaxResult ok = new AjaxResult().with("code", 200).with("msg", "Saved");
      if (form.equals("data") || form.equals("beside")) {
        ok.with("data", new Item("a", "1"));
      }
      return form.equals("error")
          ? AjaxResult.error("Name taken")
          : form.equals("beside") ? ok.with("roles", 2).with("token", "LEAK") : ok;
    }
  }

  private final List<String> hookSaw = new ArrayList<>();

  private void serveEnvelopes() {
    Service service = new Service();
    serve(
        b ->
            b.envelope(
                    CommonResult.class, e -> e.okWhen("code", 200).message("message").data("data"))
                .envelope(CommonPage.class, e -> e.page("list", "total"))
                .envelope(
                    AjaxResult.class, e -> e.okWhen("code", 200, 0).message("msg").data("data"))
                .aroundCall(
                    call -> {
                      try {
                        call.proceed();
                        hookSaw.add("commit");
                      } catch (RuntimeException failure) {
                        hookSaw.add("rollback");
                        throw failure;
                      }
                    })
                .tool("list", service, "list", t -> t.readOnly().outputs("name"))
                .tool("close", service, "close", t -> t.writes().expectRowPer("ids"))
                .tool("flag", service, "flag", t -> t.writes().expectRows())
                .tool("narrow", service, "ajax", t -> t.readOnly().rows(Item.class).outputs("name"))
                .readOnlyTools(service, "ajax"));
  }

  @Test
  void aDeclaredEnvelopeIsOpenedAndItsFailureRollsBack() {
    serveEnvelopes();

    assertThat(call("list", "{'code':200,'message':'ok'}"))
        .isEqualTo("{'total':41,'items':[{'name':'a'}]}");
    assertThat(failure("list", "{'code':404,'message':'Bad input'}"))
        .isEqualTo("Bad input (code 404)");
    assertThat(failure("list", "{'code':500,'message':'bad SQL grammar [LEAK]'}"))
        .contains("reference")
        .doesNotContain("LEAK");
    assertThat(hookSaw).containsExactly("commit", "rollback", "rollback");
  }

  @Test
  void aMapEnvelopeKeepsWhatLiesBesideItsDataUnlessOutputsAreNamed() {
    assertThat(problems(b -> b.readOnlyTools(new Service(), "ajax")))
        .contains("AjaxResult, which looks like an envelope");
    serveEnvelopes();

    assertThat(call("ajax", "{'form':'data'}")).isEqualTo("{'name':'a','cost':'1'}");
    assertThat(call("ajax", "{'form':'bare'}"))
        .isEqualTo("The call succeeded. It returns no value. Message: Saved");
    assertThat(call("ajax", "{'form':'beside'}"))
        .contains("'roles':2", "'data':{")
        .doesNotContain("LEAK", "code");
    assertThat(call("narrow", "{'form':'bare'}"))
        .isEqualTo("The call returned null: there is no such value.");
    assertThat(call("narrow", "{'form':'beside'}")).isEqualTo("{'name':'a'}");
    assertThat(failure("ajax", "{'form':'error'}")).isEqualTo("Name taken (code 500)");
  }

  @Test
  void aClassCanBeDeclaredNoEnvelope() {
    serve(b -> b.notAnEnvelope(CommonResult.class).readOnlyTools(new Service(), "close"));

    assertThat(call("close", "{'ids':[1]}")).isEqualTo("{'code':200,'message':'ok','data':1}");
  }

  @Test
  void aShortRowCountFailsWithoutClaimingThatNothingChanged() {
    serveEnvelopes();

    assertThat(call("close", "{'ids':[13,14]}")).isEqualTo("The call succeeded: 2 rows affected.");
    assertThat(failure("close", "{'ids':[13,88888]}"))
        .isEqualTo(
            "The method reported 1 row affected, but 2 should have been. Part of the work may have been done, so check the current state before trying again.");
    assertThat(call("flag", "{'value':true}")).isEqualTo("The call succeeded.");
    assertThat(failure("flag", "{'value':false}")).startsWith("The method reported failure.");
    assertThat(hookSaw).containsExactly("commit", "rollback", "commit", "rollback");
  }
}
