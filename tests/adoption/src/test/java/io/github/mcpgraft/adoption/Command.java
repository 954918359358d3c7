package io.github.mcpgraft.adoption;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;
import java.util.stream.Stream;

/** One of the packaged jar's commands, run to its end. */
final class Command {
  final int exitCode;
  final String out;
  final String err;

  Command(Jvm jvm) {
    try (Child child = jvm.start().endInput()) {
      exitCode = child.awaitExit();
      out = child.stdout();
      err = child.stderr();
    }
  }

  /** One tool in the draft that scan has printed. */
  String entryOf(String name) {
    return Stream.of(out.split("\n\n"))
        .filter(entry -> entry.startsWith("  " + name + ":"))
        .findFirst()
        .orElseThrow(() -> new AssertionError(name + " is not in:\n" + out + err));
  }

  static Jvm jar(Object... arguments) {
    return Jvm.jar(Outside.jar(), arguments).env("MCP_KEY", "");
  }

  static Command run(Object... arguments) {
    return new Command(jar(arguments));
  }
}
