package bench;

import io.github.mcpgraft.Tool;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The methods behind the workloads for the host's mapper, queries and files. */
public class Tools {
  private static final byte[] MEGABYTE = new byte[1_000_000];

  @Tool(description = "List invoices", readOnly = true)
  public List<Invoice> listInvoices(int count) {
    return Invoice.list(count);
  }

  @Tool(description = "Sum invoices", readOnly = true)
  public String importInvoices(List<Invoice> invoices) {
    return Invoice.sum(invoices);
  }

  @Tool(description = "List orders", readOnly = true)
  public List<Order> listOrders(int count) {
    return Orders.list(count);
  }

  @Tool(description = "Give a file", readOnly = true)
  public InputStream export(int megabytes) {
    Stream<InputStream> parts = Stream.generate(() -> new ByteArrayInputStream(MEGABYTE));
    return new SequenceInputStream(
        Collections.enumeration(parts.limit(megabytes).collect(Collectors.toList())));
  }

  @Tool(description = "Count a file's bytes", readOnly = true)
  public String measure(InputStream file) throws IOException {
    byte[] part = new byte[8192];
    long size = 0;
    for (int count = 0; count >= 0; count = file.read(part)) {
      size += count;
    }
    return Long.toString(size);
  }

  public Order find(String orderNo) {
    return Orders.get(orderNo);
  }
}
