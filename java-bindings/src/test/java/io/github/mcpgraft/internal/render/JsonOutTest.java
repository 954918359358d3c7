package io.github.mcpgraft.internal.render;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import java.math.BigDecimal;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class JsonOutTest {
  private final Random random = new Random(18);

  private static String written(Consumer<Buffer> writer) {
    Buffer out = new Buffer(0);
    writer.accept(out);
    return new String(out.bytes, 0, out.size, UTF_8);
  }

  private String anyText() {
    int[] bounds = {0x80, 0x800, 0xd800, 0x110000};
    int[] points =
        random
            .ints(random.nextInt(12), 0, bounds.length)
            .map(i -> random.nextInt(bounds[i]))
            .filter(point -> point < 0xd800 || point > 0xdfff)
            .toArray();
    return new String(points, 0, points.length);
  }

  @Test
  void aParserReadsBackAnyText() {
    for (int i = 0; i < 2000; i++) {
      String text = anyText();
      assertThat(Json.read(written(out -> JsonOut.string(out, text, text.length()))))
          .isEqualTo(text);
    }
  }

  @Test
  void aTextThatIsCutFitsItsRoomAndSplitsNoCharacter() {
    for (int i = 0; i < 2000; i++) {
      String text = anyText();
      int room = random.nextInt(20);
      String json = written(out -> JsonOut.string(out, text, JsonOut.fitting(text, room)));
      assertThat(json.getBytes(UTF_8).length - "\"\"".length()).isLessThanOrEqualTo(room);
      assertThat(text).startsWith((String) Json.read(json));
    }
  }

  @Test
  void aLoneSurrogateIsReplaced() {
    String half = String.valueOf(Character.MIN_HIGH_SURROGATE);
    assertThat(written(out -> JsonOut.string(out, half, 1)).codePointAt(1)).isEqualTo(0xfffd);
  }

  @Test
  void numbersAreWrittenAsTheJdkWritesThem() {
    for (int i = 0; i < 5000; i++) {
      long whole = i == 0 ? Long.MIN_VALUE : random.nextLong() >> random.nextInt(64);
      BigDecimal decimal = BigDecimal.valueOf(whole, random.nextInt(30) - 5);
      assertThat(written(out -> JsonOut.number(out, whole))).isEqualTo(Long.toString(whole));
      assertThat(written(out -> JsonOut.decimal(out, decimal))).isEqualTo(decimal.toPlainString());
    }
  }
}
