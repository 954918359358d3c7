package io.github.mcpgraft.internal.call;

/** Interrupts a method whose call is cancelled, and never the thread's next piece of work. */
public final class Interruptible extends ForwardingProcedure {
  /** Watches each run of {@code inner}. */
  public Interruptible(Procedure inner) {
    super(inner);
  }

  @Override
  public Object invoke(Call call) throws Throwable {
    Run run = new Run();
    try {
      call.context().onCancel(run::interrupt);
      return super.invoke(call);
    } finally {
      run.end();
    }
  }

  private static final class Run {
    private Thread thread = Thread.currentThread();
    private boolean interrupted;

    synchronized void interrupt() {
      if (thread != null) {
        interrupted = true;
        thread.interrupt();
      }
    }

    synchronized void end() {
      thread = null;
      if (interrupted) {
        Thread.interrupted();
      }
    }
  }
}
