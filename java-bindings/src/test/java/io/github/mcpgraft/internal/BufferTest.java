package io.github.mcpgraft.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;

class BufferTest {
  private static final String[] PARTS = {"a", "é", "订", "🚀", "\ud83d", "\ude80"};

  @Test
  void textOfAnyLengthIsEncodedAsTheJdkWouldEncodeItWhole() {
    Random random = new Random(1);
    for (int round = 0; round < 200; round++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(12_000), 0, PARTS.length).forEach(at -> text.append(PARTS[at]));
      Buffer buffer = new Buffer(8);
      buffer.append(text.toString());
      assertThat(Arrays.copyOf(buffer.bytes, buffer.size))
          .isEqualTo(text.toString().getBytes(UTF_8));
    }
  }
}
