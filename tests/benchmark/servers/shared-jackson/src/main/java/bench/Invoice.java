package bench;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import lombok.Data;

/** A bean with a property that only the host's mapper can write and read. */
@Data
public class Invoice {
  private String invoiceNo;
  private String payer;
  private int lines;

  @JsonSerialize(using = AsAmount.class)
  @JsonDeserialize(using = FromAmount.class)
  private Long cents;

  static List<Invoice> list(int count) {
    List<Invoice> invoices = new ArrayList<>(count);
    for (int i = 0; i < count; i++) {
      Invoice invoice = new Invoice();
      invoice.invoiceNo = "INV" + i;
      invoice.payer = "Sample Trading";
      invoice.lines = i % 7;
      invoice.cents = 1000L + i;
      invoices.add(invoice);
    }
    return invoices;
  }

  static String sum(List<Invoice> invoices) {
    return Long.toString(invoices.stream().mapToLong(Invoice::getCents).sum());
  }

  /** Writes 1050 as "10.50". */
  public static class AsAmount extends JsonSerializer<Long> {
    @Override
    public void serialize(Long cents, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeString(BigDecimal.valueOf(cents, 2).toPlainString());
    }
  }

  /** Reads that again. */
  public static class FromAmount extends JsonDeserializer<Long> {
    @Override
    public Long deserialize(JsonParser in, DeserializationContext context) throws IOException {
      return new BigDecimal(in.getText()).movePointRight(2).longValueExact();
    }
  }
}
