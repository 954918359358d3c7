package io.github.mcpgraft.internal.deploy;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.assemble.ApiAccess;
import io.github.mcpgraft.internal.host.web.MountPath;
import io.github.mcpgraft.internal.host.web.PagesNotLoaded;
import io.github.mcpgraft.internal.spec.BeanContainer;
import io.github.mcpgraft.internal.spec.ToolFileSpec;
import io.github.mcpgraft.internal.toolfile.Contents;
import io.github.mcpgraft.internal.toolfile.FileWatch;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;

/** A server that the Spring or WAR entry point runs. Its failure does not stop the application. */
public final class Deployment {
  private volatile boolean mounted = true;
  private volatile String path = MountPath.DEFAULT;
  private volatile boolean behindFilters;
  private volatile McpServer server;
  private volatile Runnable withdrawMetrics = () -> {};

  /** Waits for the tool file to be mended, after a start that has failed. */
  private volatile FileWatch mending;

  /** Null outside a Java EE server. */
  private volatile EnterpriseBeans enterprise;

  private boolean closed;
  private boolean isEarly;

  /** The application's part in building the server. */
  public interface Setup {
    /** Adds tools and settings. */
    void configure(McpServer.Builder builder) throws Exception;
  }

  /**
   * Builds and starts the server. Properties are applied last, so they override the code.
   *
   * @param spring null in an application without it
   */
  public synchronized void start(
      SpringHost spring,
      Supplier<Settings> properties,
      Supplier<ServerTransport> transport,
      Setup setup) {
    closed = false;
    isEarly = false;
    boolean failFast = false;
    Path file = null;
    Contents contents = null;
    try {
      enterprise = EnterpriseBeans.find();
      Settings settings = properties.get();
      String fileName = settings.take("tool-file");
      if (fileName != null) {
        file = Paths.get(fileName).toAbsolutePath();
        contents = new Contents(file);
        settings.fallBackTo(contents.entryPointSettings(containers(spring)));
      }
      failFast = settings.flag("fail-fast", false);
      if (settings.flag("enabled", true)) {
        start(spring, settings, file, transport.get(), setup);
      } else {
        unmount();
        Log.MAIN.info("MCP is off, as mcp.enabled is false.");
      }
    } catch (PagesNotLoaded early) {
      Log.MAIN.info(early.getMessage());
      isEarly = true;
      return;
    } catch (Throwable failure) {
      stop();
      if (failFast) {
        throw new IllegalStateException("MCP could not start: " + failure, failure);
      }
      if (contents != null && mending == null) {
        mending =
            new FileWatch(
                file,
                contents.bytes,
                bytes -> retry(() -> start(spring, properties, transport, setup)));
      }
      Log.MAIN.error(
          "MCP could not start, and answers 503. The application goes on (mcp.fail-fast=true"
              + " would stop it). "
              + (mending == null ? "" : "It tries again when the tool file changes. ")
              + (failure.getMessage() == null ? failure : failure.getMessage()),
          // A trace would only bury the file's lines.
          contents != null && String.valueOf(failure.getMessage()).contains(" registration:")
              ? null
              : failure);
      return;
    }
    if (mending != null) {
      mending.close();
      mending = null;
    }
  }

  /** Starts again, if the last start came before the application's pages were loaded. */
  public synchronized void retryIfEarly(Runnable start) {
    if (isEarly) {
      retry(start);
    }
  }

  private synchronized void retry(Runnable start) {
    if (!closed) {
      start.run();
    }
  }

  /** Where the application keeps its beans, in the order in which they are searched. */
  public List<BeanContainer> containers(SpringHost spring) {
    List<BeanContainer> containers = new ArrayList<>(Arrays.asList(spring, enterprise));
    containers.removeIf(Objects::isNull);
    return containers;
  }

  private void start(
      SpringHost spring, Settings settings, Path file, ServerTransport transport, Setup setup)
      throws Exception {
    String chosenPath = settings.take("path");
    path = chosenPath == null ? path : MountPath.normalise(chosenPath);
    McpServer.Builder builder =
        settings.flag("async", false) ? McpServer.async(transport) : McpServer.sync(transport);
    if (spring != null) {
      spring.configure(builder);
    }
    setup.configure(builder);
    ToolFileSpec toolFile = ApiAccess.get().spec(builder).toolFile;
    toolFile.path = file == null ? toolFile.path : file;
    toolFile.readByEntryPoint = file != null;
    toolFile.containers.addAll(containers(spring));
    toolFile.overrides =
        () -> {
          SettingsBinder.apply(settings, builder);
          if (!settings.untaken().isEmpty()) {
            Log.MAIN.warn("MCP has no such settings, and ignores them: " + settings.untaken());
          }
        };
    server = builder.register();
    behindFilters = builder.usesApplicationLogin();
    server.start();
    if (spring != null) {
      withdrawMetrics = spring.publishMetrics(server);
    }
    // Otherwise a good start looks like an entry class that the container never found.
    Log.MAIN.info("MCP has started.");
  }

  /** Leaves the endpoint's path to the application. */
  public void unmount() {
    mounted = false;
  }

  /** False if MCP is off, or is served by another transport. */
  public boolean isMounted() {
    return mounted;
  }

  /** Where a filter answers. */
  public String path() {
    return path;
  }

  /** Whether requests must pass the application's filters first. */
  public boolean isBehindFilters() {
    return behindFilters;
  }

  /** The server, while it runs. */
  public Optional<McpServer> server() {
    return Optional.ofNullable(server);
  }

  /** Drains and closes the server. */
  public void close() {
    synchronized (this) {
      closed = true;
    }
    if (mending != null) {
      mending.close();
      mending = null;
    }
    stop();
  }

  private void stop() {
    server().ifPresent(McpServer::close);
    server = null;
    withdrawMetrics.run();
    withdrawMetrics = () -> {};
  }
}
