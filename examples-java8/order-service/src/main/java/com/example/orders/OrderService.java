package com.example.orders;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.sql.DataSource;
import org.h2.jdbcx.JdbcConnectionPool;

/** The service that was there before: plain JDBC, and nothing of MCP. */
public class OrderService {
  private final DataSource database;

  public OrderService(DataSource database) {
    this.database = database;
  }

  /** A service on an embedded database of sample orders. */
  public static OrderService withSampleData() throws SQLException {
    DataSource database = JdbcConnectionPool.create("jdbc:h2:mem:orders", "sa", "");
    try (Connection connection = database.getConnection();
        Statement statement = connection.createStatement()) {
      statement.execute("RUNSCRIPT FROM 'classpath:orders.sql' CHARSET 'UTF-8'");
    }
    return new OrderService(database);
  }

  public Optional<OrderInfo> find(String orderNo) {
    return query("SELECT * FROM orders WHERE order_no = ?", orderNo).stream().findFirst();
  }

  public List<OrderInfo> recent(String customerId, int days) {
    return query(
        "SELECT * FROM orders WHERE customer_id = ? AND placed_on >= ? ORDER BY placed_on DESC",
        customerId,
        LocalDate.now().minusDays(days));
  }

  private List<OrderInfo> query(String sql, Object... values) {
    try (Connection connection = database.getConnection();
        PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < values.length; i++) {
        statement.setObject(i + 1, values[i]);
      }
      List<OrderInfo> orders = new ArrayList<>();
      for (ResultSet row = statement.executeQuery(); row.next(); ) {
        orders.add(toOrder(row));
      }
      return orders;
    } catch (SQLException e) {
      throw new IllegalStateException("The order query failed", e);
    }
  }

  private static OrderInfo toOrder(ResultSet row) throws SQLException {
    OrderInfo order = new OrderInfo();
    order.setOrderNo(row.getString("order_no"));
    order.setStatus(OrderInfo.Status.valueOf(row.getString("status")));
    order.setAmount(row.getBigDecimal("amount"));
    order.setReceiverName(row.getString("receiver_name"));
    order.setReceiverPhone(row.getString("receiver_phone"));
    order.setPlacedOn(row.getObject("placed_on", LocalDate.class));
    return order;
  }
}
