package io.github.mcpgraft.internal.call;

/** A procedure that leaves to another the steps that it does not change. */
public abstract class ForwardingProcedure implements Procedure {
  private final Procedure inner;

  /** Forwards to {@code inner}. */
  protected ForwardingProcedure(Procedure inner) {
    this.inner = inner;
  }

  @Override
  public Object invoke(Call call) throws Throwable {
    return inner.invoke(call);
  }

  @Override
  public void render(Call call, Object result) throws Throwable {
    inner.render(call, result);
  }

  @Override
  public void fail(Call call, Throwable failure) {
    inner.fail(call, failure);
  }
}
