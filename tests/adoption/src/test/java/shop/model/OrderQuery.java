package shop.model;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.Map;

public class OrderQuery {
  /** 收货人姓名 */
  public String receiver;

  public String orderBy;
  public Map<String, Object> params;
  @JsonIgnore public String tenant;

  public void setReceiver(String receiver) {
    this.receiver = receiver;
  }
}
