package bench;

import java.math.BigDecimal;
import lombok.Data;

/** The bean of the four main workloads. */
@Data
public class Order {
  private String orderNo;
  private String status;
  private BigDecimal amount;
  private String receiverName;
  private String receiverPhone;
}
