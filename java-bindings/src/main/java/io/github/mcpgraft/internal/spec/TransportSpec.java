package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.internal.call.RunningServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** How clients reach a server, and that server once there is one. */
public final class TransportSpec {
  /** The engine's transports. */
  public enum Type {
    STDIO,
    HTTP,
    SSE,
    CONTAINER
  }

  public final Type type;
  public final List<String> problems = new ArrayList<>();
  public final Section settings = new Section(problems);

  /** Null until a builder has registered with this transport. */
  public volatile RunningServer server;

  public TransportSpec(Type type) {
    this.type = type;
    settings.put("kind", type.name().toLowerCase(Locale.ROOT));
  }
}
