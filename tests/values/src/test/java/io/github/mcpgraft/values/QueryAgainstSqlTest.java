package io.github.mcpgraft.values;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.internal.Json;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** Random questions about random rows get the answers that H2 gives. */
class QueryAgainstSqlTest extends Served {
  private static final long SEED = Long.getLong("seed", 1);
  private static final int TABLES = Integer.getInteger("tables", 8);
  private static final List<String> COLUMNS =
      Arrays.asList("name", "quantity", "amount", "big", "due", "stamp", "paid");
  private static final String[] NAMES = {
    "Ann", "ann", "Bob", "", "O'Neil", "a\"b\\c", "张三", "Émile", "x y", "null"
  };
  private static final String[] OPS = {
    "eq", "=", "ne", "<>", "lt", "<", "le", "<=", "gt", ">", "ge", ">="
  };

  public static class Row {
    public int id;
    public String name;
    public Integer quantity;
    public BigDecimal amount;
    public Long big;
    public LocalDate due;
    public OffsetDateTime stamp;
    public Boolean paid;
  }

  public static class Rows {
    final List<Row> all = new ArrayList<>();

    public List<Row> all() {
      return all;
    }

    public Page<Row> page(Pageable page) {
      int from = (int) Math.min(page.getOffset(), all.size());
      return new PageImpl<>(
          all.subList(from, Math.min(from + page.getPageSize(), all.size())), page, all.size());
    }
  }

  private final Random random = new Random(SEED);
  private final Rows rows = new Rows();

  @Test
  void answersAreThoseOfSql() {
    serve(
        b ->
            b.queryTool()
                .tool("whole", rows, "all", t -> t.readOnly())
                .tool("sliced", rows, "all", t -> t.readOnly().paged().pageSize(5, 30).structured())
                .tool("paged", rows, "page", t -> t.readOnly().pageSize(5, 50)));
    SingleConnectionDataSource database = new SingleConnectionDataSource("jdbc:h2:mem:", true);
    JdbcTemplate sql = new JdbcTemplate(database);
    sql.execute(
        "create table t(id int, name varchar, quantity int, amount decimal(40, 4), big bigint, due date, stamp timestamp(3) with time zone, paid boolean)");
    int answered = 0;
    for (int table = 0; table < TABLES; table++) {
      fill(sql, table < 2 ? table : random.nextInt(160));
      for (int question = 0; question < 60; question++) {
        answered += compare(sql) > 0 ? 1 : 0;
      }
    }
    database.destroy();
    assertThat(answered).as("questions with some row in their answer").isGreaterThan(TABLES * 25);
  }

  private void fill(JdbcTemplate sql, int count) {
    sql.execute("delete from t");
    rows.all.clear();
    for (int id = 0; id < count; id++) {
      Object[] values =
          COLUMNS.stream().map(column -> random.nextInt(8) == 0 ? null : valueOf(column)).toArray();
      Row row = new Row();
      row.id = id;
      row.name = (String) values[0];
      row.quantity = (Integer) values[1];
      row.amount = (BigDecimal) values[2];
      row.big = (Long) values[3];
      row.due = (LocalDate) values[4];
      row.stamp = (OffsetDateTime) values[5];
      row.paid = (Boolean) values[6];
      rows.all.add(row);
      sql.update("insert into t values(" + id + ", ?, ?, ?, ?, ?, ?, ?)", values);
    }
  }

  private Object valueOf(String column) {
    switch (column) {
      case "name":
        return pick(Arrays.asList(NAMES));
      case "quantity":
        return random.nextInt(25) - 5;
      case "amount":
        BigDecimal small =
            BigDecimal.valueOf(random.nextInt(60) - 20, random.nextInt(3))
                .setScale(2 + random.nextInt(3));
        return random.nextInt(6) == 0
            ? small.add(new BigDecimal("98765432109876543210987654321"))
            : small;
      case "big":
        return pick(Arrays.asList(1L << 53, -(1L << 53), Long.MAX_VALUE - 9, 95L))
            + random.nextInt(9)
            - 4;
      case "due":
        return LocalDate.of(2025, 12, 20).plusDays(random.nextInt(50));
      case "stamp":
        OffsetDateTime stamp =
            OffsetDateTime.parse("2026-01-01T00:00:00Z")
                .plusNanos(random.nextInt(200_000_000) * 1_000_000L);
        return stamp.withOffsetSameInstant(ZoneOffset.ofHours(random.nextInt(25) - 12));
      default:
        return random.nextBoolean();
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private List<String> some(List<String> choices, int least, int most) {
    List<String> shuffled = new ArrayList<>(choices);
    Collections.shuffle(shuffled, random);
    return new ArrayList<>(
        shuffled.subList(0, Math.min(choices.size(), least + random.nextInt(most - least + 1))));
  }

  /** Puts one question to both, and gives the number of rows in the answer. */
  private int compare(JdbcTemplate sql) {
    List<Object> parameters = new ArrayList<>();
    List<Object> where = new ArrayList<>();
    StringBuilder from = new StringBuilder(" from t where true");
    some(COLUMNS, 0, 2)
        .forEach(column -> from.append(" and ").append(condition(column, where, parameters)));
    Map<String, Object> question =
        Json.object("tool", pick(Arrays.asList("whole", "sliced", "paged")), "where", where);
    List<String> shown;
    List<String> sortable = COLUMNS;
    List<String> tieBreakers = Arrays.asList("id");
    if (random.nextBoolean()) {
      shown = some(COLUMNS, 1, 4);
      question.put("fields", shown);
    } else {
      tieBreakers = some(COLUMNS, 0, 2);
      List<String> measures =
          some(
              Arrays.asList(
                  "count(*)",
                  "count(name)",
                  "sum(amount)",
                  "sum(big)",
                  "sum(quantity)",
                  "avg(amount)",
                  "min(name)",
                  "max(amount)",
                  "min(big)",
                  "max(due)",
                  "min(stamp)"),
              1,
              4);
      question.put("groupBy", tieBreakers);
      question.put(
          "aggregate",
          measures.stream()
              .map(measure -> measure.split("[()]"))
              .map(parts -> Json.object("function", parts[0], "field", parts[1]))
              .collect(Collectors.toList()));
      shown = new ArrayList<>(tieBreakers);
      shown.addAll(measures);
      sortable = shown;
      from.append(tieBreakers.isEmpty() ? "" : " group by " + String.join(", ", tieBreakers));
      if (measures.contains("count(*)") && random.nextBoolean()) {
        question.put("having", Json.object("field", "count(*)", "op", "gt", "value", 2));
        from.append(" having count(*) > 2");
      }
    }
    List<String> orders = some(sortable, 0, 2);
    orders.replaceAll(column -> column + (random.nextBoolean() ? " desc" : ""));
    int limit = pick(Arrays.asList(1, 3, 20, 1000));
    int offset = pick(Arrays.asList(0, 0, 0, 2, 17));
    question.putAll(
        Json.object("sortBy", new ArrayList<>(orders), "limit", limit, "offset", offset));
    orders.addAll(tieBreakers);
    String order = orders.stream().map(column -> column + " nulls last").collect(joining(", "));
    String select =
        "select " + String.join(", ", shown) + from + (order.isEmpty() ? "" : " order by " + order);
    String statement = select + " limit " + limit + " offset " + offset;

    List<List<String>> expected = new ArrayList<>();
    sql.queryForList(statement, parameters.toArray())
        .forEach(row -> expected.add(comparable(shown, row)));
    String text = client.call("query", Json.text(question)).text();
    String described = "seed " + SEED + ": " + statement + " " + parameters + " gave " + text;
    assertThat(text).as(described).startsWith("{");
    Map<String, Object> answer = Json.asObject(Json.read(text));
    List<List<String>> actual = new ArrayList<>();
    Json.<Map<String, Object>>asList(answer.get("rows"))
        .forEach(row -> actual.add(comparable(shown, row)));
    assertThat(actual).as(described).isEqualTo(expected);
    assertThat(answer.containsKey("incomplete"))
        .as(described)
        .isEqualTo(!answer.get("rowsRead").equals(rows.all.size()));
    int whole = sql.queryForList(select, parameters.toArray()).size();
    assertThat(answer.containsKey("more")).as(described).isEqualTo(whole > offset + limit);
    return actual.size();
  }

  /** Adds a condition to the question, and gives its SQL. */
  private String condition(String column, List<Object> where, List<Object> parameters) {
    int kind = random.nextInt(10);
    if (kind == 0) {
      boolean isNull = random.nextBoolean();
      where.add(Json.object("field", column, "op", isNull ? "isNull" : "notNull"));
      return column + (isNull ? " is null" : " is not null");
    }
    if (kind < 5 && column.equals("name")) {
      String part = pick(Arrays.asList("AN", "n", "é", "三", "\"", " "));
      where.add(
          Json.object("field", column, "op", kind < 3 ? "contains" : "startsWith", "value", part));
      parameters.add(part);
      return "locate(lower(?), lower(name))" + (kind < 3 ? " > 0" : " = 1");
    }
    List<Object> values = new ArrayList<>();
    for (int i = kind < 3 ? 3 : 1; i > 0; i--) {
      Object value = valueOf(column);
      parameters.add(value);
      boolean asText =
          !(value instanceof Number || value instanceof Boolean) || random.nextBoolean();
      values.add(asText ? value.toString() : value);
    }
    if (kind < 3) {
      where.add(Json.object("field", column, "op", kind == 1 ? "in" : "notIn", "value", values));
      return column + (kind == 1 ? "" : " not") + " in (?, ?, ?)";
    }
    int op = 2 * random.nextInt(OPS.length / 2);
    where.add(Json.object("field", column, "op", OPS[op], "value", values.get(0)));
    return column + " " + OPS[op + 1] + " ?";
  }

  private static List<String> comparable(List<String> columns, Map<String, Object> row) {
    List<String> cells = new ArrayList<>();
    for (Object value : row.values()) {
      String column = columns.get(cells.size());
      if (value == null) {
        cells.add(null);
      } else if (column.contains("stamp")) {
        cells.add(OffsetDateTime.parse(value.toString()).toInstant().toString());
      } else if (column.matches(".*(amount|big|quantity|count).*")) {
        BigDecimal number = new BigDecimal(value.toString());
        cells.add(
            (column.startsWith("avg") ? number.setScale(9, RoundingMode.HALF_UP) : number)
                .stripTrailingZeros()
                .toPlainString());
      } else {
        cells.add(value.toString());
      }
    }
    return cells;
  }
}
