package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import cn.hutool.core.annotation.PropIgnore;
import com.alibaba.fastjson.annotation.JSONType;
import com.alibaba.fastjson.serializer.PropertyFilter;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIncludeProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonView;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.ser.impl.SimpleBeanPropertyFilter;
import com.fasterxml.jackson.databind.ser.impl.SimpleFilterProvider;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.gson.Gson;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import javax.xml.bind.annotation.XmlTransient;
import lombok.Data;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.http.ResponseEntity;
import org.springframework.http.converter.json.MappingJacksonValue;

/** The host's mapper decides what a class shows, and our rules only take away from that. */
class MapperResultsTest extends Served {
  @JsonIgnoreProperties(value = "createdAt", allowGetters = true)
  public static class Audited {
    public String createdAt = "then";
  }

  @JsonIgnoreProperties("salary")
  public static class Employee extends Audited {
    public int salary = 9;
  }

  @Data
  public static class Person {
    private String name = "Ann";
    private String phone = "13800000000";
    private String password = "hunter2!";

    @Override
    public String toString() {
      return name;
    }
  }

  public static class Owned {
    @JsonIncludeProperties("name")
    public Person owner = new Person();

    @JsonSerialize(using = ToStringSerializer.class)
    public Person keeper = new Person();
  }

  public static class SetOnly {
    private int salary;
    private final int bonus;

    @JsonCreator
    SetOnly(@JsonProperty("extra") int bonus) {
      this.bonus = bonus;
    }

    public String getName() {
      return "Ann";
    }

    @JsonProperty("pay")
    public void setPay(int pay) {
      salary = pay + bonus;
    }

    public int salary() {
      return salary;
    }
  }

  @JsonIgnoreProperties("cost_price")
  public static class Item {
    public String itemName = "Pen";
    public int costPrice = 3;
  }

  static Stream<Object> hiding() {
    return Stream.of(new Employee(), new Owned(), new SetOnly(1), new Item());
  }

  @ParameterizedTest
  @MethodSource("hiding")
  void aResultIsWhatTheMapperWrites(Object value) throws IOException {
    ObjectMapper snake =
        new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    serveValue(value, b -> b.jsonMapper(snake));
    assertThat(JSON.readTree(call("it", "{}").replace('\'', '"')))
        .isEqualTo(snake.valueToTree(value));
    assertThat(JSON.readTree(rendered(value).replace('\'', '"')))
        .isEqualTo(JSON.valueToTree(value));
  }

  public static class Items {
    public Item item() {
      return new Item();
    }
  }

  @Test
  void pathsTakeJavaNamesAndCannotBringBackWhatTheMapperHides() {
    ObjectMapper snake =
        new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE);
    serve(
        b ->
            b.jsonMapper(snake)
                .tool("it", new Items(), "item", t -> t.readOnly().outputs("itemName")));
    assertThat(call("it", "{}")).isEqualTo("{'item_name':'Pen'}");
    assertThat(
            problems(
                b ->
                    b.jsonMapper(snake)
                        .tool("it", new Items(), "item", t -> t.readOnly().outputs("costPrice"))))
        .contains("keep Item.costPrice out of JSON");
    assertThat(problems(b -> b.jsonMapper("jackson"))).contains("needs an ObjectMapper");
  }

  interface Brief {}

  @JsonFilter("card")
  public static class Card {
    @JsonView(Brief.class)
    public String title = "Memo";

    @JsonView(Brief.class)
    public String body = "Text";

    public String author = "Ann";
  }

  public static class Note {
    @JsonView(Brief.class)
    public String title = "Memo";

    public String author = "Ann";
  }

  public static class Notes {
    Note taken;

    @JsonView(Brief.class)
    public List<Note> annotated() {
      return Collections.singletonList(new Note());
    }

    public ResponseEntity<MappingJacksonValue> held() {
      MappingJacksonValue holder = new MappingJacksonValue(new Note());
      holder.setSerializationView(Brief.class);
      return ResponseEntity.ok(holder);
    }

    public MappingJacksonValue filtered() {
      MappingJacksonValue holder = new MappingJacksonValue(Collections.singletonList(new Card()));
      holder.setFilters(
          new SimpleFilterProvider()
              .addFilter("card", SimpleBeanPropertyFilter.serializeAllExcept("body")));
      return holder;
    }

    @JsonView(Brief.class)
    public Object clashing() {
      return new Note() {
        @JsonProperty("same")
        public int one = 1;

        @JsonProperty("same")
        public int other = 2;
      };
    }

    public void take(@JsonView(Brief.class) Note note) {
      taken = note;
    }
  }

  @Test
  void viewsAndFiltersHoldBothWays() {
    ObjectMapper springs =
        JsonMapper.builder().disable(MapperFeature.DEFAULT_VIEW_INCLUSION).build();
    for (ObjectMapper mapper : new ObjectMapper[] {springs, null}) {
      serve(
          b ->
              (mapper == null ? b : b.jsonMapper(mapper))
                  .readOnlyTools(new Notes(), "annotated", "held", "filtered", "clashing", "take"));
      assertThat(call("clashing", "{}")).isEqualTo("{}");
      assertThat(call("annotated", "{}")).isEqualTo("[{'title':'Memo'}]");
      assertThat(call("held", "{}")).isEqualTo("{'title':'Memo'}");
      assertThat(call("filtered", "{}")).isEqualTo("[{'title':'Memo','author':'Ann'}]");
      assertThat(names("take", "note")).containsExactly("title");
      assertThat(failure("take", "{'note':{'author':'Bob'}}")).contains("author");
    }
  }

  @Data
  public static class Marked {
    private String name = "Ann";
    @XmlTransient private String xml = "x";
    @PropIgnore private String hutool = "x";
    private transient String cached = "x";
    private String struts = "x";

    @org.apache.struts2.json.annotations.JSON(serialize = false)
    public String getStruts() {
      return struts;
    }
  }

  public static class NoSalary implements PropertyFilter {
    @Override
    public boolean apply(Object bean, String name, Object value) {
      return !name.equals("salary");
    }
  }

  @JSONType(serialzeFilters = NoSalary.class)
  public static class Filtered {
    public String name = "Ann";
    public int salary = 9;
  }

  @Test
  void aMarkThatHidesHoldsWhicheverLibraryItBelongsTo() {
    assertThat(rendered(new Marked())).isEqualTo("{'name':'Ann'}");
    assertThat(note("it", "{}"))
        .isEqualTo("Withheld from this result: xml, hutool, cached, struts (not for callers).");
    assertThat(rendered(new Filtered())).isEqualTo("{'name':'Ann'}");
    serveValue(new Employee(), b -> b.jsonMapper(new Gson()));
    assertThat(call("it", "{}")).isEqualTo("{'createdAt':'then'}");
    serveValue(Collections.singletonMap("staff", new Filtered()), b -> b.jsonMapper(JSON));
    assertThat(call("it", "{}")).isEqualTo("{}");
    assertThat(note("it", "{}")).contains("staff");
  }

  static class Summary extends JsonSerializer<Entity> {
    @Override
    public void serialize(Entity value, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      out.writeStartObject();
      out.writeStringField("label", value.name + "!");
      out.writeStringField("phone", value.phone);
      out.writeStringField("tel", "+86 " + value.phone);
      out.writeStringField("login", value.name + "/" + value.password);
      out.writeObjectField("boss", value.manager);
      out.writeEndObject();
    }
  }

  @JsonSerialize(using = Summary.class)
  public static class Entity {
    private final String name = "Bob";
    private final String phone = "13900000000";
    private final String password = "hunter3!";
    private final Person manager = new Person();
  }

  public static class Entities {
    public Entity get() {
      return new Entity();
    }
  }

  @Test
  void ourRulesHoldForWhatASerializerWritesUnderAnyKey() {
    serve(b -> b.readOnlyTools(new Entities(), "get"));
    assertThat(call("get", "{}"))
        .isEqualTo(
            "{'label':'Bob!','phone':'13900000000','tel':'+86 13900000000','boss':{'name':'Ann','phone':'13800000000'}}");
    assertThat(note("get", "{}")).contains("password (sensitive)", "login (not for callers)");
    serve(
        b ->
            b.mask(Entity.class, "phone", 3, 4)
                .view(Person.class, "name")
                .readOnlyTools(new Entities(), "get"));
    assertThat(call("get", "{}"))
        .isEqualTo("{'label':'Bob!','phone':'139****0000','boss':{'name':'Ann'}}");
    serve(
        b ->
            b.converter(Person.class, String.class, Person::getName, null)
                .readOnlyTools(new Entities(), "get"));
    assertThat(call("get", "{}")).endsWith("'boss':'Ann'}");
    serve(new Entities(), "get", t -> t.outputs("label").structured());
    assertThat(call("it", "{}")).isEqualTo("{'result':{'label':'Bob!'}}");
  }

  @Test
  void aRuleThatAConverterWouldGetRoundFailsRegistration() {
    assertThat(
            problems(
                b ->
                    b.converter(Person.class, Map.class, p -> Collections.emptyMap(), null)
                        .hide(Person.class, "phone")))
        .contains("A rule for Person cannot hold, since converter(Person.class, ...)");
  }

  @Test
  void whatIsWithheldIsNamedOnceAndTheJsonKeepsItsShape() {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("host", InetAddress.getLoopbackAddress());
    row.put("file", Paths.get("notes"));
    row.put("person", new Person());
    assertThat(rendered(Collections.nCopies(2, row)))
        .startsWith("[{'host':'127.0.0.1','person':{'name':'Ann','phone':'13800000000'}},{");
    assertThat(note("it", "{}"))
        .isEqualTo("Withheld from this result: password (sensitive); file (no form in JSON).");
    serveValue(new Person(), b -> b.configure("it", t -> t.structured()));
    assertThat(call("it", "{}"))
        .endsWith("'_withheld':'Withheld from this result: password (sensitive).'}");
  }

  @Test
  void aMapKeepsTheRowsThatFit() throws IOException {
    Map<String, Object> page = new LinkedHashMap<>();
    page.put("total", 12_000);
    page.put("rows", new ArrayList<>(Collections.nCopies(12_000, new Item())));
    for (Object value : new Object[] {page, Collections.singletonMap("data", page)}) {
      serveValue(value, b -> {});
      String text = client.call("it", "{}").text();
      int rows = JSON.readTree(text).findValue("rows").size();
      assertThat(rows).isGreaterThan(2000);
      assertThat(text).contains("rows has " + rows + " of its 12000 items");
    }
  }

  static class Anonymous extends JsonSerializer<String> {
    @Override
    public void serialize(String name, JsonGenerator out, SerializerProvider provider)
        throws IOException {
      Object owner = out.getCurrentValue();
      out.writeString(owner instanceof Post && ((Post) owner).anonymous ? "***" : name);
    }
  }

  public static class Post {
    public long id = 1;
    public boolean anonymous = true;

    @JsonSerialize(using = Anonymous.class)
    public String author = "Ann";
  }

  public static class Posts {
    public String save(Post post) {
      return post.author;
    }
  }

  @Test
  void aSerializerSeesItsBeanAndItsMaskIsNeverStored() {
    assertThat(rendered(new Post())).isEqualTo("{'id':'1','anonymous':true,'author':'***'}");
    serve(
        b ->
            b.tool(
                "it",
                new Posts(),
                "save",
                t ->
                    t.writes()
                        .inputs("id", "author")
                        .loadFirst("id", Long.class, id -> new Post())));
    assertThat(call("it", "{'id':1,'author':'***'}")).isEqualTo("Ann");
    assertThat(call("it", "{'id':1,'author':'Bob'}")).isEqualTo("Bob");
  }

  @JsonFormat(shape = JsonFormat.Shape.ARRAY)
  public static class Candle {
    public Integer open = 1;
    public Integer low;
    public Integer high = 3;
  }

  public static class Charts {
    public Candle candle() {
      return new Candle();
    }
  }

  @Test
  void aBeanThatIsWrittenAsAListKeepsItsPlacesInStructuredContent() {
    serve(new Charts(), "candle", t -> t.structured());
    assertThat(call("it", "{}")).isEqualTo("{'result':[1,null,3]}");
  }

  @Test
  void aPathThatASerializerDoesNotWriteIsNamed() {
    serve(new Entities(), "get", t -> t.outputs("name"));
    assertThat(note("it", "{}")).contains("name (its serializer writes no such key)");
  }

  @Test
  void aKeyThatIsAListOrABeanIsSpeltAsJson() {
    serveValue(Collections.singletonMap(Arrays.asList("a", new Person()), 1), b -> {});
    assertThat(((Map<?, ?>) client.call("it", "{}").json()).keySet().iterator().next())
        .isEqualTo("[\"a\",{\"name\":\"Ann\",\"phone\":\"13800000000\"}]");
  }
}
