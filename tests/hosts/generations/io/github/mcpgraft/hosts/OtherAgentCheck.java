package io.github.mcpgraft.hosts;

import java.io.IOException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Too slow for CI. {@code tests/long agents} runs it with OpenTelemetry's agent. */
class OtherAgentCheck extends FatJarAgentTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void itRunsBesideAnotherAgent(boolean first) throws IOException {
    String other = "-javaagent:" + System.getProperty("other.agent");
    // The JDK itself fails its JNI checks when an agent lists the loaded classes.
    assertServes(fatJar(), "-XX:-CheckJNICalls", first ? ours() : other, first ? other : ours());
  }
}
