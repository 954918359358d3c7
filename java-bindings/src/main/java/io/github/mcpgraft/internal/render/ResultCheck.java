package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.Caller;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.ForwardingProcedure;
import io.github.mcpgraft.internal.call.Procedure;
import java.util.Arrays;
import java.util.Collection;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.StreamSupport;

/** Withholds a result that is not for this caller. What cannot be checked is withheld too. */
public final class ResultCheck<T> extends ForwardingProcedure {
  private static final int MAX_DEPTH = 64;

  private final Class<T> type;
  private final BiPredicate<Caller, ? super T> check;

  /** Checks each {@code type} that {@code inner} returns. */
  public ResultCheck(Procedure inner, Class<T> type, BiPredicate<Caller, ? super T> check) {
    super(inner);
    this.type = type;
    this.check = check;
  }

  @Override
  public void render(Call call, Object result) throws Throwable {
    Caller caller = call.context().caller();
    Consumer<Object> examine = value -> examine(caller, value, MAX_DEPTH);
    if (type.isInstance(result)) {
      examine.accept(result);
      super.render(call, result);
      return;
    }
    Pending pending = new Pending(examine, type, call.attached(Pending.class));
    call.attach(Pending.class, pending);
    super.render(call, result);
    if (!pending.applied) {
      // Throwing discards the reply.
      examine.accept(result);
    }
  }

  private void examine(Caller caller, Object value, int depth) {
    Object items = value instanceof Object[] ? Arrays.asList((Object[]) value) : value;
    if (type.isInstance(value)) {
      if (!check.test(caller, type.cast(value))) {
        throw withheld();
      }
    } else if (value instanceof Optional) {
      examine(caller, ((Optional<?>) value).orElse(null), depth - 1);
    } else if (items instanceof Collection && depth > 0) {
      ((Collection<?>) items).forEach(item -> examine(caller, item, depth - 1));
    } else if (value != null) {
      Log.MAIN.warn(
          String.format(
              "A result was withheld: checkResult expects %s but got %s. Give it that class.",
              type.getName(), value.getClass().getName()));
      throw withheld();
    }
  }

  private static ToolException withheld() {
    return new ToolException("The call ran, but this caller may not see its result.");
  }

  /** A call's checks, waiting for the renderer to open the result's envelopes and pages. */
  public static final class Pending {
    private final Consumer<Object> examine;
    private final Class<?> type;
    private final Pending outer;
    private boolean applied;

    private Pending(Consumer<Object> examine, Class<?> type, Pending outer) {
      this.examine = examine;
      this.type = type;
      this.outer = outer;
    }

    /** Checks a payload or a page's rows, and returns what is to be rendered in their place. */
    public Object applyTo(Object payload) {
      Object value = outer == null ? payload : outer.applyTo(payload);
      applied = true;
      if (!(value instanceof Iterable) || value instanceof Collection || type.isInstance(value)) {
        examine.accept(value);
        return value;
      }
      // It may be endless, or readable only once, so each item is checked as it is rendered.
      return new Iterable<Object>() {
        @Override
        public Iterator<Object> iterator() {
          return StreamSupport.stream(((Iterable<?>) value).spliterator(), false)
              .<Object>map(item -> item)
              .peek(examine)
              .iterator();
        }

        @Override
        public void forEach(Consumer<? super Object> action) {
          ((Iterable<?>) value).forEach(examine.andThen(action));
        }
      };
    }
  }
}
