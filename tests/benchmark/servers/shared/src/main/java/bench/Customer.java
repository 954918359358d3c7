package bench;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import lombok.Data;

/** A 40-field entity with dates, nesting and Chinese text. */
@Data
public class Customer {
  private Long id;
  private String name;
  private String nickname;
  private String email;
  private String phone;
  private String company;
  private String department;
  private String position;
  private String industry;
  private String channel;
  private String locale;
  private String currency;
  private String remark;
  private String createdBy;
  private String updatedBy;
  private Level level;
  private int age;
  private int points;
  private int orderCount;
  private Integer returnCount;
  private Integer version;
  private long visits;
  private double rating;
  private boolean active;
  private boolean subscribed;
  private Boolean verified;
  private BigDecimal balance;
  private BigDecimal creditLimit;
  private BigDecimal totalSpent;
  private BigDecimal discount;
  private LocalDate birthday;
  private LocalDate memberSince;
  private LocalDateTime lastLogin;
  private LocalDateTime lastOrder;
  private Date createdAt;
  private Date updatedAt;
  private Address billing;
  private Address shipping;
  private List<String> tags;
  private List<Order> recentOrders;

  public enum Level {
    BRONZE,
    SILVER,
    GOLD
  }

  @Data
  public static class Address {
    private String city;
    private String street;
    private String postcode;
  }

  static Customer sample(int i) {
    Customer customer = new Customer();
    customer.id = 1000L + i;
    customer.name = "示例客户" + i;
    customer.nickname = "小样";
    customer.email = "sample@example.com";
    customer.phone = "13800000000";
    customer.company = "示例贸易有限公司";
    customer.department = "采购部";
    customer.position = "经理";
    customer.industry = "零售";
    customer.channel = "WEB";
    customer.locale = "zh_CN";
    customer.currency = "CNY";
    customer.remark = "工作日送货，请提前电话联系。Leave at the \"front desk\".";
    customer.createdBy = "admin";
    customer.updatedBy = "admin";
    customer.level = Level.values()[i % 3];
    customer.age = 20 + i % 50;
    customer.points = i * 17;
    customer.orderCount = i % 90;
    customer.returnCount = i % 4;
    customer.version = 3;
    customer.visits = i * 1001L;
    customer.rating = 4.5;
    customer.active = true;
    customer.subscribed = i % 2 == 0;
    customer.verified = true;
    customer.balance = BigDecimal.valueOf(100_000 + i, 2);
    customer.creditLimit = BigDecimal.valueOf(5_000_000, 2);
    customer.totalSpent = BigDecimal.valueOf(987_654 + i, 2);
    customer.discount = BigDecimal.valueOf(95, 2);
    customer.birthday = LocalDate.of(1990, 1, 1).plusDays(i);
    customer.memberSince = LocalDate.of(2020, 6, 1);
    customer.lastLogin = LocalDateTime.of(2025, 1, 15, 9, 30, 15).plusMinutes(i);
    customer.lastOrder = LocalDateTime.of(2025, 1, 14, 18, 5, 1);
    customer.createdAt = new Date(1_600_000_000_000L + i * 1000L);
    customer.updatedAt = new Date(1_736_900_000_000L);
    customer.billing = address("示例路" + i + "号");
    customer.shipping = address("样板街8号");
    customer.tags = Arrays.asList("新客", "华东", "priority");
    customer.recentOrders = Orders.list(2);
    return customer;
  }

  private static Address address(String street) {
    Address address = new Address();
    address.city = "上海市";
    address.street = street;
    address.postcode = "200000";
    return address;
  }
}
