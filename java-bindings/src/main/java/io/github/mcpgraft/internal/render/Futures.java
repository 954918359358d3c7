package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** Results that come later. Those that can call back become a stage, and hold no thread. */
public final class Futures {
  private static final String DEFERRED =
      "org.springframework.web.context.request.async.DeferredResult";
  private static final String TASK = "org.springframework.web.context.request.async.WebAsyncTask";
  private static final String[] LATER = {
    "java.util.concurrent.CompletionStage",
    "java.util.concurrent.Future",
    "java.util.concurrent.Callable",
    Published.MONO,
    DEFERRED,
    TASK
  };

  private Futures() {}

  /** The type that a future gives, or null if this is no future. */
  public static JavaType awaited(JavaType type) {
    Class<?> later = Reflect.supertype(type.raw, LATER);
    return later == null ? null : type.argument(later, 0);
  }

  /** A stage for a future that can call back; the value of one that cannot; else the result. */
  public static Object adapt(Call call, Object result) throws Exception {
    boolean isMono =
        result != null
            && result.getClass().getName().startsWith("reactor.")
            && Reflect.is(result.getClass(), Published.MONO);
    return isMono ? subscribe(call, result) : adapt(result);
  }

  private static CompletionStage<?> subscribe(Call call, Object mono) {
    CompletableFuture<?> stage = (CompletableFuture<?>) Reflect.call(mono, "toFuture");
    if (!stage.isDone()) {
      // That cancels the subscription too.
      call.context().onCancel(() -> stage.cancel(false));
    }
    return stage;
  }

  private static Object adapt(Object result) throws Exception {
    if (result == null || result instanceof CompletionStage) {
      return result;
    }
    if (result instanceof Future) {
      return listen((Future<?>) result);
    }
    if (result instanceof Callable) {
      return ((Callable<?>) result).call();
    }
    if (!result.getClass().getName().startsWith("org.springframework.web.")) {
      return result;
    }
    return Reflect.is(result.getClass(), TASK)
        ? adapt(Reflect.call(result, "getCallable"))
        : deferred(result);
  }

  private static Object listen(Future<?> future) throws Exception {
    CompletableFuture<Object> stage = new CompletableFuture<>();
    Runnable finish =
        () -> {
          try {
            stage.complete(future.get());
          } catch (Exception failure) {
            stage.completeExceptionally(failure);
          }
        };
    Method guava = Reflect.method(future.getClass(), "addListener", Runnable.class, Executor.class);
    if (future.isDone()) {
      return future.get();
    } else if (guava != null) {
      Reflect.invoke(guava, future, finish, (Executor) Runnable::run);
    } else if (Reflect.is(
        future.getClass(), "org.springframework.util.concurrent.ListenableFuture")) {
      callBack(future, "addCallback", value -> finish.run());
    } else {
      return future.get();
    }
    stage.whenComplete((value, failure) -> future.cancel(false));
    return stage;
  }

  private static Object deferred(Object result) {
    if (!Reflect.is(result.getClass(), DEFERRED)) {
      return result;
    }
    CompletableFuture<Object> stage = new CompletableFuture<>();
    callBack(
        result,
        "setResultHandler",
        value -> {
          if (value instanceof Throwable) {
            stage.completeExceptionally((Throwable) value);
          } else {
            stage.complete(value);
          }
        });
    return stage;
  }

  /** Registers a listener whose interface belongs to the host. */
  private static void callBack(Object source, String registrar, Consumer<Object> listener) {
    for (Method method : source.getClass().getMethods()) {
      if (method.getName().equals(registrar) && method.getParameterCount() == 1) {
        Class<?> type = method.getParameterTypes()[0];
        Object proxy =
            Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (self, called, arguments) -> {
                  if (called.getDeclaringClass() == Object.class) {
                    return called.invoke(listener, arguments);
                  }
                  listener.accept(arguments[0]);
                  return null;
                });
        Reflect.invoke(Reflect.open(method), source, proxy);
        return;
      }
    }
  }
}
