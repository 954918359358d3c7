package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import io.github.mcpgraft.Tool;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.net.URI;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.UUID;
import lombok.Builder;
import lombok.Data;
import lombok.Getter;
import lombok.Value;
import lombok.experimental.Accessors;
import org.joda.time.DateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each type goes in as an argument and comes back as a result. The JVM's zone is Shanghai's. */
class TypesTest extends Served {
  enum Level {
    LOW,
    @JsonProperty("very-high")
    HIGH {}
  }

  enum Coded {
    OPEN,
    SHUT;

    @JsonValue
    int code() {
      return ordinal() + 10;
    }
  }

  static final class Sku {
    private final String text;

    private Sku(String text) {
      this.text = text;
    }

    @JsonCreator
    static Sku of(String text) {
      return new Sku(text.toUpperCase(Locale.ROOT));
    }

    @JsonValue
    String text() {
      return text;
    }
  }

  @Value
  static class Line {
    int qty;
    BigDecimal amount;
  }

  @Builder
  @Getter
  static class Built {
    private String name;
    private boolean isActive;
  }

  @Data
  @Accessors(chain = true)
  static class Chained {
    private String uName;
    private Chained next;
  }

  static class Created {
    private final String first;

    @JsonCreator
    Created(@JsonProperty("first_name") String name) {
      first = name;
    }

    @JsonProperty("first_name")
    public String getFirst() {
      return first;
    }
  }

  @Value
  static class Money {
    long cents;
  }

  @SuppressWarnings("rawtypes")
  static class All {
    public Byte tiny;
    public Character letter;
    public Float single;
    public Double real;
    public Long count;
    public Long userId;
    public List<Long> roleIds;
    public BigInteger big;
    public BigDecimal sum;
    public Number number;
    public String text;
    public UUID uuid;
    public byte[] bytes;
    public Level level;
    public Coded coded;
    public Date date;
    public Calendar calendar;
    public Timestamp stamp;
    public java.sql.Date sqlDate;
    public java.sql.Time sqlTime;
    public LocalDate day;
    public LocalTime time;
    public LocalDateTime local;
    public Instant instant;
    public OffsetDateTime offset;
    public ZonedDateTime zoned;

    @JsonFormat(pattern = "dd/MM/yyyy HH:mm", timezone = "GMT+1")
    public Date patterned;

    public Duration duration;
    public YearMonth month;
    public DateTime joda;
    public org.joda.time.LocalDate jodaDay;
    public org.joda.time.LocalDateTime jodaLocal;
    public URI uri;
    public Locale locale;
    public Currency currency;
    public int[][] grid;
    public Set<String> set;
    public SortedSet<Integer> sorted;
    public EnumSet<Level> levels;
    public EnumMap<Level, Integer> byLevel;
    public Map<LocalDate, Boolean> byDay;
    public List<Map<String, List<Line>>> nested;
    public Map<String, Map<String, Map<String, List<List<List<Line>>>>>> deep;
    public List raw;
    public Object any;
    public Optional<Line> maybe;
    public Sku sku;
    public Built built;
    public Chained chained;
    public Created created;
    public Money money;
  }

  static class Echo {
    @Tool(readOnly = true)
    public All echo(All all) {
      return all;
    }

    @Tool(readOnly = true)
    public BigDecimal total(List<Line> lines) {
      return lines.stream().map(Line::getAmount).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    @Tool(readOnly = true)
    public String classes(Object value, List<?> any, Object[] values) {
      return value.getClass().getSimpleName()
          + " "
          + any.get(0).getClass().getSimpleName()
          + " "
          + values[0].getClass().getSimpleName();
    }
  }

  private void serveEcho(String zone) {
    serve(
        b ->
            b.tools(new Echo())
                .zone(zone == null ? null : ZoneId.of(zone))
                .converter(
                    Money.class,
                    BigDecimal.class,
                    m -> BigDecimal.valueOf(m.getCents(), 2),
                    d -> new Money(d.movePointRight(2).longValueExact())));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "tiny|-128|",
        "letter|'é'|",
        "single|0.1|",
        "real|1.5E300|",
        "count|9007199254740991|",
        "count|9007199254740995|'9007199254740995'",
        "count|'-9223372036854775808'|",
        "userId|7|'7'",
        "roleIds|[1,'1900000000000000123']|['1','1900000000000000123']",
        "big|12|",
        "big|123456789012345678901234567890|'123456789012345678901234567890'",
        "sum|12345678901234567.10|",
        "sum|-0.005|",
        "sum|0.00|",
        "sum|1e-25|0.0000000000000000000000001",
        "sum|1e3|1000",
        "number|2.50|",
        "text|'订单 🚀 é \\u0000\\n\\\\'|",
        "text|20250115001|'20250115001'",
        "uuid|'123e4567-e89b-12d3-a456-426614174000'|",
        "bytes|'AQI='|",
        "level|'low'|'LOW'",
        "level|'HIGH'|'very-high'",
        "coded|11|",
        "coded|'OPEN'|10",
        "date|'2026-03-01 09:30'|'2026-03-01T09:30:00+08:00'",
        "date|'2026-03-01T00:00:00.250Z'|'2026-03-01T08:00:00.250+08:00'",
        "calendar|'2026-03-01T09:30:00-05:00'|",
        "stamp|'2026-03-01T09:30:00.123456789+08:00'|",
        "sqlDate|'2026/3/1'|'2026-03-01'",
        "sqlTime|'09:30:05'|",
        "day|'2026-03-01'|",
        "time|'09:30'|'09:30:00'",
        "local|'2026-03-01T09:30:00'|",
        "local|'2026-03-01T01:30:00Z'|'2026-03-01T09:30:00'",
        "instant|'2026-03-01T09:30:00+08:00'|'2026-03-01T01:30:00Z'",
        "offset|'2026-03-01T09:30:00+05:45'|",
        "zoned|'2026-07-01T09:30:00+02:00[Europe/Paris]'|'2026-07-01T09:30:00+02:00'",
        "patterned|'03/04/2026 10:00'|",
        "patterned|'2026-04-03T09:00:00Z'|'03/04/2026 10:00'",
        "duration|'PT1H30M'|",
        "month|'2026-03'|",
        "joda|'2026-03-01T09:30:00+02:00'|",
        "jodaDay|'2026-03-01'|",
        "jodaLocal|'2026-03-01T09:30:00'|",
        "uri|'https://ann:pw@shop.test/a'|'https://shop.test/a'",
        "locale|'zh_CN'|'zh-CN'",
        "currency|'EUR'|",
        "grid|[[1,2],[]]|",
        "set|['b','a','b']|['b','a']",
        "sorted|[2,1]|[1,2]",
        "levels|['LOW']|",
        "byLevel|{'very-high':1}|",
        "byDay|{'2026-03-01':true}|",
        "nested|[{'a':[{'qty':2,'amount':1.10}]}]|",
        "deep|{'a':{'b':{'c':[[[{'qty':1}]]]}}}|",
        "raw|[1,'a',null,{'b':2.50}]|",
        "any|{'a':[true]}|",
        "maybe|{'qty':1}|",
        "sku|'ab-1'|'AB-1'",
        "built|{'name':'a','isActive':true}|{'name':'a','active':true}",
        "chained|{'uName':'a','next':{'next':{'next':{'uName':'d'}}}}|{'uname':'a','next':{'next':{'next':{'uname':'d'}}}}",
        "created|{'first_name':'Ann'}|",
        "money|12.30|"
      })
  void aValueComesBackExactly(String property, String sent, String returned) {
    serveEcho(null);

    assertThat(call("echo", "{'all':{'" + property + "':" + sent + "}}"))
        .isEqualTo("{'" + property + "':" + (returned == null ? sent : returned) + "}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "tiny|128|all.tiny",
        "sum|'1e99999999'|all.sum",
        "day|'03/04/2026'|could mean",
        "nested|[{'a':[{'qyt':2}]}]|Did you mean \"qty\"",
        "maybe|{}|qty",
        "duration|'soon'|duration is not a valid duration",
        "date|'2026-03-29 02:30'|date is ambiguous: the clocks of Europe/Paris change at 2026-03-29T02:30",
        "date|'2026-10-25 02:30'|Add an offset, as in 2026-10-25T02:30+02:00",
        "zoned|'2026-07-01T09:30:00+09:00[Europe/Paris]'|does not have this offset"
      })
  void aValueWithNoSingleMeaningIsRefused(String property, String sent, String message) {
    serveEcho("Europe/Paris");

    assertThat(failure("echo", "{'all':{'" + property + "':" + sent + "}}")).contains(message);
  }

  @Test
  void theServersZoneCanBeSet() {
    serveEcho("Europe/Paris");

    assertThat(call("echo", "{'all':{'date':'2026-03-01'}}"))
        .isEqualTo("{'date':'2026-03-01T00:00:00+01:00'}");
  }

  @Test
  void moneyIsAddedWithoutADouble() {
    serveEcho(null);

    assertThat(
            call(
                "total",
                "{'lines':[{'qty':1,'amount':12345678901234567.10},'{\\'qty\\':1,\\'amount\\':0.01}']}"))
        .isEqualTo("12345678901234567.11");
  }

  @Test
  void untypedValuesHaveTheClassesThatOldCodeExpectsAndTheSchemaIsPortable() {
    serveEcho(null);

    assertThat(call("classes", "{'value':1,'any':[5000000000],'values':[0.5]}"))
        .isEqualTo("Integer Long BigDecimal");
    assertThat(schema("classes", "values").has("items")).isTrue();
    assertThat(schema("echo", "all.userId").get("type").asText()).isEqualTo("string");
    assertThat(schema("echo", "all.count").get("type").asText()).isEqualTo("integer");
    assertThat(schema("echo", "").toString()).doesNotContain("$ref", "anyOf", "oneOf");
  }
}
