package bench;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;

/** The work behind the main workloads, the same for every Java server. */
public final class Orders {
  private Orders() {}

  public static Order get(String orderNo) {
    return order(orderNo, 0);
  }

  public static List<Order> list(int count) {
    List<Order> orders = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      orders.add(order(Long.toString(20250115001L + i), i));
    }
    return orders;
  }

  public static String sum(List<Order> orders) {
    BigDecimal sum = BigDecimal.ZERO;
    for (Order order : orders) {
      sum = sum.add(order.getAmount());
    }
    return sum.toPlainString();
  }

  /** Blocks as a database query would. */
  public static Order getSlowly(String orderNo) throws InterruptedException {
    Thread.sleep(20);
    return get(orderNo);
  }

  private static Order order(String orderNo, int index) {
    Order order = new Order();
    order.setOrderNo(orderNo);
    order.setStatus("SHIPPED");
    order.setAmount(BigDecimal.valueOf(19990 + index, 2));
    order.setReceiverName("Sample");
    order.setReceiverPhone("13800000000");
    return order;
  }
}
