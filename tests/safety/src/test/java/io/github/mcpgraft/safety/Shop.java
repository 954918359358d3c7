package io.github.mcpgraft.safety;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Tool;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

/** The tools that this suite guards. */
public final class Shop {
  static final String ALICE_KEY = "sample-key-of-alice-0001";
  static final String BOB_KEY = "sample-key-of-bob-000002";

  final List<String> changes = new CopyOnWriteArrayList<>();
  final AtomicInteger held = new AtomicInteger();
  final CountDownLatch release = new CountDownLatch(1);

  /** An order, which belongs to the caller whose name its number starts with. */
  public static final class Order {
    public final String orderNo;
    public final String customer;

    Order(String orderNo) {
      this.orderNo = orderNo;
      this.customer = orderNo.split("-")[0];
    }

    public String getCustomer() {
      return customer;
    }
  }

  @Tool(description = "Names the caller", readOnly = true)
  public String whoAmI(McpContext context) {
    return context.caller().toString();
  }

  @Tool(description = "Gives one of the caller's attributes", readOnly = true)
  public String attribute(String name, McpContext context) {
    return context.caller().attribute(name);
  }

  @Tool(description = "Waits until the test lets it go", readOnly = true)
  public String hold(McpContext context) throws InterruptedException {
    held.incrementAndGet();
    try {
      release.await();
    } catch (InterruptedException e) {
      changes.add("interrupted");
      throw e;
    }
    changes.add(context.isCancelled() ? "cancelled" : "finished");
    return "released";
  }

  public Order getOrder(String orderNo) {
    return orderNo.isEmpty() ? null : new Order(orderNo);
  }

  public List<Order> getOrders(List<String> orderNos) {
    return orderNos.stream().map(Order::new).collect(Collectors.toList());
  }

  public String close(String orderNo) {
    changes.add("closed " + orderNo);
    return "closed " + orderNo;
  }

  public String signIn(String user, String password) {
    throw new IllegalArgumentException(password + " is not the password of " + user);
  }
}
