package bench;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import lombok.Value;

/** The work behind the wide workloads. */
public final class Customers {
  /** Five million bytes of text, with a line break and quotes to escape in every hundred. */
  public static final String MANUAL =
      String.join("", Collections.nCopies(50_000, String.format("%-99s\n", "A \"sample\" line.")));

  private Customers() {}

  @Value
  public static class Envelope<T> {
    int code;
    String msg;
    T data;
  }

  public static List<Customer> list(int count) {
    List<Customer> customers = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      customers.add(Customer.sample(i));
    }
    return customers;
  }

  public static String sum(List<Customer> customers) {
    return customers.stream()
        .map(Customer::getBalance)
        .reduce(BigDecimal.ZERO, BigDecimal::add)
        .toPlainString();
  }

  public static Envelope<List<Map<String, Object>>> report(int count) {
    List<Map<String, Object>> rows = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Map<String, Object> row = new LinkedHashMap<>();
      row.put("region", "region-" + i);
      row.put("day", LocalDate.of(2025, 1, 15));
      row.put("orders", i);
      row.put("revenue", BigDecimal.valueOf(100_000 + i, 2));
      rows.add(row);
    }
    return new Envelope<>(200, "ok", rows);
  }
}
