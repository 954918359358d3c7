package io.github.mcpgraft.hosts;

import static org.assertj.core.api.Assertions.assertThat;

import com.example.extras.remote.RemoteClock;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WildFlyCheck extends ExpensesSuite {
  @Override
  AppServer start(Path folder, boolean hasAgent) throws IOException {
    return new WildFly(folder, hasAgent);
  }

  @ParameterizedTest
  @ValueSource(strings = {"unchanged.war", "unchanged.ear"})
  void aKeyRunsAsTheContainersUser(String name) throws IOException {
    String module = name.endsWith(".ear") ? "java:app/beans/" : "java:module/";
    deployUnchanged(
        Archive.example().add(RemoteClock.class),
        name,
        KEYS,
        "  punch: {bean: '"
            + module
            + "Clock', method: punch, read-only: true}\n"
            + "  approve_by_page: {endpoint: 'POST /api/approvals/{id}', writes: true}\n");
    checkEverything();
    checkConstraint();

    assertThat(call("alice", "punch", "{'place':'home'}")).isEqualTo("alice at home");
    assertThat(task("bob", "punch", "{'place':'home'}")).startsWith("Access is denied");
    assertThat(call("eve", "my_claims", "{}")).contains("no active account");
  }
}
