package io.github.mcpgraft.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConformanceTest {
  @ParameterizedTest
  @ValueSource(classes = {ConformanceServer.class, ConformanceInTomcat.class})
  void passesTheOfficialSuite(Class<?> main) throws InterruptedException {
    Outside.npmCommand("conformance");
    try (Child server = Jvm.main(main, 0).start();
        Child suite =
            Child.start(
                Outside.file("tests/conformance/run"), server.awaitOutput("Serving (\\S+)"))) {
      // The script bounds each scenario, and all together may outlast a child's usual patience.
      suite.process().waitFor();
      assertThat(suite.finish())
          .contains(
              "passed 2025-11-25: 33 scenarios",
              "passed 2026-07-28: 40 scenarios",
              "passed tasks-lifecycle: 1 scenarios");
    }
  }
}
