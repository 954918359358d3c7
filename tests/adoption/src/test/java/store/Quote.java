package store;

import io.github.mcpgraft.ToolParam;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;

/** An argument with every kind of property. */
public class Quote {
  @ToolParam(description = "Who asks")
  public Customer customer;

  public List<Line> lines;
  public Map<String, Integer> discounts;
  public Priority priority;
  public Boolean gift;
  public LocalDate due;
  public LocalDateTime pickUp;
  public Instant askedAt;
  public String remark;
  public byte[] logo;

  public enum Priority {
    LOW,
    HIGH
  }

  public static class Customer {
    @ToolParam(description = "As on the invoice")
    public String name;

    public Address address;
  }

  public static class Address {
    public String city;
  }

  public static class Line {
    public String sku;
    public BigDecimal price;
  }
}
