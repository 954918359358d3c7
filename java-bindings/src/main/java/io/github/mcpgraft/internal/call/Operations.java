package io.github.mcpgraft.internal.call;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** The code that one server's engine can run, by number. */
public final class Operations {
  private final Map<Integer, Operation> byNumber = new ConcurrentHashMap<>();
  private final AtomicInteger lastNumber = new AtomicInteger();

  /** Gives an operation its number. */
  public int add(Operation operation) {
    int number = lastNumber.incrementAndGet();
    byNumber.put(number, operation);
    return number;
  }

  /** Null if it has been removed. */
  public Operation get(int number) {
    return byNumber.get(number);
  }

  public void remove(int number) {
    byNumber.remove(number);
  }
}
