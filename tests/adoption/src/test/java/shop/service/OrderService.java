package shop.service;

import java.util.List;
import shop.model.Order;
import shop.model.OrderQuery;
import shop.model.Reply;

public interface OrderService extends Finder<String, Order> {
  /**
   * Searches orders, "newest" first. See C:\\users\\orders.
   *
   * @param pageSize how many on a page
   */
  List<Order> list(OrderQuery query, int pageSize);

  List<Order> list();

  Order findLargest();

  Order findAudited();

  List<Order> findSorted(String orderBy);

  Reply<Order> findWrapped();

  int getNextNumber();

  int countForReport();

  void update(Order order);

  int delete(String orderNo);
}
