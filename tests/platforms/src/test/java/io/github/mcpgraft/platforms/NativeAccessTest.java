package io.github.mcpgraft.platforms;

import static io.github.mcpgraft.platforms.Probes.assertServes;
import static io.github.mcpgraft.platforms.Probes.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import java.nio.file.Paths;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules of JDK 24 and later. */
class NativeAccessTest {
  private static final String DENY = "--illegal-native-access=deny";

  @Test
  void withNoFlagItWorksAndTheJvmWarns() {
    assertThat(assertServes(onJdk25(Probes.probe()))).contains("--enable-native-access");
  }

  @Test
  void withTheFlagItIsSilent() {
    Jvm jvm = Probes.probe(DENY, "--enable-native-access=ALL-UNNAMED");
    assertThat(assertServes(onJdk25(jvm))).doesNotContain("WARNING: A ");
  }

  @Test
  void whenDeniedItExplainsTheFlag() {
    assertThat(failureOf(onJdk25(Probes.probe(DENY))))
        .contains("Start Java with --enable-native-access=ALL-UNNAMED");
  }

  @Test
  void onTheModulePathTheFlagTakesTheModulesName() {
    Jvm jvm =
        Probes.probe(
            DENY,
            "--module-path=" + Outside.jar(),
            "--add-modules=io.github.mcpgraft",
            "--enable-native-access=io.github.mcpgraft");
    assertServes(onJdk25(jvm.classPath(Probes.jar("probes"))));
  }

  private static Child onJdk25(Jvm jvm) {
    String home = System.getenv("JAVA25_HOME");
    List<String> command = jvm.command();
    command.set(
        0,
        home == null
            ? Outside.missing("JAVA25_HOME is not set")
            : Paths.get(home, "bin", "java").toString());
    return Child.start(command);
  }
}
