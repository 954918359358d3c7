package io.github.mcpgraft.internal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  @Test
  void largeContentIsChargedOnceAndTakesLittleMoreThanItsSize() {
    Random random = new Random(1);
    for (int round = 0; round < 20; round++) {
      List<Object> blocks = new ArrayList<>();
      for (int size : random.ints(1 + random.nextInt(4), 300_000, 900_000).toArray()) {
        blocks.add(Json.object("type", "image", "data", new byte[size]));
        blocks.add(
            Json.object("type", "text", "text", new String(new char[size]).replace('\0', 'a')));
      }
      Object result = Json.object("content", blocks);
      List<Long> charges = new ArrayList<>();
      Buffer buffer = new Buffer(8);
      buffer.budget = charges::add;
      Json.write(result, buffer);
      assertThat(Arrays.equals(Arrays.copyOf(buffer.bytes, buffer.size), Json.write(result)))
          .isTrue();
      assertThat(charges).hasSize(1);
      assertThat(buffer.bytes.length - buffer.size).isLessThan(1000);
    }
  }

  @Test
  void aSpareArrayDoesNotOutlastACollection() {
    Buffer buffer = new Buffer(8);
    WeakReference<byte[]> spare = new WeakReference<>(buffer.reserve(2 * Buffer.KEPT_SIZE));
    buffer.recycle();
    System.gc();
    assertThat(spare.get() == null).isTrue();
    assertThat(buffer.bytes).hasSize(8);
  }
}
