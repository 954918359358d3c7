package io.github.mcpgraft.values;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ServerTransport;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.support.RunningServer;
import io.github.mcpgraft.testing.InProcessClient;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Paths;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.LongSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;

/** Measures tool search on the public sets in a folder, and then queries over generated rows. */
public final class ContextBenchmark {
  private static final Logger LOG = Logger.getLogger("mcpgraft");
  private static final int TIMED_TOOLS = 2500;

  private ContextBenchmark() {}

  public static class Sale {
    public final long id;
    public final String region;
    public final BigDecimal amount;
    public final LocalDate day;
    public final String customer;

    Sale(int number) {
      id = number;
      region = "region " + number % 10;
      amount = BigDecimal.valueOf(number * 7919L % 100_000, 2);
      day = LocalDate.of(2026, 1, 1).plusDays(number % 365);
      customer = "customer " + number % 9973;
    }
  }

  /** Makes its rows as they are read, and notes the most memory that the engine holds meanwhile. */
  public static class Sales {
    int count;
    long mostHeld;
    LongSupplier held;

    private Sale sale(int number) {
      mostHeld = number % 1000 == 999 ? Math.max(mostHeld, held.getAsLong()) : mostHeld;
      return new Sale(number);
    }

    public Stream<Sale> stream() {
      return IntStream.range(0, count).mapToObj(this::sale);
    }

    public Page<Sale> page(Pageable page) {
      int from = (int) page.getOffset();
      IntStream numbers = IntStream.range(from, Math.min(count, from + page.getPageSize()));
      return new PageImpl<>(numbers.mapToObj(this::sale).collect(Collectors.toList()), page, count);
    }
  }

  public static void main(String[] arguments) throws IOException {
    LOG.setLevel(Level.SEVERE);
    for (SearchSet set : SearchSet.in(Paths.get(arguments[0]))) {
      measureRecall(set);
      if (set.tools.size() >= TIMED_TOOLS) {
        timeSearch(set, new InProcessClient());
        timeSearch(set, new HttpServerTransport(0));
      }
    }
    timeQueries(new InProcessClient());
    timeQueries(new HttpServerTransport(0));
  }

  private static McpServer.Builder builder(ServerTransport transport) {
    return McpServer.sync(transport).allowAnonymous().rateLimit(1_000_000).toolSearch().queryTool();
  }

  /** From a tool's name and arguments to the text of its result. */
  private static BinaryOperator<String> caller(ServerTransport transport, RunningServer running) {
    if (transport instanceof InProcessClient) {
      return (tool, arguments) -> ((InProcessClient) transport).call(tool, arguments).text();
    }
    Http http = running.client();
    return (tool, arguments) -> http.call(tool, arguments).text();
  }

  private static void measureRecall(SearchSet set) {
    InProcessClient client = new InProcessClient();
    McpServer.Builder builder = builder(client);
    set.addTo(builder, Integer.MAX_VALUE);
    double recall = 0;
    try (RunningServer running = new RunningServer(builder)) {
      for (int i = 0; i < set.queries.size(); i++) {
        Set<String> needed = set.answers.get(i);
        List<Map<String, Object>> found =
            Json.asList(client.call("search_tools", search(set, i)).json());
        recall +=
            found.stream().filter(tool -> needed.contains(tool.get("name"))).count()
                / (double) needed.size();
      }
      print(
          "%s: %d tools, %d queries, %.3f of the right tools among the first five, a list of %d bytes",
          set.name,
          set.tools.size(),
          set.queries.size(),
          recall / set.queries.size(),
          Json.write(client.listTools()).length);
    }
  }

  private static String search(SearchSet set, int query) {
    return Json.text(Json.object("query", set.queries.get(query)));
  }

  private static void timeSearch(SearchSet set, ServerTransport transport) {
    McpServer.Builder builder = builder(transport);
    set.addTo(builder, TIMED_TOOLS);
    try (RunningServer running = new RunningServer(builder)) {
      BinaryOperator<String> caller = caller(transport, running);
      double first = millis(() -> caller.apply("search_tools", search(set, 0)));
      double[] times = new double[set.queries.size()];
      for (int round = 0; round < 5; round++) {
        Arrays.setAll(
            times, query -> millis(() -> caller.apply("search_tools", search(set, query))));
      }
      Arrays.sort(times);
      print(
          "Search among %d tools, %s: median %.2f ms, p99 %.2f ms, the first with its indexing %.0f ms",
          TIMED_TOOLS,
          transport.getClass().getSimpleName(),
          times[times.length / 2],
          times[times.length * 99 / 100],
          first);
    }
  }

  private static void timeQueries(ServerTransport transport) {
    Sales sales = new Sales();
    McpServer.Builder builder = builder(transport).readOnlyTools(sales, "stream", "page");
    try (RunningServer running = new RunningServer(builder)) {
      sales.held = running.server.controls()::memoryBytes;
      BinaryOperator<String> caller = caller(transport, running);
      for (String[] run :
          new String[][] {{"stream", "region"}, {"page", "region"}, {"stream", "customer"}}) {
        String question =
            String.format(
                    "{'tool':'%s','groupBy':['%s'],'aggregate':[{'function':'sum','field':'amount'}],'limit':10}",
                    run[0], run[1])
                .replace('\'', '"');
        for (int count : new int[] {1_000_000, 100_000, 10_000, 5000}) {
          sales.count = count;
          sales.mostHeld = 0;
          String[] answer = {null};
          double best =
              IntStream.range(0, count == 1_000_000 ? 2 : 5)
                  .mapToDouble(round -> millis(() -> answer[0] = caller.apply("query", question)))
                  .min()
                  .getAsDouble();
          if (!answer[0].startsWith("{\"rowsRead\":" + count + ",")) {
            throw new IllegalStateException(answer[0]);
          }
          print(
              "Sum of a %s by %s, %s: %d rows in %.0f ms, %d kB held, an answer of %d bytes",
              run[0],
              run[1],
              transport.getClass().getSimpleName(),
              count,
              best,
              sales.mostHeld / 1000,
              answer[0].length());
        }
      }
    }
  }

  private static double millis(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e6;
  }

  private static void print(String pattern, Object... values) {
    System.out.println(String.format(Locale.ROOT, pattern, values));
  }
}
