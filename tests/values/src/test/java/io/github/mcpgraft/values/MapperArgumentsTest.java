package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonManagedReference;
import com.fasterxml.jackson.annotation.JsonMerge;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.google.gson.JsonObject;
import io.github.mcpgraft.McpServer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import kotlinx.serialization.json.JsonConfiguration;
import lombok.Builder;
import lombok.Data;
import lombok.Getter;
import lombok.Value;
import lombok.experimental.SuperBuilder;
import lombok.extern.jackson.Jacksonized;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.web.bind.annotation.RequestBody;

/** The host's mapper decides what a class takes, and runs its own deserializers. */
class MapperArgumentsTest extends Served {
  static class ToCents extends JsonDeserializer<Long> {
    @Override
    public Long deserialize(JsonParser in, DeserializationContext context) throws IOException {
      return in.getDecimalValue().movePointRight(2).longValueExact();
    }
  }

  public static class Price {
    @JsonDeserialize(using = ToCents.class)
    public Long amount;
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Charge.class, name = "charge"),
    @JsonSubTypes.Type(value = Refund.class, name = "refund")
  })
  public abstract static class Payment {
    public int sum;
  }

  public static class Charge extends Payment {}

  public static class Refund extends Payment {
    public String reason;
  }

  @Value
  @Builder
  public static class Defaulted {
    String name;
    @Builder.Default int size = 20;
  }

  @Value
  @Builder
  @Jacksonized
  public static class Built {
    String name;
    @Builder.Default String state = "new";
  }

  @Getter
  @SuperBuilder
  public static class Base {
    private final String owner;
  }

  @Getter
  @SuperBuilder
  public static class Derived extends Base {
    @Builder.Default private final int level = 3;
  }

  @JsonIgnoreProperties(ignoreUnknown = true)
  public static class Basket {
    public int count;

    public int getTotal() {
      return count * 5;
    }
  }

  public static class Parent {
    @JsonManagedReference public List<Child> children;

    public boolean isLinked() {
      return children.get(0).parent == this;
    }
  }

  public static class Child {
    public String name;
    @JsonBackReference public Parent parent;
  }

  public static class Flat {
    @JsonUnwrapped(prefix = "home_")
    public Basket basket;
  }

  public static class Grant {
    public String name;
    public boolean admin;
  }

  @JsonIgnoreProperties("admin")
  public static class Signup {
    @JsonUnwrapped public Grant grant;
  }

  public static class Desk {
    public String join(Signup signup) {
      return signup.grant.name + signup.grant.admin;
    }
  }

  public static class Merged {
    @JsonMerge public List<String> tags = new ArrayList<>(Arrays.asList("base"));
  }

  @JsonFormat(shape = JsonFormat.Shape.OBJECT)
  public enum State {
    ON,
    OFF;

    public int getCode() {
      return ordinal() + 1;
    }
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.DEDUCTION)
  @JsonSubTypes(@JsonSubTypes.Type(Circle.class))
  public interface Figure {}

  public static class Circle implements Figure {
    public int radius;
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "is")
  @JsonSubTypes({
    @JsonSubTypes.Type(value = Amount.class, name = "amount"),
    @JsonSubTypes.Type(value = Word.class, name = "word")
  })
  public interface Reading {}

  public static class Amount implements Reading {
    public int value;
  }

  public static class Word implements Reading {
    public String value;
  }

  public static class All {
    public Merged merged;
    public State state;
    public Figure figure;
    public Reading reading;
    public Price price;
    public List<Payment> payments;
    public Defaulted defaulted;
    public Built built;
    public Derived derived;
    public Basket basket;
    public Parent parent;
    public Flat flat;
    public JsonNode node;
    public JsonObject gson;
  }

  @Data
  public static class Owner {
    private String id;
    private String name;
  }

  static class Pairs extends JsonDeserializer<Custom> {
    @Override
    public Custom deserialize(JsonParser in, DeserializationContext context) throws IOException {
      Custom custom = new Custom();
      custom.text = in.readValueAsTree().toString();
      return custom;
    }
  }

  @JsonDeserialize(using = Pairs.class)
  public static class Custom {
    public String text;
  }

  @Value
  public static class Colliding {
    int number;

    @Override
    public int hashCode() {
      return 1;
    }

    @Override
    public boolean equals(Object other) {
      return other instanceof Colliding && ((Colliding) other).number == number;
    }
  }

  public static class Service {
    public All echo(All all) {
      return all;
    }

    public String pay(Payment payment) {
      return payment.getClass().getSimpleName() + payment.sum;
    }

    public Owner save(Owner owner) {
      return owner;
    }

    public String custom(Custom custom) {
      return custom.text;
    }

    public String kotlin(JsonConfiguration settings) {
      return settings.getPrettyPrint()
          + settings.getClassDiscriminator()
          + settings.getExplicitNulls();
    }

    public Map<String, Object> body(@RequestBody Map<String, Object> body) {
      return body;
    }

    public long total(List<Price> prices) {
      return prices.stream().mapToLong(price -> price.amount).sum();
    }

    public int count(Set<Colliding> items) {
      return items.size();
    }
  }

  @Test
  void aLongListForADeserializerFitsTheBudgetOfASmallHeap() {
    serve(b -> b.readOnlyTools(new Service(), "total").maxMemoryBytes(64 << 20));
    String prices = String.join(",", Collections.nCopies(5000, "{'amount':'12.5'}"));
    assertThat(call("total", "{'prices':[" + prices + "]}")).isEqualTo("6250000");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "price|{'amount':12}|{'amount':1200}",
        "price|{'amount':'12.5'}|{'amount':1250}",
        "payments|[{'type':'charge','sum':1},{'type':'refund','sum':1,'reason':'late'}]|",
        "payments|[{'sum':1,'type':'Refund'}]|[{'type':'refund','sum':1}]",
        "defaulted|{'name':'a'}|{'name':'a','size':20}",
        "built|{'name':'a'}|{'name':'a','state':'new'}",
        "derived|{'owner':'a'}|{'owner':'a','level':3}",
        "basket|{'count':2,'total':99}|{'count':2,'total':10}",
        "parent|{'children':[{'name':'a'}]}|{'children':[{'name':'a'}],'linked':true}",
        "flat|{'home_count':2}|{'home_count':2,'home_total':10}",
        "node|{'a':[12345678901234567.15,null]}|",
        "gson|{'a':1.50}|",
        "merged|{'tags':['x']}|{'tags':['base','x']}",
        "state|{'code':2}|",
        "state|'OFF'|{'code':2}",
        "figure|{'radius':2}|",
        "reading|{'is':'word','value':'a'}|"
      })
  void aValueIsMadeAsTheApplicationMakesIt(String property, String sent, String returned) {
    serve(b -> b.readOnlyTools(new Service(), "echo"));
    assertThat(call("echo", "{'all':{'" + property + "':" + sent + "}}"))
        .isEqualTo("{'" + property + "':" + (returned == null ? sent : returned) + "}");
    assertThat(schema("echo", "").toString()).doesNotContain("$ref", "anyOf", "oneOf");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      value = {
        "price|{'amount':'dear'}|amount is not valid",
        "payments|[{'sum':1}]|type is required",
        "payments|[{'type':'charge','reason':'x'}]|reason has no place where type is \"charge\"",
        "basket|{'cuont':2}|Did you mean \"count\""
      })
  void whatTheApplicationCannotTakeIsRefused(String property, String sent, String message) {
    serve(b -> b.readOnlyTools(new Service(), "echo"));
    assertThat(failure("echo", "{'all':{'" + property + "':" + sent + "}}")).contains(message);
  }

  @Test
  void aKeyThatAClassIgnoresDoesNotReachWhatIsUnwrappedInIt() throws IOException {
    String json = "{\"name\":\"Ann\",\"admin\":true}";
    serve(b -> b.readOnlyTools(new Desk(), "join"));
    assertThat(names("join", "signup")).containsExactly("name");
    assertThat(new ObjectMapper().readValue(json, Signup.class).grant.admin).isFalse();
    assertThat(failure("join", "{'signup':" + json + "}")).contains("admin is not a known");
    assertThat(call("join", "{'signup':{'name':'Ann'}}")).isEqualTo("Annfalse");
  }

  @Test
  void aTaggedParameterTakesAnAllowList() {
    serve(b -> b.tool("pay", new Service(), "pay", t -> t.writes().inputs("sum")));
    assertThat(names("pay", "")).containsExactly("type", "sum");
    assertThat(call("pay", "{'type':'refund','sum':4}")).isEqualTo("Refund4");
  }

  @Test
  void anObjectThatOtherCodeMakesFromKeysNeedsThemNamedToBeWritten() {
    for (String method : new String[] {"save", "custom"}) {
      assertThat(
              problems(b -> convertingOwners(b).tool("it", new Service(), method, t -> t.writes())))
          .contains("inputs(...)");
    }
    serve(
        b ->
            convertingOwners(b)
                .tool("save", new Service(), "save", t -> t.writes().inputs("name"))
                .tool("custom", new Service(), "custom", t -> t.writes().inputs("size")));
    assertThat(call("save", "{'name':'Ann'}")).isEqualTo("{'id':null,'name':'Ann'}");
    assertThat(failure("save", "{'name':'Ann','id':'7'}")).contains("id is not a known");
    assertThat(call("custom", "{'size':2}")).isEqualTo("{'size':2}");
    assertThat(failure("custom", "{'size':2,'id':7}")).contains("id is not a known");
  }

  private static McpServer.Builder convertingOwners(McpServer.Builder builder) {
    return builder.converter(
        Owner.class,
        Map.class,
        owner -> JSON.convertValue(owner, Map.class),
        map -> JSON.convertValue(map, Owner.class));
  }

  @Test
  void theHostsTextDeserializerReachesIntoUntypedValues() {
    JsonDeserializer<String> escaping =
        new JsonDeserializer<String>() {
          @Override
          public String deserialize(JsonParser in, DeserializationContext context)
              throws IOException {
            return in.getText().replace("<", "&lt;");
          }
        };
    ObjectMapper mapper =
        new ObjectMapper()
            .registerModule(new SimpleModule().addDeserializer(String.class, escaping));
    serve(b -> b.jsonMapper(mapper).readOnlyTools(new Service(), "body"));
    assertThat(call("body", "{'body':{'k':['<b>']}}")).isEqualTo("{'k':['&lt;b>']}");
  }

  @Test
  void kotlinsDefaultsHoldForWhatIsLeftOut() {
    serve(new Service(), "kotlin", t -> t.inputs("prettyPrint", "explicitNulls"));
    assertThat(required("it", "")).isEmpty();
    assertThat(call("it", "{'prettyPrint':true}")).isEqualTo("truetypetrue");
  }

  @Test
  void aSetWhoseItemsAllCollideIsRefusedOnceThatWouldBeSlow() {
    serve(b -> b.readOnlyTools(new Service(), "count"));
    assertThat(call("count", items(1000))).isEqualTo("1000");
    assertThat(failure("count", items(26_000))).contains("share a hash code");
  }

  private static String items(int count) {
    return IntStream.range(0, count)
        .mapToObj(i -> "{'number':" + i + "}")
        .collect(Collectors.joining(",", "{'items':[", "]}"));
  }
}
