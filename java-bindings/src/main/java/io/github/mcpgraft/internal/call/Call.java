package io.github.mcpgraft.internal.call;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bridge.Channel;
import io.github.mcpgraft.internal.bridge.Kind;

/** One run of an operation. Its input and reply buffers are valid only while a step of it runs. */
public interface Call {
  /** How an operation ended; the order is the engine's. */
  enum ReplyKind {
    /** The text of one text block. */
    TEXT,
    /** A JSON object, sent as structured content and as text. */
    STRUCTURED,
    /** JSON in a shape that the operation and the engine agree on. */
    JSON,
    /** A failure, in words fit for the caller. */
    FAILED,
    /** JSON that holds questions for the client. */
    ASKED,
    /** A JSON-RPC error object. */
    ERROR
  }

  /** The array that holds the input. */
  byte[] input();

  /** Where the input starts. */
  int inputStart();

  /** Where the input ends. */
  int inputEnd();

  /** The input, parsed as JSON. */
  Object inputJson();

  /** The caller's name; null for work that serves no caller. */
  String callerName();

  /** The W3C {@code traceparent} that came with the call, or null. */
  String traceParent();

  /** What a tool sees of this call, made on first use. */
  McpContext context();

  /** Asks the engine about this call, in JSON. Any thread may; null once the call has ended. */
  Object query(Object question);

  /** Hands the reply so far to a query as a part of its rows, and tells whether it wants more. */
  boolean sendRows();

  /** Sends the request about this call's files that a channel holds. Any thread may. */
  Kind sendFileRequest(Channel channel);

  /** The container's request and response, if the call runs on their thread; else null. */
  HostExchange exchange();

  /** What was attached under this key, or null. */
  <T> T attached(Class<T> key);

  /** Keeps a value for the later steps of this call. */
  <T> void attach(Class<T> key, T value);

  /** Starts the reply afresh. The caller appends UTF-8 to the buffer. */
  Buffer reply(ReplyKind kind);

  /** Replies with text. */
  default void replyText(ReplyKind kind, String text) {
    reply(kind).append(text);
  }

  /** Replies with maps, lists and scalars. */
  default void replyJson(ReplyKind kind, Object value) {
    Json.write(value, reply(kind));
  }
}
