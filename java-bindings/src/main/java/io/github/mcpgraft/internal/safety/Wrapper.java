package io.github.mcpgraft.internal.safety;

import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Procedure;

/** A procedure that leaves to another the steps that it does not change. */
abstract class Wrapper implements Procedure {
  private final Procedure inner;

  Wrapper(Procedure inner) {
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
  public final void fail(Call call, Throwable failure) {
    inner.fail(call, failure);
  }
}
