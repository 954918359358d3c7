package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.ForwardingProcedure;
import io.github.mcpgraft.internal.call.Operation;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.host.Denial;

/** A call up to its guards, so that no user is asked to confirm what they would refuse. */
final class Precheck extends ForwardingProcedure {
  private final Operation rehearsal;

  /** {@code rehearsal} asks the proxy's guards, and is null if the hooks make every check. */
  Precheck(Procedure tool, Operation rehearsal) {
    super(tool);
    this.rehearsal = rehearsal;
  }

  @Override
  public Object invoke(Call call) throws Throwable {
    if (rehearsal != null) {
      rehearsal.run(call);
    }
    return null;
  }

  @Override
  public void render(Call call, Object result) {
    call.replyJson(Call.ReplyKind.JSON, true);
  }

  @Override
  public void fail(Call call, Throwable failure) {
    if (Denial.is(failure)) {
      super.fail(call, failure);
    } else {
      // The call itself will meet it again, and report it.
      render(call, null);
    }
  }
}
