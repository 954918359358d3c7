package store;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.Content;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpPrompt;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Question;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.ToolParam;
import io.github.mcpgraft.ToolResult;
import java.io.InputStream;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** What the console's tests try. Sample data only. */
public class Store {
  private static final String MARKUP =
      "</script><img src=x onerror=\"window.ran=1\"><script>window.ran=1</script>";
  private static final String PIXEL =
      "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==";
  private static final String TREE =
      "{'type': 'object', 'properties': {'limit': {'type': ['integer', 'null'], 'default': 9007199254740993},"
          + " 'top': {'$ref': '#/$defs/node'}, 'constructor': {}}, '$defs': {'node': {'type': 'object',"
          + " 'properties': {'label': {'type': 'string'}, 'next': {'$ref': '#/$defs/node'}}}}}";

  private final List<String> written = new CopyOnWriteArrayList<>();
  private final Semaphore released = new Semaphore(0);

  public static class Order {
    public String orderNo;
    public String customer;
    public String status;
    public BigDecimal amount;
    public LocalDate placedOn;
  }

  public static class Refund {
    @ToolParam(description = "Why it comes back")
    public String reason;
  }

  /** For the tool file to name. */
  public static class Hours {
    public String today() {
      return "Nine to five";
    }
  }

  /** Adds the store's tools, resources and prompts, and the console. */
  public static McpServer.Builder offer(McpServer.Builder mcp) {
    return mcp.console()
        .queryTool()
        .noHostIdentity()
        .zone(ZoneOffset.UTC)
        .allowWrites("alice", "olga")
        .tools(new Store())
        .bean("hours", new Hours())
        .configure("echo", t -> t.mirror("number", "Number").mirror("label", "Label"))
        .configure("recount", t -> t.taskRequired())
        .tool(
            "tree",
            TREE.replace('\'', '"'),
            (arguments, context) -> arguments.toString(),
            t -> t.description("Has a hand-written schema").readOnly());
  }

  @Tool(description = "Find orders, newest first.", title = "Order search", readOnly = true)
  public List<Order> findOrders(
      @ToolParam(description = "How many rows", defaultValue = "200") int count,
      @ToolParam(description = "The last day", required = false) LocalDate until,
      @ToolParam(description = "Only this priority", required = false) Quote.Priority priority) {
    List<Order> orders = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      Order order = new Order();
      order.orderNo = "A" + (9000 - row);
      order.customer = "Sample customer " + (row * 7 % 12 + 1);
      order.status = new String[] {"NEW", "PAID", "SHIPPED"}[row * row % 5 % 3];
      order.amount = BigDecimal.valueOf(1990 + row * 7310L % 90000, 2);
      order.placedOn = (until == null ? LocalDate.of(2027, 1, 15) : until).minusDays(row / 3);
      orders.add(order);
    }
    return orders;
  }

  @Tool(description = "Price an order", readOnly = true)
  public Quote quote(Quote quote) {
    return quote;
  }

  @Tool(description = "Tell what arrived", readOnly = true)
  public String echo(
      @ToolParam(required = false) String label,
      @ToolParam(defaultValue = "9007199254740993") long number) {
    return number + " " + (label == null ? null : "<" + label + ">");
  }

  @Tool(description = "The newest order", readOnly = true, structured = true)
  public Order newestOrder() {
    return findOrders(1, null, null).get(0);
  }

  @Tool(description = "A chart, a jingle and a label", readOnly = true)
  public ToolResult media() {
    return ToolResult.of(
        Content.image(Base64.getDecoder().decode(PIXEL), "image/png"),
        Content.audio(oneSilentSecond(), "audio/wav"),
        Content.resource("labels://A1/label.bin", "application/x-label", new byte[] {0, -1, 7}),
        Content.link("notes://terms", "terms"));
  }

  @Tool(description = "Give a file back", readOnly = true)
  public InputStream copyFile(InputStream file) {
    return file;
  }

  @Tool(description = "Book an entry", writes = true)
  public String book(String entry) {
    written.add(entry);
    return "Booked " + entry;
  }

  @Tool(description = "Book an entry, slowly", writes = true)
  public String bookSlowly(String entry, McpContext context) throws InterruptedException {
    context.progress(1, 2, "waiting");
    return released.tryAcquire(1, TimeUnit.MINUTES) ? book(entry) : "Never released";
  }

  @Tool(description = "Let a slow booking end", readOnly = true)
  public void release() {
    released.release();
  }

  @Tool(description = "How often an entry was written", readOnly = true)
  public int timesWritten(String entry) {
    return Collections.frequency(written, entry);
  }

  @Tool(description = "Close an order", destructive = true)
  public String closeOrder(String entry) {
    return book(entry);
  }

  @Tool(description = "Delete a draft", destructive = true)
  public String deleteDraft(int draft) {
    if (draft == 0) {
      throw new ToolException("No such draft");
    }
    return "Deleted";
  }

  @Tool(description = "Refund an order", writes = true, asks = true)
  public String refund(McpContext context) {
    return context.ask("What is wrong?", Refund.class).map(it -> book(it.reason)).orElse("Kept");
  }

  @Tool(description = "Ask twice", readOnly = true, asks = true)
  public String survey(McpContext context) {
    String first = context.ask("First?", Refund.class).map(it -> it.reason).orElse("none");
    return first + ", " + context.ask("Second?", Refund.class).map(it -> it.reason).orElse("none");
  }

  @Tool(description = "Count the stock again. 盘点仓库的库存", readOnly = true, asks = true)
  public String recount(McpContext context) {
    return context.ask(Question.yesOrNo("Count all shelves?")) ? "All counted" : "One counted";
  }

  @Tool(description = "Link an account", readOnly = true, asks = true)
  public String linkAccount(String page, McpContext context) {
    return context.ask(Question.visit("Sign in there", page)) ? "Linked" : "Not linked";
  }

  @Tool(description = MARKUP, readOnly = true)
  public List<Object> markup() {
    return Collections.singletonList(Collections.singletonMap(MARKUP, MARKUP));
  }

  @Tool(description = "For accountants", readOnly = true, scopes = "accounts")
  public String ledger() {
    return "ledger";
  }

  @McpResource(uri = "notes://terms", description = "The terms of sale")
  public String terms() {
    return "Thirty days";
  }

  @McpResource(uri = "shelves://{shelf}", description = "One shelf")
  public String shelf(String shelf) {
    return "Shelf " + shelf;
  }

  @McpPrompt(description = "Draft a reply")
  public String reply(
      @ToolParam(description = "Order number") String orderNo, Quote.Priority priority) {
    return "Write about " + orderNo + ", " + priority;
  }

  private static byte[] oneSilentSecond() {
    ByteBuffer wave = ByteBuffer.allocate(44 + 16000).order(ByteOrder.LITTLE_ENDIAN);
    wave.put("RIFF".getBytes(UTF_8)).putInt(36 + 16000).put("WAVEfmt ".getBytes(UTF_8)).putInt(16);
    wave.putShort((short) 1).putShort((short) 1).putInt(8000).putInt(16000);
    wave.putShort((short) 2).putShort((short) 16).put("data".getBytes(UTF_8)).putInt(16000);
    return wave.array();
  }
}
