package io.github.mcpgraft.protocol;

import io.github.mcpgraft.Catalogue;
import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpPrompt;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;
import io.github.mcpgraft.ToolResult;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;

/** A little of everything that the protocol offers. The manual quotes it. */
public class Shop {
  static final int TOOLS = 7;

  private final Semaphore cancellations = new Semaphore(0);
  volatile Catalogue catalogue;

  /** How a reply sounds. */
  public enum Tone {
    FORMAL,
    FRIENDLY,
    CURT
  }

  /** Why goods come back. */
  public enum Reason {
    DAMAGED,
    UNWANTED
  }

  /** What the user is asked. */
  public static class Refund {
    public Reason reason;
    public int quantity;
  }

  /** An order. */
  public static class Order {
    public String orderNo;
    public String status = "已发货";
    public String password = "never shown";
  }

  private static Optional<Order> find(String orderNo) {
    Order order = new Order();
    order.orderNo = orderNo;
    return Optional.of(order).filter(found -> orderNo.startsWith("A"));
  }

  @McpResource(uri = "orders://{orderNo}", description = "One order")
  public Optional<Order> order(String orderNo) {
    return find(orderNo);
  }

  @McpPrompt(description = "Draft a reply to a customer")
  public String reply(@ToolParam(description = "Order number") String orderNo, Tone tone) {
    return "Write a " + tone + " reply about order " + orderNo + ".";
  }

  @Tool(description = "Refund part of an order", asks = true)
  public String refund(String orderNo, McpContext context) {
    Optional<Refund> answer = context.ask("What is coming back?", Refund.class);
    if (!answer.isPresent()) {
      return "The user did not want a refund.";
    }
    return pay(orderNo, answer.get());
  }

  private static String pay(String orderNo, Refund refund) {
    return "Refunded " + refund.quantity + " of " + orderNo + ": " + refund.reason;
  }

  @Tool(description = "Sum up the client's files", readOnly = true, asks = true)
  public String summarise(McpContext context) {
    List<String> roots = context.ask(Question.roots());
    return context.ask(Question.sample("Sum up " + roots, 100)) + " in " + roots;
  }

  @Tool(description = "Chart this month's sales", readOnly = true)
  public ToolResult chart() {
    return ToolResult.of(
        Content.image(drawChart(), "image/png"), Content.link("orders://A1", "best"));
  }

  private static byte[] drawChart() {
    return new byte[] {1, 2, 3};
  }

  @Tool(description = "Count the stock again", readOnly = true, task = true)
  public CompletionStage<Integer> recount() {
    return CompletableFuture.supplyAsync(this::countStock);
  }

  private int countStock() {
    return 42;
  }

  /** Runs until it is cancelled. */
  @Tool(description = "Export all orders", readOnly = true)
  public void export(McpContext context) throws InterruptedException {
    CountDownLatch stopped = new CountDownLatch(1);
    context.onCancel(stopped::countDown);
    context.progress(1, 100, "Reading orders");
    stopped.await();
    cancellations.release();
  }

  @Tool(description = "Wait until an export has been cancelled", readOnly = true)
  public String awaitCancellation() throws InterruptedException {
    cancellations.acquire();
    return "cancelled";
  }

  @Tool(description = "Ship an order")
  public void ship(String orderNo) {
    catalogue.resourceChanged("orders://" + orderNo);
  }
}
