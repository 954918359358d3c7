package io.github.mcpgraft.adoption;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CommandLineTest {
  @ParameterizedTest
  @ValueSource(strings = {"scan", "javadoc", "doctor", "stdio"})
  void everyCommandHasHelp(String name) {
    Command help = Command.run(name, "--help");
    assertThat(help.exitCode).isZero();
    assertThat(help.out).contains("Usage: java -jar mcp-graft.jar " + name, "Exit codes:");
  }

  @Test
  void theVersionIsTheJars() {
    assertThat(Command.run("--version").out).matches("mcp-graft \\d+\\.\\d+\\.\\d+\\S*\\s+");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "''                                      | 2 | Missing required subcommand",
        "scna                                    | 2 | Did you mean",
        "stdio localhost:8080                    | 2 | must look like http://localhost:8080/mcp",
        "javadoc . -o out --encoding none        | 2 | --encoding",
        "scan missing.war                        | 1 | missing.war does not exist",
        "scan pom.xml                            | 1 | pom.xml is not a jar, a WAR or a folder",
        "scan src/test/resources                      | 1 | no classes",
        "javadoc src/test/node -o target/unused  | 1 | There is no .java file under",
        "stdio http://127.0.0.1/mcp -H no-colon  | 1 | A header must be 'Name: value'"
      })
  void aMistakeGetsItsCauseAndNoStackTrace(String line, int exitCode, String cause) {
    Command command = Command.run(line.isEmpty() ? new Object[0] : line.split(" "));
    assertThat(command.err).contains(cause).doesNotContain("\tat ");
    assertThat(command.exitCode).isEqualTo(exitCode);
    assertThat(command.out).isEmpty();
  }
}
