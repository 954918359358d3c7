package com.example.orders;

import java.math.BigDecimal;
import java.time.LocalDate;

/** An ordinary JavaBean, which knows nothing of MCP. */
public class OrderInfo {
  public enum Status {
    PAID,
    SHIPPED,
    DELIVERED,
    CANCELLED
  }

  private String orderNo;
  private Status status;
  private BigDecimal amount;
  private String receiverName;
  private String receiverPhone;
  private LocalDate placedOn;

  public String getOrderNo() {
    return orderNo;
  }

  public void setOrderNo(String orderNo) {
    this.orderNo = orderNo;
  }

  public Status getStatus() {
    return status;
  }

  public void setStatus(Status status) {
    this.status = status;
  }

  public BigDecimal getAmount() {
    return amount;
  }

  public void setAmount(BigDecimal amount) {
    this.amount = amount;
  }

  public String getReceiverName() {
    return receiverName;
  }

  public void setReceiverName(String receiverName) {
    this.receiverName = receiverName;
  }

  public String getReceiverPhone() {
    return receiverPhone;
  }

  public void setReceiverPhone(String receiverPhone) {
    this.receiverPhone = receiverPhone;
  }

  public LocalDate getPlacedOn() {
    return placedOn;
  }

  public void setPlacedOn(LocalDate placedOn) {
    this.placedOn = placedOn;
  }
}
