package shop.service;

import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import org.springframework.stereotype.Service;
import shop.model.Order;
import shop.model.OrderQuery;
import shop.model.Reply;

@Service
public class OrderServiceImpl implements OrderService {
  static {
    System.err.println("OrderServiceImpl is initialised");
  }

  private final CounterMapper counter = () -> 1;

  interface CounterMapper {
    int updateCounter();
  }

  @Override
  public Order get(String orderNo) {
    return new Order(orderNo, "19.90");
  }

  @Override
  public List<Order> list(OrderQuery query, int pageSize) {
    return Arrays.asList(new Order(query.receiver + "/" + pageSize, "1"));
  }

  @Override
  public List<Order> list() {
    return Arrays.asList(get("1"), get("2"));
  }

  @Override
  public Order findLargest() {
    return get("9");
  }

  @Override
  public Order findAudited() {
    return get("8");
  }

  @Override
  public List<Order> findSorted(String orderBy) {
    return list();
  }

  @Override
  public Reply<Order> findWrapped() {
    return new Reply<>();
  }

  @Override
  public int getNextNumber() {
    IntSupplier next = () -> advance();
    return next.getAsInt();
  }

  private int advance() {
    return counter.updateCounter();
  }

  @Override
  public int countForReport() {
    return 2;
  }

  @Override
  public void update(Order order) {
    throw new AssertionError("A draft must not write");
  }

  @Override
  public int delete(String orderNo) {
    throw new AssertionError("A draft must not write");
  }
}
