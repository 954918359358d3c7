package io.github.mcpgraft.internal.call;

/** A call that can have the engine make a request to one of the application's endpoints. */
public interface EndpointCall {
  /** What the engine made of the endpoint's answer. */
  final class Outcome {
    public final Call.ReplyKind kind;
    public final byte[] bytes;

    public Outcome(Call.ReplyKind kind, byte[] bytes) {
      this.kind = kind;
      this.bytes = bytes;
    }
  }

  /** Blocks until the answer has come. Both are JSON, and any thread may call it. */
  Outcome exchange(byte[] plan, byte[] request);

  /** Runs a task on one of the server's workers. */
  void execute(Runnable task);
}
