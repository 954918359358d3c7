package io.github.mcpgraft.internal.bind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.github.mcpgraft.ToolBuilder;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class BindingTest {
  enum Size {
    SMALL,
    LARGE
  }

  public static class Line {
    public String sku;
    public int quantity = 1;
    public String owner = "nobody";
  }

  static class Shop {
    Object received;

    public void count(int value) {
      received = value;
    }

    public void id(long value) {
      received = value;
    }

    public void price(BigDecimal value) {
      received = value;
    }

    public void day(LocalDate value) {
      received = value;
    }

    public void size(Size value) {
      received = value;
    }

    public void tags(Set<String> value) {
      received = value;
    }

    public void stock(Map<Long, Size> value) {
      received = value;
    }

    public void line(Line value) {
      received = value.quantity + " " + value.sku + " for " + value.owner;
    }

    public void lines(List<Line> value) {
      received = value;
    }
  }

  private final Shop shop = new Shop();

  private Object bound(String method, Consumer<ToolBuilder> settings, String arguments) {
    assertThat(OneTool.call(shop, method, settings, arguments)).doesNotStartWith("failed");
    return shop.received;
  }

  private String refusal(String method, Consumer<ToolBuilder> settings, String arguments) {
    String text = OneTool.call(shop, method, settings, arguments);
    assertThat(text).startsWith("failed");
    assertThat(shop.received).isNull();
    return text;
  }

  static Object[][] values() {
    return new Object[][] {
      {"count", "-7", -7},
      {"id", "9007199254740993", 9007199254740993L},
      {"price", "19.90", new BigDecimal("19.90")},
      {"day", "'2024-02-29'", LocalDate.of(2024, 2, 29)},
      {"size", "'LARGE'", Size.LARGE},
      {"tags", "['a']", Collections.singleton("a")},
      {"stock", "{'7':'SMALL'}", Collections.singletonMap(7L, Size.SMALL)}
    };
  }

  @ParameterizedTest
  @MethodSource("values")
  void aValueArrivesExactlyAndAsItsDeclaredType(String method, String json, Object expected) {
    assertThat(bound(method, t -> {}, "{'value':" + json + "}")).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      value = {
        "count | {'value':2.5}          | 2.5",
        "count | {'value':2147483648}   | 2147483648",
        "count | {}                     | value",
        "day   | {'value':'2023-02-29'} | 2023-02-29",
        "size  | {'value':'HUGE'}       | SMALL",
        "lines | {'value':[{},{'quantity':'many'}]} | value[1].quantity"
      })
  void aValueThatDoesNotFitNeverReachesTheMethod(String method, String json, String named) {
    assertThat(refusal(method, t -> {}, json)).contains(named);
  }

  @Test
  void aPropertyThatIsLeftOutKeepsItsInitialValue() {
    assertThat(bound("line", t -> {}, "{'value':{'sku':'pen'}}")).isEqualTo("1 pen for nobody");
  }

  @Test
  void aPropertyOutsideTheAllowListIsRefused() {
    assertThat(refusal("line", t -> t.inputs("sku"), "{'value':{'sku':'pen','owner':'bob'}}"))
        .contains("owner is not a known");
  }

  @Test
  void theTeamFillsInWhatCallersMayNot() {
    assertThat(
            bound(
                "line",
                t -> t.fixed("quantity", 3).fromCaller("owner", context -> "ann"),
                "{'value':{'sku':'pen'}}"))
        .isEqualTo("3 pen for ann");
  }

  @Test
  void aLabelArrivesAsItsCode() {
    assertThat(
            bound(
                "count",
                t -> t.input("value", in -> in.labels(0, "open", 9, "shut")),
                "{'value':'shut'}"))
        .isEqualTo(9);
  }

  @Test
  void aDefaultTakesTheParametersType() {
    assertThat(bound("id", t -> t.input("value", in -> in.defaultValue(5)), "{}")).isEqualTo(5L);
  }

  @Test
  void aMisspeltPathStopsRegistration() {
    assertThatThrownBy(() -> bound("line", t -> t.inputs("quantty"), "{}"))
        .hasMessageContaining("Did you mean \"quantity\"?");
  }
}
