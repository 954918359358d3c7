package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

/**
 * The items of a reactive publisher. Each is requested only when the one before has been rendered,
 * so the result's budget bounds even an endless publisher.
 */
final class Published implements Iterator<Object>, InvocationHandler {
  static final String MONO = "reactor.core.publisher.Mono";
  static final String[] PUBLISHERS = {
    "org.reactivestreams.Publisher", "java.util.concurrent.Flow$Publisher"
  };

  /** An item, nothing at the end, or a failure. */
  private final BlockingQueue<Object> signals = new LinkedBlockingQueue<>();

  private volatile Subscription subscription;
  private volatile boolean cancelled;
  private boolean started;
  private Optional<?> next;

  private Published() {}

  /**
   * Subscribes, and waits for the first signal, so that an early error is the call's own failure.
   */
  static Stream<Object> subscribe(Call call, Object publisher) {
    Published items = new Published();
    call.context().onCancel(items::abandon);
    Class<?> declared = Reflect.supertype(publisher.getClass(), PUBLISHERS);
    Class<?> type = Reflect.load(declared.getName().replace("Publisher", "Subscriber"), declared);
    Object subscriber = Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, items);
    Reflect.invoke(Reflect.method(declared, "subscribe", type), publisher, subscriber);
    try {
      items.hasNext();
    } catch (Failed early) {
      throw Reflect.rethrow(early.getCause());
    }
    return StreamSupport.stream(
            Spliterators.spliteratorUnknownSize(items, Spliterator.ORDERED), false)
        .onClose(items::cancel);
  }

  private static ToolException cancellation() {
    return new ToolException(
        "It was cancelled before it had finished. Check its effect before calling it again.");
  }

  @Override
  public Object invoke(Object subscriber, Method method, Object[] arguments) throws Exception {
    switch (method.getName()) {
      case "onSubscribe":
        subscription = new Subscription(method.getParameterTypes()[0], arguments[0]);
        if (cancelled) {
          subscription.cancel();
        } else {
          subscription.requestOne();
        }
        return null;
      case "onNext":
        signals.add(Optional.of(arguments[0]));
        return null;
      case "onError":
        signals.add(new Failed((Throwable) arguments[0]));
        return null;
      case "onComplete":
        signals.add(Optional.empty());
        return null;
      default:
        return method.invoke(this, arguments);
    }
  }

  @Override
  public boolean hasNext() {
    if (next == null) {
      if (started) {
        subscription.requestOne();
      }
      started = true;
      next = take();
    }
    return next.isPresent();
  }

  private Optional<?> take() {
    Object signal;
    try {
      signal = signals.take();
    } catch (InterruptedException interrupted) {
      Thread.currentThread().interrupt();
      cancel();
      throw cancellation();
    }
    if (signal instanceof Throwable) {
      throw Reflect.rethrow((Throwable) signal);
    }
    return (Optional<?>) signal;
  }

  @Override
  public Object next() {
    if (!hasNext()) {
      throw new NoSuchElementException();
    }
    Object item = next.get();
    next = null;
    return item;
  }

  private void abandon() {
    signals.add(cancellation());
    cancel();
  }

  private void cancel() {
    cancelled = true;
    if (subscription != null) {
      subscription.cancel();
    }
  }

  /** The publisher's own failure, as opposed to one in rendering its items. */
  static final class Failed extends CompletionException {
    private static final long serialVersionUID = 1L;

    Failed(Throwable cause) {
      super(cause);
    }
  }

  private static final class Subscription {
    private final Method request;
    private final Method cancel;
    private final Object target;

    Subscription(Class<?> type, Object target) {
      request = Reflect.method(type, "request", long.class);
      cancel = Reflect.method(type, "cancel");
      this.target = target;
    }

    void requestOne() {
      Reflect.invoke(request, target, 1L);
    }

    void cancel() {
      Reflect.invoke(cancel, target);
    }
  }
}
