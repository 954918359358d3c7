package training;

import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpResource;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.StdioServerTransport;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.ToolParam;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** A service with the usual kinds of argument and result. It shares nothing with the benchmark. */
public final class Clinic {
  /** Serves on stdio. */
  public static void main(String[] args) {
    on(new StdioServerTransport()).register().start();
  }

  static McpServer.Builder on(ServerTransport transport) {
    return McpServer.sync(transport).tools(new Clinic()).rateLimit(10_000_000);
  }

  /** Small in, small out. */
  @Tool(description = "One visit", readOnly = true)
  public Visit visit(long id, @ToolParam(required = false) String note) {
    Visit visit = new Visit();
    visit.id = id;
    visit.reason = note == null ? "Yearly \"check-up\"" : note;
    visit.fee = BigDecimal.valueOf(id, 2);
    visit.day = LocalDate.ofEpochDay(id % 20_000);
    return visit;
  }

  /** Structured content. */
  @Tool(description = "One visit", readOnly = true, structured = true)
  public Visit latestVisit(String petName) {
    return visit(petName.length(), petName);
  }

  /** A large result. */
  @Tool(description = "Past visits", readOnly = true)
  public List<Visit> history(int years) {
    return Collections.nCopies(years * 12, visit(years, null));
  }

  /** Large arguments. */
  @Tool(description = "Count visits", readOnly = true)
  public int countVisits(List<Visit> visits, Map<String, Integer> rooms) {
    return visits.size();
  }

  /** A streamed reply. */
  @Tool(description = "Send reminders", readOnly = true)
  public String remind(McpContext context) {
    for (int sent = 1; sent <= 4; sent++) {
      context.progress(sent, 4, null);
    }
    return "sent";
  }

  /** A resource. */
  @McpResource(uri = "clinic://hours", description = "Opening hours")
  public String hours() {
    return String.join("\n", Collections.nCopies(400, "Monday to Friday, from eight to six"));
  }

  /** How a visit went. */
  public enum Outcome {
    HEALTHY,
    TREATED
  }

  /** A bean of many types. */
  public static final class Visit {
    public long id;
    public String reason;
    public String vet;
    public Outcome outcome;
    public BigDecimal fee;
    public double weight;
    public Integer room;
    public boolean paid;
    public LocalDate day;
    public LocalDateTime booked;
    public List<String> tags;
    public Visit followUp;
  }
}
