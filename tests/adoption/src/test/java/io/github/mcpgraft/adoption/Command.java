package io.github.mcpgraft.adoption;

import io.github.mcpgraft.support.Child;
import io.github.mcpgraft.support.Jvm;
import io.github.mcpgraft.support.Outside;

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

  static Jvm jar(Object... arguments) {
    return Jvm.jar(Outside.jar(), arguments).env("MCP_KEY", "");
  }

  static Command run(Object... arguments) {
    return new Command(jar(arguments));
  }
}
