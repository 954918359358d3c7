package io.github.mcpgraft.internal.cli;

import io.github.mcpgraft.internal.cli.remote.DoctorCommand;
import io.github.mcpgraft.internal.cli.remote.StdioCommand;
import io.github.mcpgraft.internal.cli.scan.ScanCommand;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileSystemException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The jar's commands. */
@Command(
    name = "java -jar mcp-graft.jar",
    description = "Helps you add an MCP server to a Java service.",
    subcommands = {
      ScanCommand.class,
      JavadocCommand.class,
      KeyCommand.class,
      DoctorCommand.class,
      StdioCommand.class
    },
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = ScopeType.INHERIT,
    exitCodeListHeading = "%nExit codes:%n",
    exitCodeList = {"0:Done", "1:The command or a check failed", "2:The command line is wrong"})
public final class Main {
  private Main() {}

  /** Runs one command. Success returns, so that a build can call this in its own JVM. */
  public static void main(String[] arguments) {
    int exitCode =
        new CommandLine(new Main())
            .setExpandAtFiles(false)
            .setExecutionExceptionHandler((failure, command, parsed) -> report(failure, command))
            .execute(arguments);
    if (exitCode != 0) {
      System.exit(exitCode);
    }
  }

  /** An {@link IOException} is the user's to mend, and says how. Anything else is our fault. */
  private static int report(Exception failure, CommandLine command) throws Exception {
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    if (!(cause instanceof IOException)) {
      throw failure;
    }
    // The JDK's own have only a path for a message.
    String kind =
        cause instanceof FileSystemException ? " (" + cause.getClass().getSimpleName() + ")" : "";
    command.getErr().println(command.getCommandName() + ": " + cause.getMessage() + kind);
    return 1;
  }

  /** The version in the jar's manifest. */
  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {"mcp-graft " + Main.class.getPackage().getImplementationVersion()};
    }
  }
}
