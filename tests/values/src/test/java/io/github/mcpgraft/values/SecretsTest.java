package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.fastjson.JSONObject;
import com.alibaba.fastjson.annotation.JSONField;
import com.alibaba.fastjson.annotation.JSONType;
import com.fasterxml.jackson.annotation.JacksonAnnotationsInside;
import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonBackReference;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonIgnoreType;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.annotation.JsonNaming;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import com.google.gson.JsonParser;
import com.google.gson.annotations.Expose;
import com.google.gson.annotations.SerializedName;
import java.io.File;
import java.io.StringReader;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.logging.LogRecord;
import java.util.stream.Stream;
import lombok.Data;
import lombok.Getter;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class SecretsTest extends Served {
  private static final String LEAK = "LEAK";

  @Data
  static class Account {
    private String name = "ann";
    private String phone = "13800000000";
    private String password = LEAK;
    private String hint = "weak";
  }

  static class Admin extends Account {
    public String salt = LEAK;

    @JsonProperty("code")
    public String apiToken = LEAK;

    @JsonProperty("private_key")
    public String material = LEAK;

    public String getContact() {
      return getPhone();
    }

    public String getLogin() {
      return getName() + ":" + getPassword();
    }
  }

  static class Hiding extends JsonSerializer<Object> {
    @Override
    public void serialize(Object value, JsonGenerator out, SerializerProvider provider) {}
  }

  @Retention(RetentionPolicy.RUNTIME)
  @JacksonAnnotationsInside
  @JsonSerialize(using = Hiding.class)
  @interface Sensitive {}

  @JsonIgnoreType
  static class Internal {
    public String note = LEAK;
  }

  @JsonSerialize(using = Hiding.class)
  static class Custom {
    public String note = LEAK;
  }

  interface Audited {
    @JsonIgnore
    String getAuditor();
  }

  @Data
  static class Pair {
    private String left = "l";
    private String right = LEAK;
  }

  @Data
  @JsonIgnoreProperties({"listed", "flag"})
  @JSONType(ignores = "typed")
  static class Ignoring implements Audited {
    private String shown = "yes";
    @JsonIgnore private String two = LEAK;
    @org.codehaus.jackson.annotate.JsonIgnore private String one = LEAK;

    @JSONField(serialize = false, deserialize = false)
    private String fast = LEAK;

    private String listed = LEAK;
    private boolean isFlag = true;
    private String typed = LEAK;
    private String auditor = LEAK;
    private transient String cached = LEAK;
    @JsonBackReference private Pair parent = new Pair();

    @JsonIgnoreProperties("right")
    private Pair pair = new Pair();

    private Internal internal = new Internal();

    @JsonProperty(access = JsonProperty.Access.WRITE_ONLY)
    private String inOnly = LEAK;

    @JsonProperty(access = JsonProperty.Access.READ_ONLY)
    private String outOnly = "out";
  }

  static class Serialized {
    @Sensitive public String idCard = LEAK;
    public Custom custom = new Custom();

    @JsonSerialize(using = ToStringSerializer.class)
    public Integer number = 5;
  }

  static class Exposing {
    @Expose
    @SerializedName("full_name")
    private String name = "ann";

    @Expose(serialize = false)
    private String in = LEAK;

    public String other = LEAK;
  }

  static class Prefixed {
    @JsonIgnore private String mNote = LEAK;

    public String getNote() {
      return mNote;
    }
  }

  @Getter
  static class Fault extends RuntimeException {
    private static final long serialVersionUID = 1L;
    private final String sql = LEAK;

    Fault() {
      super(LEAK);
    }
  }

  static class Wrapped {
    @JsonValue
    public String getPassword() {
      return LEAK;
    }
  }

  static class Row extends HashMap<String, Object> {
    private static final long serialVersionUID = 1L;

    Row() {
      put("USER_PASSWORD", LEAK);
      put("inner", Collections.singletonList(new Admin()));
    }
  }

  static Stream<Object> holders() throws Exception {
    String json = "{\"a\":[{\"accessToken\":\"LEAK\"}]}";
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:LEAK");
    return Stream.of(
        new Admin(),
        new Ignoring(),
        new Serialized(),
        new Exposing(),
        new Prefixed(),
        new Wrapped(),
        new Row(),
        Optional.of(new Admin()),
        new AtomicReference<>(new Admin()),
        new AbstractMap.SimpleEntry<>("secret", LEAK),
        JSON.readTree(json),
        JSON.createObjectNode().putPOJO("pojo", new Prefixed()).putPOJO("admin", new Admin()),
        new org.codehaus.jackson.map.ObjectMapper().readTree(json),
        JSONObject.parseObject(json),
        JsonParser.parseString(json),
        new Fault(),
        new Thread(LEAK),
        new File(LEAK),
        new StringReader(LEAK),
        new javax.security.auth.kerberos.KerberosPrincipal("LEAK@SHOP.TEST"),
        database);
  }

  @ParameterizedTest
  @MethodSource("holders")
  void nothingSecretComesOutOfAnyHolderAtAnyDepth(Object holder) {
    Map<String, Object> outer = new LinkedHashMap<>();
    outer.put("held", holder);
    outer.put("list", Arrays.asList(holder, "end"));

    assertThat(rendered(outer)).doesNotContain(LEAK).endsWith("'end']}");
  }

  @Test
  void whatIsNotSecretStays() throws Exception {
    assertThat(rendered(new Admin()))
        .isEqualTo("{'name':'ann','phone':'13800000000','hint':'weak','contact':'13800000000'}");
    assertThat(rendered(new Ignoring()))
        .isEqualTo("{'shown':'yes','pair':{'left':'l'},'outOnly':'out'}");
    assertThat(rendered(new Serialized())).isEqualTo("{'number':'5'}");
    assertThat(rendered(new Exposing())).isEqualTo("{'full_name':'ann'}");
    assertThat(rendered(JsonParser.parseString("{\"a\":[1.10,null],\"pwd\":1}")))
        .isEqualTo("{'a':[1.10,null]}");
    assertThat(rendered(JSON.readTree("{\"a\":[\"x\",true],\"pwd\":1}")))
        .isEqualTo("{'a':['x',true]}");
  }

  @Data
  @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
  static class SignUp {
    @JsonAlias("nick")
    private String userName;

    private String pin;

    @JsonIgnore
    public String getPin() {
      return pin;
    }

    @JsonProperty
    public void setPin(String pin) {
      this.pin = pin;
    }
  }

  static class Service {
    public Ignoring keep(Ignoring value) {
      return value;
    }

    public String signUp(SignUp form) {
      return form.getUserName() + form.getPin();
    }

    public Account get() {
      return new Account();
    }

    public String setPhone(String newPhone) {
      return newPhone;
    }
  }

  @Test
  void ignoresHoldForInputToo() {
    serve(b -> b.readOnlyTools(new Service(), "keep", "signUp"));

    assertThat(names("keep", "value")).containsExactly("shown", "pair", "inOnly");
    assertThat(names("keep", "value.pair")).containsExactly("left");
    assertThat(failure("keep", "{'value':{'two':'x'}}")).contains("two");
    assertThat(names("signUp", "form")).containsExactly("user_name", "pin");
    assertThat(call("signUp", "{'form':{'nick':'ann','pin':'1'}}")).isEqualTo("ann1");
  }

  @Test
  void startUpListsTheSecretsAndOneToolCanRevealOne() {
    serve(
        b ->
            b.readOnlyTools(new Service(), "get")
                .tool(
                    "open",
                    new Service(),
                    "get",
                    t -> t.readOnly().outputs("password").reveal("password")));

    assertThat(log)
        .extracting(LogRecord::getMessage)
        .contains("These properties are left out of results until revealed: Account.password.");
    assertThat(call("open", "{}")).isEqualTo("{'password':'LEAK'}");
    assertThat(call("get", "{}")).doesNotContain(LEAK);
  }

  @Test
  void rulesByNameReachSubclassesAndMapKeys() {
    Map<String, Object> row = new LinkedHashMap<>();
    row.put("PHONE", 13800000000L);
    row.put("next_page_token", "t1");
    row.put("admin", new Admin());

    serveValue(
        row,
        b ->
            b.mask(Object.class, "phone", 3, 4)
                .reveal(Object.class, "nextPageToken")
                .hide(Account.class, "hint"));

    assertThat(call("it", "{}"))
        .isEqualTo(
            "{'PHONE':'138****0000','next_page_token':'t1','admin':{'name':'ann','phone':'138****0000'}}");
  }

  @Test
  void aGetterCannotGetRoundAMask() {
    serveValue(new Admin(), b -> b.configure("it", t -> t.mask("phone", 3, 4)));

    assertThat(call("it", "{}")).isEqualTo("{'name':'ann','phone':'138****0000','hint':'weak'}");
  }

  @Test
  void aMaskedValueIsRefusedByEveryOtherTool() {
    serve(
        b ->
            b.tool("set", new Service(), "setPhone", t -> t.writes())
                .tool(
                    "get",
                    new Service(),
                    "get",
                    t ->
                        t.readOnly()
                            .outputs("phone", "name")
                            .mask("phone", 3, 4)
                            .mask("name", 2, 2)));

    assertThat(call("get", "{}")).isEqualTo("{'name':'****','phone':'138****0000'}");
    assertThat(failure("set", "{'newPhone':'138****0000'}")).contains("newPhone", "mask");
    assertThat(call("set", "{'newPhone':'13900000000'}")).isEqualTo("13900000000");
  }
}
