package io.github.mcpgraft.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import com.grack.nanojson.JsonObject;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Rpc;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class AskingTest {
  private final List<String> transactions = new CopyOnWriteArrayList<>();
  private final Served served =
      new Served(
          transport ->
              McpServer.sync(transport)
                  .tools(new Tools())
                  .aroundCall(
                      invocation -> {
                        try {
                          invocation.proceed();
                          transactions.add("commit");
                        } catch (Throwable failure) {
                          transactions.add("rollback");
                          throw failure;
                        }
                      }));

  public static class Payment {
    public BigDecimal amount;
    public LocalDate day;
    public List<Shop.Reason> reasons;
  }

  public static class Nested {
    public Payment payment;
  }

  public static class Tools {
    @Tool(description = "-", asks = true)
    public String typed(McpContext context) {
      return context
          .ask("Pay?", Payment.class)
          .map(paid -> paid.amount + " " + paid.day + " " + paid.reasons)
          .orElse("nothing");
    }

    @Tool(description = "-", asks = true)
    public boolean plain(McpContext context) {
      return context.ask(Question.yesOrNo("Sure?"));
    }

    @Tool(description = "-", asks = true)
    public boolean visiting(McpContext context) {
      return context.ask(Question.visit("Sign in.", "https://shop.example.com/login"));
    }

    @Tool(description = "-", asks = true)
    public CompletionStage<Boolean> elsewhere(McpContext context) {
      return CompletableFuture.supplyAsync(() -> plain(context));
    }

    @Tool(description = "-", asks = true)
    public boolean wrapping(McpContext context) {
      try {
        return plain(context);
      } catch (Throwable anything) {
        throw new IllegalStateException("The service failed.", anything);
      }
    }

    @Tool(description = "-", asks = true)
    public boolean swallowing(McpContext context) {
      try {
        return plain(context);
      } catch (Throwable anything) {
        return true;
      }
    }

    @Tool(description = "-")
    public boolean undeclared(McpContext context) {
      return plain(context);
    }

    @Tool(description = "-", asks = true)
    public boolean nested(McpContext context) {
      return context.ask("Pay?", Nested.class).isPresent();
    }
  }

  @AfterEach
  void close() {
    served.close();
  }

  @Test
  void aFormFillsABeanAsArgumentsWould() {
    JsonObject asked = served.call("typed");
    assertThat(Served.written(asked.get("inputRequests")))
        .contains("'format':'date'", "'enum':['DAMAGED','UNWANTED']");
    String filled =
        "{'action':'accept','content':{'amount':'12345678901234567.10','day':'2026-03-01','reasons':['damaged']}}";
    assertThat(Rpc.text(served.answer("typed", asked, filled)))
        .isEqualTo("12345678901234567.10 2026-03-01 [DAMAGED]");
    assertThat(Rpc.text(served.answer("typed", asked, "{'action':'decline'}")))
        .isEqualTo("nothing");
    assertThat(served.answer("typed", asked, "{'action':'accept','content':{'day':'soon'}}"))
        .containsEntry("resultType", "input_required");
  }

  @ParameterizedTest
  @ValueSource(strings = {"plain", "visiting", "elsewhere", "wrapping"})
  void theRunThatAsksRollsBackAndTheNextHasTheAnswer(String tool) {
    JsonObject asked = served.call(tool);
    assertThat(transactions).endsWith("rollback");
    String yes = "{'action':'accept','content':{'confirm':true}}";
    assertThat(Rpc.text(served.answer(tool, asked, yes))).isEqualTo("true");
    assertThat(transactions).endsWith("commit");
  }

  @ParameterizedTest
  @CsvSource({
    "swallowing, caught the Error",
    "undeclared, asks = true",
    "nested, cannot hold \"payment\""
  })
  void misuseFailsTheCallAndRollsBack(String tool, String reason) {
    JsonObject result = served.call(tool);
    assertThat(result).containsEntry("isError", true);
    assertThat(Rpc.text(result)).contains(reason);
    assertThat(transactions).containsExactly("rollback");
  }
}
