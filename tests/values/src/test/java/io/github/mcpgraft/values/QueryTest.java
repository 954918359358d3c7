package io.github.mcpgraft.values;

import static java.util.stream.Collectors.toList;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.databind.JsonNode;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;

/** What {@code queryTool()} reads, and what it says when it could not read everything. */
class QueryTest extends Served {
  private static final String TOTAL =
      "'aggregate':[{'function':'count'},{'function':'sum','field':'amount'}]";
  private static final String ALL =
      "{'rowsRead':1050,'rowsMatched':1050,'rows':[{'count':1050,'sum(amount)':5517.75}]}";

  public static class Sale {
    public long id;
    public String region;
    public BigDecimal amount;
    public String phone = "13812345678";
    public String password = "hunter2";
    public String remark;
    public String text =
        "Mailed with password=hunter2 to the customer, who has been told to change it.";

    @JsonFormat(pattern = "dd/MM/yyyy")
    public LocalDate day;

    Sale(int number) {
      id = number;
      region = number % 3 == 0 ? "North" : "South";
      amount = BigDecimal.valueOf(number, 2);
      day = LocalDate.of(2026, 1 + number % 12, 12 - number % 12);
    }
  }

  /** The same 1,050 rows, in each way that a method gives rows. */
  public static class Sales {
    final List<Sale> rows = IntStream.rangeClosed(1, 1050).mapToObj(Sale::new).collect(toList());
    final AtomicInteger runs = new AtomicInteger();

    private List<Sale> part(long from, int size) {
      runs.incrementAndGet();
      return rows.subList(
          (int) Math.min(from, rows.size()), (int) Math.min(from + size, rows.size()));
    }

    public List<Sale> all() {
      return part(0, rows.size());
    }

    public Stream<Sale> endless() {
      return Stream.iterate(1, number -> number + 1).map(Sale::new);
    }

    public Map<String, Object> wrapped() {
      return Json.object("title", "Sales", "data", Json.object("sales", rows));
    }

    public Page<Sale> page(Pageable page) {
      return new PageImpl<>(part(page.getOffset(), page.getPageSize()), page, rows.size());
    }

    public List<Sale> uncounted(Pageable page) {
      return part(page.getOffset(), page.getPageSize());
    }

    public List<Sale> fromZero(int pageIndex, int size) {
      return part(pageIndex * size, size);
    }

    public List<Sale> fromOne(int pageNo, int pageSize) {
      return part((pageNo - 1) * pageSize, pageSize);
    }

    public List<Sale> clamped(int pageNum, int pageSize) {
      return part(
          Math.max(0, Math.min(pageNum - 1, (rows.size() - 1) / pageSize)) * pageSize, pageSize);
    }

    public List<Sale> capped(int offset, int limit) {
      return part(offset, Math.min(limit, 70));
    }

    public Map<String, Object> cursor(Optional<String> cursor) {
      int from = Integer.parseInt(cursor.orElse("0"));
      return Json.object(
          "items", part(from, 400), "nextCursor", from < 800 ? "" + (from + 400) : null);
    }

    public List<Sale> first(int limit) {
      return part(0, limit);
    }

    public List<Sale> atMost(Optional<Integer> limit) {
      return part(0, Math.min(limit.orElse(20), 100));
    }

    public List<Sale> onPage(int page) {
      return part(7 * page, 7);
    }

    public Map<String, Object> firstOfMany() {
      return Json.object("total", rows.size(), "rows", part(0, 10));
    }

    public List<Sale> stuck(Pageable page) {
      return part(0, page.getPageSize());
    }

    public Page<Sale> growing(Pageable page) {
      rows.add(0, new Sale(0));
      return page(page);
    }

    public Page<Sale> failing(Pageable page) {
      if (page.getPageNumber() == 2) {
        throw new ToolException("The database is away.");
      }
      return page(page);
    }
  }

  private final Sales sales = new Sales();

  private void serveSales(
      String method, Consumer<ToolBuilder> tool, Consumer<McpServer.Builder> server) {
    sales.runs.set(0);
    serve(
        b ->
            server.accept(b.queryTool().tool("it", sales, method, t -> tool.accept(t.readOnly()))));
  }

  private void serveRows(String json) {
    Object rows = Json.read(json.replace('\'', '"'));
    serve(
        b ->
            b.queryTool()
                .zone(ZoneId.of("Europe/Berlin"))
                .tool(
                    "it",
                    "{\"type\":\"object\"}",
                    (arguments, context) -> rows,
                    t -> t.readOnly()));
  }

  private String query(String question) {
    return outcome("query", "{'tool':'it'," + question + "}");
  }

  private String rows(String question) {
    return query(question).replaceFirst("^\\{.*?'rows':(\\[.*]).*}$", "$1");
  }

  @Test
  void everyRowIsReadHoweverTheMethodGivesThem() {
    for (String method :
        "all wrapped page uncounted fromZero fromOne clamped capped cursor".split(" ")) {
      serveSales(method, t -> {}, b -> {});
      assertThat(query(TOTAL)).as(method).isEqualTo(ALL);
    }
    serveSales("page", ToolBuilder::structured, b -> b.maxResultBytes(5000));
    assertThat(query("'arguments':{'page':3,'page_size':5}," + TOTAL))
        .contains("'rowsRead':1050", "page in arguments was passed over");
    assertThat(sales.runs).hasValue(6);
    serveSales("all", ToolBuilder::paged, b -> {});
    assertThat(query(TOTAL)).isEqualTo(ALL);
    assertThat(sales.runs).hasValue(1);
  }

  @Test
  void anAnswerThatDidNotSeeEveryRowSaysSoFirst() {
    String[][] cases = {
      {"firstOfMany", "{}", "10 of 1050", "no input to page by"},
      {"first", "{'limit':10}", "10", "as many rows as its limit"},
      {"atMost", "{'limit':500}", "100", "round number"},
      {"atMost", "{}", "20", "a limit of its own"},
      {"onPage", "{'page':3}", "7", "Only the page in arguments"},
      {"stuck", "{}", "200", "same page twice"},
      {"failing", "{}", "400 of 1050", "The database is away."},
      {"endless", "{}", "2000", "2000 rows (maxQueryRows)"},
      {"growing", "{}", "400 of 1051", "changed while they were read"},
    };
    for (String[] row : cases) {
      serveSales(row[0], t -> {}, b -> b.maxQueryRows(2000));
      assertThat(query("'arguments':" + row[1] + "," + TOTAL))
          .startsWith("{'incomplete':'Only " + row[2] + " rows were read")
          .contains(row[3]);
    }
  }

  @Test
  void capsAreExact() {
    serveSales("page", t -> {}, b -> b.maxQueryRows(1050));
    assertThat(query(TOTAL)).isEqualTo(ALL);
    serveSales("all", t -> {}, b -> b.maxQueryRows(1049));
    assertThat(query(TOTAL)).startsWith("{'incomplete':'Only 1049 ");
    serveSales("all", t -> {}, b -> b.maxQueryBytes(10_000));
    assertThat(query(TOTAL)).startsWith("{'incomplete'").contains("maxQueryBytes");
  }

  @Test
  void groupsThatFindNoMemoryAreNoTotal() {
    serveSales("endless", t -> {}, b -> b.maxBodyBytes(100_000).maxMemoryBytes(2_000_000));
    assertThat(query("'groupBy':['id'],'limit':1"))
        .startsWith("{'incomplete'")
        .contains("maxMemoryBytes");
  }

  @Test
  void eachPageCountsAgainstTheCallersRate() {
    Consumer<ToolBuilder> three = t -> t.rateLimit(3, Duration.ofHours(1));
    for (String method : new String[] {"page", "all"}) {
      serveSales(method, method.equals("all") ? three.andThen(ToolBuilder::paged) : three, b -> {});
      assertThat(query(TOTAL))
          .startsWith("{'incomplete':'Only 600 of 1050 rows")
          .contains("rate limit of it");
      assertThat(query(TOTAL)).startsWith("failed: it failed: The rate limit of it");
    }
  }

  @Test
  void readingStopsOnceEnoughRowsMatch() {
    serveSales("page", t -> {}, b -> {});
    assertThat(query("'fields':['id'],'limit':2,'offset':1"))
        .startsWith("{'incomplete':'Reading stopped after 200 of 1050 rows")
        .endsWith(
            "'rows':[{'id':'2'},{'id':'3'}],'more':'For the rest, ask again with offset 3.'}");
    assertThat(sales.runs).hasValue(1);
  }

  @Test
  void filtersSeeOnlyWhatTheToolShows() {
    serveSales("all", t -> t.mask("phone", 3, 2), b -> b.hide(Sale.class, "region"));
    String count = "}],'aggregate':[{'function':'count'}]";

    assertThat(query("'where':[{'field':'password','op':'eq','value':'hunter2'" + count))
        .startsWith("failed: No row of it has a field \'password\'");
    assertThat(query("'groupBy':['region']")).startsWith("failed: No row of it has a field");
    assertThat(rows("'where':[{'field':'phone','op':'contains','value':'1234'" + count))
        .isEqualTo("[{'count':0}]");
    assertThat(rows("'where':[{'field':'text','op':'contains','value':'hunter2'" + count))
        .isEqualTo("[{'count':0}]");
    assertThat(query("'limit':1000"))
        .doesNotContain("hunter2", "12345")
        .contains("password (sensitive)");

    serveSales("endless", t -> t.checkResult(Sale.class, (caller, sale) -> sale.id < 900), b -> {});
    assertThat(query(TOTAL))
        .isEqualTo("failed: it failed: The call ran, but this caller may not see its result.");
  }

  @Test
  void mistakesAreNamed() {
    serveSales("page", t -> {}, b -> {});
    assertThat(query("'fields':['amont']")).contains("Did you mean 'amount'?");
    assertThat(sales.runs).hasValue(1);
    String[][] cases = {
      {"'groupBy':['colour']", "They have: id, region, amount"},
      {"'groupBy':['region'],'sortBy':['cuont']", "Did you mean 'count'?"},
      {"'groupBy':['region'],'fields':['id']", "A group has no one value of 'id'"},
      {"'aggregate':[{'function':'sum','field':'region'}]", "no number to add up"},
      {"'aggregate':[{'function':'sum'}]", "sum needs a field"},
      {"'where':[{'field':'amount','op':'gt','value':'lots'}]", "cannot be compared with 'lots'"},
      {"'where':[{'field':'day','op':'gt','value':'yesterday'}]", "Write a date such as"},
      {"'where':[{'field':'day','op':'eq','value':'2026-02-30'}]", "no such day"},
      {"'where':[{'field':'id','op':'eq'}]", "needs a value"},
      {"'where':[{'field':'id','op':'like','value':1}]", "must be one of"},
      {"'where':[{'field':'day','op':'eq','value':'today'}]", "Write a date such as"},
      {"'where':[{'field':'id','op':'eq','value':1.9e18}]", "looks rounded"},
      {"'where':[{'field':'region','op':'eq','value':['North']}]", "use in"},
      {"'groupBy':['region'],'where':[{'field':'count','op':'gt','value':1}]", "go in having"},
      {"'groupBy':['week(day)']", "Only groupBy takes day(field)"},
      {"'aggregate':[{'function':'median','field':'id'}]", "count, sum, min, max or avg"},
      {"'arguments':{'colour':1}", "it failed:"},
    };
    for (String[] row : cases) {
      assertThat(query(row[0])).startsWith("failed: ").contains(row[1]);
    }
    assertThat(query("'where':[{'field':'region','op':'eq','value':'north'}]"))
        .contains("'rowsMatched':0", "Letter case counts");
    assertThat(rows("'groupBy':['remark']")).isEqualTo("[{'remark':null,'count':1050}]");
  }

  @Test
  void aValueThatMatchesNothingIsExplained() {
    serveSales("all", t -> t.mask("phone", 3, 2), b -> {});
    String[][] cases = {
      {"'region','op':'ne','value':'Nort'", "It holds 'South', 'North'. Did you mean 'North'?"},
      {"'phone','op':'eq','value':'13812345678'", "It is masked"},
      {"'region','op':'contains','value':'%or%'", "no wildcards"},
    };
    for (String[] row : cases) {
      assertThat(
              query("'aggregate':['count'],'where':[{'field':" + row[0] + "}]").replace("\\", ""))
          .contains(row[1]);
    }
    serveRows("[{'n':'1,234.50'},{'n':'10.00'},{'n':''},{'n':'[1]'}]");
    assertThat(query("'where':[{'field':'n','op':'gt','value':'100'}]"))
        .contains("cannot be compared");
    assertThat(rows("'where':[{'field':'n','op':'eq','value':'[1]'}]")).isEqualTo("[{'n':'[1]'}]");
  }

  @Test
  void groupsAreMadeOfItemsAndFilteredInTurn() {
    serveRows(
        "[{'no':1,'lines':[{'sku':'A','n':1},{'sku':'B','n':2}]},{'no':2,'lines':[{'sku':'B','n':4}]},{'no':3}]");
    String bySku =
        "'groupBy':['lines.sku'],'aggregate':[{'function':'sum','field':'lines.n','as':'sold'}]";

    assertThat(query(bySku)).contains("name that list in unnest");
    assertThat(query("'unnest':'lines'," + bySku))
        .isEqualTo(
            "{'rowsRead':3,'rowsMatched':3,'groups':2,'rows':[{'lines.sku':'A','sold':1},{'lines.sku':'B','sold':6}]}");
    assertThat(
            rows(
                "'unnest':'lines','having':[{'field':'sold','op':'between','value':[2,6]}],"
                    + bySku))
        .isEqualTo("[{'lines.sku':'B','sold':6}]");
    assertThat(query("'unnest':'line'")).contains("Did you mean 'lines'?");
  }

  @Test
  void spellingsOfOneQuestionGiveOneAnswer() {
    serveSales("all", t -> {}, b -> {});
    String expected =
        String.format(
            "[{'region':'South','sum(amount)':%s},{'region':'North','sum(amount)':%s}]",
            sum("South"), sum("North"));
    for (String question :
        new String[] {
          "'where':[{'field':'id','op':'gt','value':100}],'groupBy':['region'],'aggregate':[{'function':'sum','field':'amount'}],'sortBy':['sum(amount) desc']",
          "'where':{'field':'ID','op':'>','value':'100'},'group_by':'region','aggregate':{'function':'SUM','field':'amount'},'sort_by':'-sum_amount'",
          "'where':'[{\\'field\\':\\'id\\',\\'op\\':\\'GE\\',\\'value\\':101}]','groupBy':['region'],'aggregate':[{'function':'sum','field':'amount'}],'sortBy':[{'field':'amount','direction':'DESC'}]"
        }) {
      assertThat(rows(question)).isEqualTo(expected);
    }
  }

  private String sum(String region) {
    Stream<Sale> later =
        sales.rows.stream().filter(sale -> sale.id > 100 && sale.region.equals(region));
    return later.map(sale -> sale.amount).reduce(BigDecimal.ZERO, BigDecimal::add).toString();
  }

  @Test
  void datesCompareAsDates() {
    serveSales("all", t -> {}, b -> {});
    assertThat(
            rows("'aggregate':[{'function':'min','field':'day'},{'function':'max','field':'day'}]"))
        .isEqualTo("[{'min(day)':'12/01/2026','max(day)':'01/12/2026'}]");

    serveRows(
        "[{'at':'2026-06-30T22:30:00Z'},{'at':'2026-07-01T05:00:00+08:00'},{'at':'2026-07-01 00:10:00'},{}]");
    assertThat(rows("'sortBy':['at desc']"))
        .isEqualTo(
            "[{'at':'2026-06-30T22:30:00Z'},{'at':'2026-07-01 00:10:00'},{'at':'2026-07-01T05:00:00+08:00'},{}]");
    for (String day : new String[] {"2026-07-01", "2026/7/1", "July 1, 2026", "2026年7月1日"}) {
      assertThat(query("'where':[{'field':'at','op':'eq','value':'" + day + "'}]"))
          .contains("'rowsMatched':2");
    }
    assertThat(query("'where':[{'field':'at','op':'eq','value':'2026-07'}]"))
        .contains("'rowsMatched':2");
    assertThat(query("'where':[{'field':'at','op':'lte','value':2026}]"))
        .contains("'rowsMatched':3");
    assertThat(rows("'groupBy':['month(at)']"))
        .isEqualTo(
            "[{'month(at)':'2026-06','count':1},{'month(at)':'2026-07','count':2},{'month(at)':null,'count':1}]");

    serveRows("[{'on':'02/01/2026'},{'on':'01/02/2026'},{'on':'15/01/2026'}]");
    assertThat(rows("'sortBy':['on']"))
        .isEqualTo("[{'on':'02/01/2026'},{'on':'15/01/2026'},{'on':'01/02/2026'}]");
    serveRows("[{'on':'02/01/2026'},{'on':'01/02/2026'}]");
    assertThat(query("'sortBy':['on']")).startsWith("failed: ").contains("It could mean");
  }

  @Test
  void pathsLeadThroughObjectsAndLists() {
    serveRows(
        "[{'no':'007','dept':{'deptName':'A'},'lines':[{'n':0.1},{'n':0.2}],'tags':['x','y']},{'no':'7','dept':{'deptName':'B'},'lines':[],'tags':[]}]");

    assertThat(
            rows(
                "'where':[{'field':'tags','op':'eq','value':'y'}],'fields':['dept.dept_name','lines.n']"))
        .isEqualTo("[{'dept.dept_name':'A','lines.n':[0.1,0.2]}]");
    assertThat(
            rows(
                "'aggregate':[{'function':'sum','field':'lines.n'},{'function':'avg','field':'lines.n'}]"))
        .isEqualTo("[{'sum(lines.n)':0.3,'avg(lines.n)':0.15}]");
    assertThat(rows("'where':[{'field':'no','op':'eq','value':'007'}],'fields':['no']"))
        .isEqualTo("[{'no':'007'}]");
    assertThat(query("'fields':['deptName']")).contains("Did you mean 'dept.deptName'?");

    serveRows("{'roles':['a','b','a'],'posts':[]}");
    assertThat(query("'limit':1")).contains("Name one of them in from");
    assertThat(rows("'from':'roles','groupBy':['value']"))
        .isEqualTo("[{'value':'a','count':2},{'value':'b','count':1}]");
  }

  @Test
  void followingTheAdviceOfCutResultsGivesEveryRow() throws Exception {
    serveSales("page", t -> {}, b -> b.maxResultBytes(5000));
    JsonNode cut = JSON.readTree(client.call("it", "{\"pageSize\":200}").text());
    int shown = cut.get("items").size();
    assertThat(cut.get("_truncated").asText())
        .contains("For the rest, call it with pageSize " + shown + " and page 2");

    serveSales("all", t -> {}, b -> b.maxResultBytes(20_000));
    JsonNode answer = JSON.readTree(client.call("it", "{}").text());
    List<String> ids = new ArrayList<>(answer.get("items").findValuesAsText("id"));
    for (JsonNode advice = answer.get("_truncated"); advice != null; advice = answer.get("more")) {
      String offset = advice.asText().replaceFirst(".* offset (\\d+).*", "$1");
      String text =
          client.call("query", "{\"tool\":\"it\",\"limit\":500,\"offset\":" + offset + "}").text();
      assertThat(text.length()).isLessThanOrEqualTo(20_000);
      answer = JSON.readTree(text);
      ids.addAll(answer.get("rows").findValuesAsText("id"));
    }
    assertThat(ids).isEqualTo(sales.rows.stream().map(sale -> "" + sale.id).collect(toList()));

    serve(sales, "first", t -> {});
    assertThat(call("it", "{'limit':1000}")).contains("through its inputs: limit.");
    serve(sales, "all", ToolBuilder::writes);
    assertThat(call("it", "{}")).contains("do not repeat it");
  }
}
