package io.github.mcpgraft.internal.agent;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.util.function.BiConsumer;

/**
 * The entry of {@code -javaagent:mcp-graft.jar=mcp.yaml}. It does nothing until a container starts.
 */
public final class Agent implements BiConsumer<String, Object> {
  /** What the containers' code calls, with a {@link Hook}'s name and the container's object. */
  public static volatile BiConsumer<String, Object> hooks;

  private final File toolFile;
  private Applications applications;

  private Agent(File toolFile) {
    this.toolFile = toolFile;
  }

  /** It never throws, since that would end the JVM. */
  public static void premain(String file, Instrumentation instrumentation) {
    try {
      // The flag may come twice, as from JAVA_TOOL_OPTIONS and a script.
      boolean isFirst = hooks == null;
      hooks =
          new Agent(new File(file == null || file.isEmpty() ? "mcp.yaml" : file).getAbsoluteFile());
      if (isFirst) {
        instrumentation.addTransformer(new HookWriter());
      }
    } catch (Throwable failure) {
      report(failure);
    }
  }

  @Override
  public void accept(String hook, Object container) {
    try {
      Hook.valueOf(hook).reached(applications(), container);
    } catch (Throwable failure) {
      // Only mcp.fail-fast throws this.
      if (String.valueOf(failure.getMessage()).startsWith("MCP could not start: ")) {
        throw failure;
      }
      report(failure);
    }
  }

  private synchronized Applications applications() {
    applications = applications == null ? new Applications(toolFile.toPath()) : applications;
    return applications;
  }

  /** The application's logging may not be ready, and asking for it would configure it. */
  static void report(Throwable failure) {
    System.err.println("mcp-graft: the agent failed, so MCP is off. The application goes on.");
    failure.printStackTrace();
  }
}
