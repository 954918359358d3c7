package io.github.mcpgraft.values;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.testing.InProcessClient;
import java.lang.management.ManagementFactory;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import lombok.Data;

/** Times the registration of 1,000 tools on a cold JVM, and then binding and rendering. */
public final class ValuesBenchmark {
  private static final int TOOLS = 1000;
  private static final int BEANS = 200;
  private static final int ORDERS = 500;
  private static final int CALLS = 4000;

  private ValuesBenchmark() {}

  @Data
  static class Order {
    private String orderNo;
    private String status;
    private BigDecimal amount;
    private String receiverName;
    private String receiverPhone;
  }

  /** Notes when each method runs, so that a hook can time what comes before and after it. */
  static class Orders {
    final List<Order> all = new ArrayList<>();
    long ranAt;
    long before;
    long after;
    long allocated;

    @Tool(description = "Many out", readOnly = true)
    public List<Order> listOrders() {
      ranAt = System.nanoTime();
      return all;
    }

    @Tool(description = "Many in", readOnly = true)
    public int importOrders(List<Order> orders) {
      ranAt = System.nanoTime();
      return orders.size();
    }

    @Tool(description = "One out", readOnly = true)
    public Order getOrder(String orderNo) {
      ranAt = System.nanoTime();
      return all.get(0);
    }
  }

  /** Prints one line for each figure. */
  public static void main(String[] arguments) throws Exception {
    register();
    Orders orders = new Orders();
    for (int i = 0; i < ORDERS; i++) {
      Order order = new Order();
      order.setOrderNo(Long.toString(20250115001L + i));
      order.setStatus("SHIPPED");
      order.setAmount(BigDecimal.valueOf(19_900 + i, 2));
      order.setReceiverName("张三");
      order.setReceiverPhone("13800000000");
      orders.all.add(order);
    }
    InProcessClient client = new InProcessClient();
    try (McpServer server = timed(McpServer.sync(client), orders).register()) {
      server.start();
      String many = "{\"orders\":" + client.call("listOrders", "{}").text() + "}";
      time(client, orders, "listOrders", "{}");
      time(client, orders, "importOrders", many);
      time(client, orders, "getOrder", "{\"orderNo\":\"20250115001\"}");
    }
  }

  private static McpServer.Builder timed(McpServer.Builder builder, Orders orders) {
    com.sun.management.ThreadMXBean threads =
        (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
    return builder
        .allowAnonymous()
        .rateLimit(1_000_000)
        .tools(orders)
        .aroundCall(
            call -> {
              long heap = threads.getThreadAllocatedBytes(Thread.currentThread().getId());
              long start = System.nanoTime();
              call.proceed();
              orders.after = System.nanoTime() - orders.ranAt;
              orders.before = orders.ranAt - start;
              orders.allocated =
                  threads.getThreadAllocatedBytes(Thread.currentThread().getId()) - heap;
            });
  }

  private static void time(InProcessClient client, Orders orders, String tool, String arguments) {
    long[] binding = new long[CALLS];
    long[] rendering = new long[CALLS];
    for (int i = 0; i < CALLS * 2; i++) {
      if (client.call(tool, arguments).isError()) {
        throw new IllegalStateException(tool + " failed");
      }
      binding[i % CALLS] = orders.before;
      rendering[i % CALLS] = orders.after;
    }
    Arrays.sort(binding);
    Arrays.sort(rendering);
    System.out.printf(
        Locale.ROOT,
        "%s: median %.1f us to bind, %.1f us to render; %d bytes allocated%n",
        tool,
        binding[CALLS / 2] / 1e3,
        rendering[CALLS / 2] / 1e3,
        orders.allocated);
  }

  private static void register() throws Exception {
    Path directory = Files.createTempDirectory("values-benchmark");
    try {
      Object host =
          Compiled.load(directory, "Host", new GeneratedTypes(1, BEANS).source(), "-g")
              .newInstance();
      long start = System.nanoTime();
      McpServer.Builder builder = McpServer.sync(new InProcessClient()).allowAnonymous();
      for (int i = 0; i < TOOLS; i++) {
        builder.tool("tool" + i, host, "echo" + i % BEANS, t -> t.readOnly().description("Echo"));
      }
      McpServer server = builder.register();
      System.out.printf(
          Locale.ROOT,
          "register: %d tools over %d classes in %d ms%n",
          TOOLS,
          BEANS,
          (System.nanoTime() - start) / 1_000_000);
      server.close();
    } finally {
      try (Stream<Path> files = Files.walk(directory)) {
        files.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
      }
    }
  }
}
