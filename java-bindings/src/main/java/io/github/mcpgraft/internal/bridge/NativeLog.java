package io.github.mcpgraft.internal.bridge;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import java.util.List;

/** Carries the engine's log events to the host's logger. */
public final class NativeLog {
  private NativeLog() {}

  /** Logs the events that are waiting. */
  public static void collect() {
    List<List<Object>> events = Json.asList(Json.read(Channel.ask(Request.LOGS, 0).payload()));
    for (List<Object> event : events) {
      Log.MAIN.log(Log.Level.values()[(Integer) event.get(0)], (String) event.get(1), null);
    }
  }
}
