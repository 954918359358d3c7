package io.github.mcpgraft;

import io.github.mcpgraft.internal.invoke.NativeServer;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.surface.SurfaceText;
import java.util.Map;
import java.util.Objects;

/** An MCP server inside this JVM. Begin with {@link #sync} or {@link #async}. */
public final class McpServer implements AutoCloseable {
  private final NativeServer server;
  private final Registration registration;
  private final Controls controls;
  private final Catalogue catalogue;

  private McpServer(Builder builder, NativeServer server) {
    this.registration = builder.registration;
    this.server = server;
    this.controls = new Controls(server);
    this.catalogue = new Catalogue(builder, server);
  }

  /** A server whose callers wait for each result. */
  public static Builder sync(ServerTransport transport) {
    return new Builder(transport, false);
  }

  /** A server for long work: its tools run as MCP tasks for clients that support tasks. */
  public static Builder async(ServerTransport transport) {
    return new Builder(transport, true);
  }

  /**
   * Returns once the server is serving. A server on stdio or its own port then keeps the JVM alive
   * until it is closed.
   *
   * @throws IllegalStateException if the transport cannot start, as when its port is taken
   */
  public void start() {
    server.start();
  }

  /** The port that the server listens on, once started; 0 on stdio and in a container. */
  public int port() {
    return server.port();
  }

  /** Switches and figures for those who operate the server. */
  public Controls controls() {
    return controls;
  }

  /** Adds and removes tools, resources and prompts while the server runs. */
  public Catalogue catalogue() {
    return catalogue;
  }

  /** What the server lays open, one fact a line: tools, inputs, outputs and guards. */
  public String surface() {
    return SurfaceText.of(registration);
  }

  /**
   * Blocks until the server has closed, which on stdio it does by itself when input ends. An
   * interrupt ends the wait, and stays set.
   */
  public void awaitClose() {
    server.awaitClose();
  }

  /**
   * Takes no more calls, lets running ones finish, and ends the server's threads. From inside a
   * tool it returns at once, and the server closes after that call.
   */
  @Override
  public void close() {
    server.close();
  }

  /** Gathers a server's tools and settings. */
  public static final class Builder extends ProtocolSettings<Builder> {
    private final ServerTransport transport;

    private Builder(ServerTransport transport, boolean async) {
      this.transport = Objects.requireNonNull(transport, "transport");
      registration.async = async;
      registration.transport = (String) transport.settings().get("kind");
    }

    /**
     * Checks everything, and makes a server that is ready to start.
     *
     * @throws IllegalStateException with every problem found and its fix
     */
    public McpServer register() {
      if (used) {
        throw new IllegalStateException("A builder makes one server. Begin a new one.");
      }
      Map<String, Object> settings = transport.settings();
      registration.settings("transport").putAll(settings);
      if ("sse".equals(registration.transport)) {
        registration.settings("protocol").put("sseOnly", true);
      }
      try {
        contribute();
      } finally {
        used = true;
      }
      NativeServer server = NativeServer.open(registration);
      try {
        transport.attach(server);
      } catch (RuntimeException failure) {
        server.close();
        throw failure;
      }
      return new McpServer(this, server);
    }
  }
}
