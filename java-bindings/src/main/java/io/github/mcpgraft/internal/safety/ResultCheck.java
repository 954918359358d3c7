package io.github.mcpgraft.internal.safety;

import io.github.mcpgraft.Caller;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Log;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Procedure;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.StreamSupport;

/** Withholds a result that is not for this caller. What cannot be checked is withheld too. */
public final class ResultCheck<T> extends Wrapper {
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
    if (!passes(call.context().caller(), result, MAX_DEPTH)) {
      throw new ToolException("The call ran, but this caller may not see its result.");
    }
    super.render(call, result);
  }

  private boolean passes(Caller caller, Object value, int depth) {
    if (value == null || type.isInstance(value)) {
      return value == null || check.test(caller, type.cast(value));
    }
    if (value instanceof Optional) {
      return passes(caller, ((Optional<?>) value).orElse(null), depth - 1);
    }
    Object items = value instanceof Object[] ? Arrays.asList((Object[]) value) : value;
    if (items instanceof Iterable && depth > 0) {
      return StreamSupport.stream(((Iterable<?>) items).spliterator(), false)
          .allMatch(item -> passes(caller, item, depth - 1));
    }
    Log.MAIN.warn(
        "A result was withheld: checkResult expects "
            + type.getName()
            + " but got "
            + value.getClass().getName()
            + ". Give it that class.");
    return false;
  }
}
