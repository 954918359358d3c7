package io.github.mcpgraft;

import java.util.Map;
import java.util.Optional;

/**
 * The current call. A parameter of this type stays out of the schema. Any thread may use it until
 * the call ends, and it behaves the same for every revision and transport.
 *
 * <pre>{@code
 * for (int i = 0; i < orders.size() && !context.isCancelled(); i++) {
 *   export(orders.get(i));
 *   context.progress(i + 1, orders.size(), null);
 * }
 * }</pre>
 */
public interface McpContext {
  /** The severity of a message for the client's log. */
  enum Level {
    /** Detail for finding faults. */
    DEBUG,
    /** Ordinary progress. */
    INFO,
    /** Normal, but worth attention. */
    NOTICE,
    /** Something that may become a failure. */
    WARNING,
    /** An operation failed. */
    ERROR,
    /** A part of the service failed. */
    CRITICAL,
    /** Someone must act at once. */
    ALERT,
    /** The service is unusable. */
    EMERGENCY
  }

  /** Who is calling. */
  Caller caller();

  /** A header of the current request, in any letter case; null if absent, and on stdio. */
  String header(String name);

  /** What the client program calls itself, which nobody has checked; null if it has not said. */
  String clientName();

  /**
   * The W3C trace context: whichever of {@code traceparent}, {@code tracestate} and {@code baggage}
   * the request has, in its {@code _meta} or else its headers.
   */
  Map<String, String> trace();

  /**
   * Reports progress, if the client asked for it. A value that is not above the last is dropped.
   *
   * @param total zero if unknown
   * @param message may be null
   */
  void progress(double done, double total, String message);

  /** Sends a message to the client's log, if the client wants that level. */
  void log(Level level, String message);

  /** Whether nobody waits for the result any more: the client cancelled, or time ran out. */
  boolean isCancelled();

  /** Runs an action once, on another thread, if the call is or gets cancelled. */
  void onCancel(Runnable action);

  /** Whether the client can answer questions of this kind. */
  boolean canAsk(Question<?> question);

  /**
   * Returns the answer to a question. Until the answer is there, this unwinds the method by
   * throwing an {@link Error}, and the method <b>runs again from its start</b> once the client has
   * answered. So ask before any side effect, and let that error pass.
   *
   * @throws IllegalStateException unless the tool, resource or prompt is declared as asking
   */
  <T> T ask(Question<T> question);

  /** Has the user fill in a bean, as {@link #ask(Question)} does; empty if they would not. */
  default <T> Optional<T> ask(String message, Class<T> type) {
    return ask(Question.form(message, type)).value();
  }

  /** Puts several questions in one round. After it, {@link #ask} has each answer at once. */
  void askTogether(Question<?>... questions);

  /**
   * Goes on as a task, if the client supports tasks and this is not one yet. It then unwinds as
   * {@link #ask} does, and the tool runs again as a task, with the answers given so far.
   */
  void becomeTask();

  /**
   * Lets a client that can resume streams hang up, and come back for the result. Useful behind a
   * proxy that limits how long a response may last.
   */
  void releaseStream();
}
