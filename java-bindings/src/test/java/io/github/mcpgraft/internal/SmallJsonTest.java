package io.github.mcpgraft.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

class SmallJsonTest {
  private static final String[] PIECES =
      ("\" \" \\ \\n \n \u0001 : , { } - . e E + 0 0 7 19 2147483647 2147483648 9223372036854775807"
              + " 9223372036854775808 true false null a 订 \ud83d\ude80")
          .split(" ");

  private final Random random = new Random(24);

  private String anyText() {
    StringBuilder text = new StringBuilder(random.nextInt(4) == 0 ? "-" : "");
    random.ints(random.nextInt(4), 0, PIECES.length).forEach(i -> text.append(PIECES[i]));
    return text.toString();
  }

  private String anyToken() {
    return random.nextBoolean() ? anyText() : '"' + anyText() + '"';
  }

  private static Object outcome(Function<String, Object> reader, String json) {
    try {
      return reader.apply(json);
    } catch (IllegalArgumentException notJson) {
      return IllegalArgumentException.class;
    }
  }

  @Test
  void readsAndRefusesWhatTheParserDoes() {
    for (int i = 0; i < 50_000; i++) {
      String json = i % 2 == 0 ? anyToken() : "{" + anyToken() + ":" + anyToken() + "}";
      assertThat(outcome(SmallJson::read, json)).as(json).isEqualTo(outcome(Json::read, json));
    }
  }

  @Test
  void aLiteralIsABooleanOrANumberWithNoExponent() {
    for (int i = 0; i < 50_000; i++) {
      String text = anyToken();
      boolean isLiteral = text.matches("true|false|-?(0|[1-9]\\d*)(\\.\\d+)?");
      assertThat(SmallJson.literal(text)).as(text).isEqualTo(isLiteral ? Json.read(text) : null);
    }
  }

  @Test
  void writesWhatTheGeneratorDoes() {
    for (int i = 0; i < 5000; i++) {
      long number = random.nextLong() >> random.nextInt(64);
      Object[] values = {
        anyText(), number, (int) number, number > 0, BigDecimal.valueOf(number, i % 40 - 10), null
      };
      for (Object value : values) {
        assertThat(SmallJson.text(value)).isEqualTo(Json.text(value));
      }
    }
  }
}
