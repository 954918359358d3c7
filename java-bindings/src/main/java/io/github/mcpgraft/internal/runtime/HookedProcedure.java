package io.github.mcpgraft.internal.runtime;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.CallInvocation;
import io.github.mcpgraft.internal.call.Operation;
import io.github.mcpgraft.internal.call.Procedure;
import io.github.mcpgraft.internal.render.Failures;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;

/**
 * Runs a procedure inside the around-call hooks, and again inside them when its stage completes.
 */
public final class HookedProcedure implements Operation {
  private final String name;
  private final boolean readOnly;
  private final Procedure procedure;
  private final AroundCall[] hooks;
  private final StageTimeouts stages;
  private final boolean givesUp;

  /** The hooks are given outermost first. */
  public HookedProcedure(
      EntrySpec entry,
      boolean readOnly,
      Procedure procedure,
      List<AroundCall> hooks,
      StageTimeouts stages) {
    name = entry.name;
    this.readOnly = readOnly;
    this.procedure = procedure;
    this.hooks = hooks.toArray(new AroundCall[0]);
    this.stages = stages;
    // Under runOnceWithin, giving a stage up would let a retry run beside it.
    givesUp = !entry.policy.has("repeatWindow");
  }

  @Override
  public void run(Call call) {
    new Pass((NativeCall) call).run();
  }

  /** One way down through the hooks and back. */
  private class Pass implements CallInvocation {
    final NativeCall call;
    private int nextHook;
    private boolean reached;
    private CompletionStage<?> pending;

    Pass(NativeCall call) {
      this.call = call;
    }

    Object produce() throws Throwable {
      return procedure.invoke(call);
    }

    /** What to report when a hook fails before the procedure is reached. */
    Throwable stoppedBy(Throwable refusal) {
      return refusal;
    }

    final void run() {
      try {
        proceed();
        if (pending != null) {
          call.resumeAfter(
              stages.watch(pending, call, givesUp),
              (result, failure) -> resumed(result, failure).run());
        } else if (!call.hasReply()) {
          throw new IllegalStateException(
              reached
                  ? "The call failed, and an around-call hook hid the cause."
                  : "An around-call hook did not let the call proceed.");
        }
      } catch (Throwable failure) {
        procedure.fail(call, reached ? failure : stoppedBy(failure));
      }
    }

    private Pass resumed(Object result, Throwable failure) {
      return new Pass(call) {
        @Override
        Object produce() throws Throwable {
          if (failure == null) {
            return result;
          }
          boolean wrapped = failure instanceof CompletionException && failure.getCause() != null;
          throw wrapped ? failure.getCause() : failure;
        }

        @Override
        Throwable stoppedBy(Throwable refusal) {
          // The method has run, so a hook's "denied" would invite the caller to repeat a write.
          return new Failures.Unsendable(refusal);
        }
      };
    }

    @Override
    public final void proceed() throws Throwable {
      int position = nextHook++;
      try {
        enter(position);
      } finally {
        // A hook that tries again must meet the hook that refused it, not the one after.
        nextHook = position;
      }
    }

    private void enter(int position) throws Throwable {
      if (position < hooks.length) {
        hooks[position].around(this);
      } else if (reached) {
        throw new IllegalStateException("An around-call hook called proceed() twice.");
      } else {
        reached = true;
        finish(produce());
      }
    }

    private void finish(Object result) throws Throwable {
      if (result instanceof CompletionStage) {
        pending = (CompletionStage<?>) result;
        return;
      }
      try {
        procedure.render(call, result);
      } catch (Throwable failure) {
        call.discardReply();
        throw failure;
      }
    }

    @Override
    public final Call call() {
      return call;
    }

    @Override
    public final String name() {
      return name;
    }

    @Override
    public final boolean readOnly() {
      return readOnly;
    }

    @Override
    public final String callerName() {
      return call.callerName();
    }

    @Override
    public final String traceParent() {
      return call.traceParent();
    }

    @Override
    public final McpContext context() {
      return call.context();
    }

    @Override
    public final <T> T hostObject(Class<T> type) {
      return call.exchange() == null ? null : call.exchange().unwrap(type);
    }
  }
}
