package shop.model;

import java.math.BigDecimal;

/** A customer's order. */
public class Order {
  /** The number on the receipt. */
  public String orderNo;

  public BigDecimal amount;

  public Order() {}

  public Order(String orderNo, String amount) {
    this.orderNo = orderNo;
    this.amount = new BigDecimal(amount);
  }
}
