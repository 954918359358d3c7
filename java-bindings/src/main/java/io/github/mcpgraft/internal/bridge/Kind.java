package io.github.mcpgraft.internal.bridge;

/** What the native library answers; the order is the library's. */
public enum Kind {
  DONE,
  REFUSED,
  CLOSED,
  FAULT,
  JOB,
  PUMP,
  HOST_TASK,
  LOG,
  CLOSE,
  READ_BODY,
  RESPOND,
  BEGIN,
  WRITE,
  PENDING,
  END
}
