package io.github.mcpgraft.internal.bridge;

/** What Java asks of the native library; the order is the library's. */
public enum Request {
  VERSION,
  LOGS,
  IS_SECRET,
  CLAIM_OUTPUT,
  OPEN,
  COMMAND,
  START,
  QUERY,
  HOST_TASK,
  DRAIN,
  CLOSE,
  FINISH,
  NEW_WORKER,
  NEW_LANE,
  RELEASE,
  NEXT,
  BEGIN,
  BODY,
  PUMP,
  WAIT,
  DETACH,
  END,
  SCRUB,
  DOCUMENT,
  FILE,
  ENDPOINT,
  ROWS
}
