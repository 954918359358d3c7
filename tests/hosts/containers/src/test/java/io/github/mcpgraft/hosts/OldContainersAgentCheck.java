package io.github.mcpgraft.hosts;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The containers that CI has no time for. {@code tests/long agents} runs it. */
class OldContainersAgentCheck {
  @ParameterizedTest
  @EnumSource(names = {"JETTY_6", "TOMCAT_7", "TOMCAT_9"})
  void itAnswersAheadOfALoginAndAgainAfterARedeploy(Container.Kind kind, @TempDir Path folder)
      throws IOException {
    AgentTest test = new AgentTest();
    test.folder = folder;
    test.itAnswersAheadOfALoginAndAgainAfterARedeploy(kind);
  }
}
