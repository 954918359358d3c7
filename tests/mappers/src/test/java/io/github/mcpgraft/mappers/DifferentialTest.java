package io.github.mcpgraft.mappers;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Jvm;
import java.io.File;
import java.util.Arrays;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** We never show or set what the library does not, and we show or name all that it shows. */
class DifferentialTest {
  private static final int MOST_IN_A_CHILD = 200;

  static Stream<String> libraries() {
    return Arrays.stream(new File("target/libraries").list()).filter(n -> n.contains("-")).sorted();
  }

  @ParameterizedTest
  @MethodSource("libraries")
  void aToolAgreesWithTheLibrary(String library) throws Exception {
    long seed = Long.getLong("seed");
    int classes = (int) Math.ceil(Integer.getInteger("classes") / (double) libraries().count());
    if (!library.startsWith("jackson-3")) {
      check(Trial.run(library, seed, classes));
      return;
    }
    // It needs Java 17, and a child has only so long to finish.
    for (int done = 0; done < classes; done += MOST_IN_A_CHILD) {
      int some = Math.min(MOST_IN_A_CHILD, classes - done);
      check(Jvm.main(Trial.class, library, seed + done, some).modernJdk().start().finish());
    }
  }

  private static void check(String report) {
    System.out.print(report);
    assertThat(report).endsWith(" 0 differences" + System.lineSeparator());
    assertThat(report).doesNotContain(" 0 equal");
  }
}
