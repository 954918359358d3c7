package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import lombok.AllArgsConstructor;
import lombok.Data;
import lombok.NoArgsConstructor;
import lombok.Value;
import org.junit.jupiter.api.Test;

class ShapingTest extends Served {
  @Data
  @NoArgsConstructor
  @AllArgsConstructor
  static class Dept {
    private Long id;
    private String deptName;
    private String leader;
  }

  @Value
  static class Address {
    String city;
    int floor;
  }

  @Data
  static class User {
    private Long id;
    private String userName;
    private String status;
    private String tenant;
    private Dept dept;
    private Address address;
    private List<Dept> roles;
    private Map<String, Object> params;
  }

  @Value
  static class Store {
    String code;
  }

  static class Service {
    User stored = new User();
    int calls;

    Service() {
      stored.setId(1L);
      stored.setUserName("ann");
      stored.setStatus("0");
      stored.setDept(new Dept(2L, "Sales", "bob"));
      stored.setAddress(new Address("Oslo", 3));
    }

    public User echo(User user) {
      calls++;
      return user;
    }

    public User patch(long userId, User changes) {
      stored = changes;
      return changes;
    }

    public User get(long id) {
      return id == 1 ? stored : null;
    }

    public String get(String name, Store store) {
      return name + " at " + store.getCode();
    }

    public void insert(User user) {
      user.setId(42L);
    }

    public String search(Map<String, Object> filter) {
      return new TreeMap<>(filter).toString();
    }

    public String close(List<Long> ids, String code, int size) {
      return ids + code + size;
    }

    public String json(String text) {
      return text;
    }

    public int filter(Map<String, Object> params) {
      params.put("scope" + params.size(), "");
      return params.size();
    }

    public List<User> all() {
      return Arrays.asList(stored, stored);
    }

    public int[] numbers() {
      return IntStream.rangeClosed(1, 45).toArray();
    }

    public List<Map<String, Object>> rows() {
      Map<String, Object> row = new TreeMap<>();
      row.put("USER_NAME", "ann");
      row.put("SALARY", 5);
      return Collections.singletonList(row);
    }
  }

  private final Service service = new Service();

  @Test
  void anAllowListMakesALoneBeansPropertiesTheOnlyArguments() {
    serve(service, "echo", t -> t.writes().inputs("userName", "dept.id"));

    assertThat(names("it", "")).containsExactly("userName", "dept");
    assertThat(names("it", "dept")).containsExactly("id");
    assertThat(call("it", "{'userName':'a','dept':{'id':2}}"))
        .isEqualTo("{'userName':'a','dept':{'id':'2'}}");
    assertThat(call("it", "{'user':{'userName':'a'}}")).isEqualTo("{'userName':'a'}");
    assertThat(failure("it", "{'id':1}")).contains("id");
    assertThat(failure("it", "{'dept':{'leader':'me'}}")).contains("dept.leader");
    assertThat(service.calls).isEqualTo(2);
  }

  @Test
  void amongSeveralParametersPathsStartAtTheirNames() {
    serve(service, "patch", t -> t.writes().inputs("changes.status", "changes.dept"));

    assertThat(names("it", "")).containsExactly("userId", "changes");
    assertThat(names("it", "changes")).containsExactly("status", "dept");
    assertThat(names("it", "changes.dept")).containsExactly("id", "deptName", "leader");
  }

  @Test
  void anOmittedFilterIsEmptyButAWriteNeedsItsBean() {
    serve(
        b ->
            b.readOnlyTools(service, "echo")
                .tool("save", service, "echo", t -> t.writes().allInputs()));

    assertThat(call("echo", "{}")).isEqualTo("{}");
    assertThat(failure("save", "{}")).contains("user");
  }

  @Test
  void aFreeFormMapIsClosedUntilItsKeysAreNamed() {
    serve(
        b ->
            b.tool("all", service, "echo", t -> t.writes().allInputs())
                .tool("whole", service, "echo", t -> t.readOnly().inputs("params"))
                .tool(
                    "dated",
                    service,
                    "echo",
                    t ->
                        t.readOnly()
                            .input("params.beginTime", i -> i.type(LocalDate.class))
                            .fixed("params.dataScope", ""))
                .tool(
                    "search",
                    service,
                    "search",
                    t -> t.readOnly().inputs("name").fixed("deleted", 0)));

    assertThat(failure("all", "{'user':{'params':{'dataScope':'x'}}}")).contains("params");
    assertThat(call("whole", "{'params':{'a':1}}")).isEqualTo("{'params':{'a':1}}");
    assertThat(call("dated", "{'user':{'params':{'beginTime':'2026/3/1'}}}"))
        .isEqualTo("{'params':{'beginTime':'2026-03-01','dataScope':''}}");
    assertThat(call("dated", "{}")).isEqualTo("{'params':{'dataScope':''}}");
    assertThat(failure("dated", "{'user':{'params':{'dataScope':'x'}}}")).contains("dataScope");
    assertThat(call("search", "{'name':'a'}")).isEqualTo("{deleted=0, name=a}");
    assertThat(failure("search", "{'deleted':1}")).contains("deleted");
  }

  @Test
  void fixedAndCallerBoundValuesCannotBeSent() {
    serve(
        service,
        "echo",
        t ->
            t.inputs("userName", "roles.id")
                .fixed("dept.id", 9)
                .fixed("roles.leader", "x")
                .fromCaller("tenant", c -> c.header("X-Tenant")));

    assertThat(failure("it", "{}"))
        .isEqualTo("The server has no tenant for this caller, so the call was not made.");
    client.header("X-Tenant", "north");
    assertThat(names("it", "")).containsExactly("userName", "roles");
    assertThat(call("it", "{'roles':[{'id':1}]}"))
        .isEqualTo("{'tenant':'north','dept':{'id':'9'},'roles':[{'id':'1','leader':'x'}]}");
    assertThat(failure("it", "{'tenant':'south'}")).contains("tenant");
    assertThat(service.calls).isEqualTo(1);
  }

  @Test
  void aClassCanBeFilledFromTheCallerInEveryTool() {
    serve(
        b ->
            b.fromCaller(Store.class, c -> new Store(c.caller().name()))
                .tool(
                    "it",
                    service,
                    "get",
                    t -> t.readOnly().parameterTypes(String.class, Store.class)));

    assertThat(names("it", "")).containsExactly("name");
    assertThat(call("it", "{'name':'ann'}")).isEqualTo("ann at anonymous");
  }

  @Test
  void unannotatedParametersGetNamesLimitsAndDefaults() {
    serve(
        service,
        "close",
        t ->
            t.input("ids", i -> i.size(1, 3).min(1))
                .input(
                    "code",
                    i ->
                        i.name("reason")
                            .description("Why")
                            .pattern("[A-Z]{2}")
                            .oneOf("AB", "CD")
                            .optional())
                .input("size", i -> i.range(1, 50).defaultValue(10)));

    assertThat(required("it", "")).isEqualTo("ids");
    assertThat(call("it", "{'ids':[1]}")).isEqualTo("[1]null10");
    assertThat(call("it", "{'ids':[1],'reason':'AB','size':50}")).isEqualTo("[1]AB50");
    assertThat(failure("it", "{'ids':[]}")).contains("ids");
    assertThat(failure("it", "{'ids':[0]}")).contains("ids[0]");
    assertThat(failure("it", "{'ids':[1],'reason':'ZZ'}")).contains("reason");
    assertThat(failure("it", "{'ids':[1],'size':0}")).contains("from 1 to 50");
  }

  @Test
  void labelsStandForCodesBothWays() {
    serve(
        b ->
            b.labels(User.class, "status", "0", "active", "1", "disabled")
                .readOnlyTools(service, "echo")
                .tool(
                    "own",
                    service,
                    "close",
                    t -> t.readOnly().input("size", i -> i.labels(-1, "any", 0, "stopped")))
                .tool(
                    "out",
                    service,
                    "all",
                    t -> t.readOnly().outputs("id").labels("id", 1, "first")));

    assertThat(schema("echo", "user.status").get("enum").toString())
        .isEqualTo("[\"active\",\"disabled\"]");
    assertThat(call("echo", "{'user':{'status':'disabled'}}")).isEqualTo("{'status':'disabled'}");
    assertThat(call("own", "{'ids':[],'code':'x','size':'any'}")).isEqualTo("[]x-1");
    assertThat(call("out", "{}")).isEqualTo("[{'id':'first'},{'id':'first'}]");
  }

  @Test
  void anEntityIsLookedUpFromItsId() {
    Map<Long, Dept> depts = Collections.singletonMap(2L, service.stored.getDept());
    serve(
        service,
        "echo",
        t ->
            t.inputs()
                .input("dept", i -> i.lookup(Long.class, depts::get))
                .input("roles", i -> i.lookup(long.class, id -> Optional.ofNullable(depts.get(id))))
                .outputs("dept.leader", "roles.id"));

    assertThat(names("it", "")).containsExactly("deptId", "roleIds");
    assertThat(call("it", "{'deptId':2,'roleIds':[2]}"))
        .isEqualTo("{'dept':{'leader':'bob'},'roles':[{'id':'2'}]}");
    assertThat(failure("it", "{'deptId':3}")).isEqualTo("Not found: no Dept has the id 3.");
  }

  @Test
  void anUpdateKeepsWhatWasOmittedAtEveryDepth() {
    serve(
        service,
        "echo",
        t ->
            t.writes()
                .loadFirst("id", Long.class, service::get)
                .mayBeEmpty("roles")
                .inputs("userName", "dept.leader", "address.city")
                .input("status", i -> i.clearable()));

    assertThat(required("it", "")).isEqualTo("id");
    assertThat(
            call(
                "it",
                "{'id':1,'userName':null,'status':null,'dept':{'leader':'cy'},'address':{'city':'Rome'}}"))
        .isEqualTo(
            "{'id':'1','userName':'ann','dept':{'id':'2','deptName':'Sales','leader':'cy'},'address':{'city':'Rome','floor':3}}");
    assertThat(failure("it", "{'id':9}")).isEqualTo("Not found: no User has the id 9.");
  }

  @Test
  void aPreconditionSeesTheStoredEntityBeforeItIsChanged() {
    serve(
        service,
        "patch",
        t ->
            t.writes()
                .inputs("changes.status")
                .loadFirst("userId", long.class, service::get)
                .mayBeEmpty("roles")
                .precondition(
                    "The user is disabled.",
                    a ->
                        a.get("changes", User.class).getStatus().equals("0")
                            && a.get("userId", long.class) == 1)
                .outputs("userName", "status"));

    assertThat(call("it", "{'userId':1,'changes':{'status':'1'}}"))
        .isEqualTo("{'userName':'ann','status':'1'}");
    assertThat(failure("it", "{'userId':1,'changes':{'status':'0'}}"))
        .isEqualTo("The user is disabled.");
    assertThat(service.stored.getStatus()).isEqualTo("1");
  }

  @Test
  void aChangedArgumentCanBeTheResult() {
    serve(
        service,
        "insert",
        t -> t.writes().inputs("userName").returnsArgument("user").outputs("id"));

    assertThat(call("it", "{'userName':'a'}")).isEqualTo("{'id':'42'}");
  }

  @Test
  void aViewHoldsWhereverItsClassAppearsUnlessOutputsSayOtherwise() {
    serve(
        b ->
            b.view(Dept.class, "deptName")
                .view(User.class, "userName", "dept")
                .readOnlyTools(service, "all")
                .tool("masked", service, "all", t -> t.readOnly().mask("dept.deptName", 1, 0))
                .tool("own", service, "all", t -> t.readOnly().outputs("id", "dept.leader"))
                .tool("columns", service, "rows", t -> t.readOnly().outputs("userName")));

    assertThat(call("all", "{}")).startsWith("[{'userName':'ann','dept':{'deptName':'Sales'}},");
    assertThat(call("masked", "{}")).startsWith("[{'userName':'ann','dept':{'deptName':'S****'}},");
    assertThat(call("own", "{}")).startsWith("[{'id':'1','dept':{'leader':'bob'}},");
    assertThat(call("columns", "{}")).isEqualTo("[{'USER_NAME':'ann'}]");
  }

  @Test
  void anAllowListHoldsForJsonInATextAndLetsNoOtherTextThrough() {
    serve(service, "json", t -> t.rows(Map.class).outputs("name"));

    assertThat(call("it", "{'text':'[{\\'name\\':1.50,\\'note\\':2}]'}"))
        .isEqualTo("[{'name':1.50}]");
    assertThat(failure("it", "{'text':'note=LEAK'}"))
        .startsWith("The method ran")
        .doesNotContain("LEAK");
    assertThat(failure("it", "{'text':'[[1,2]]'}")).startsWith("The method ran");
  }

  @Test
  void noTwoCallsShareAFixedValue() {
    serve(service, "filter", t -> t.fixed("params", Collections.singletonMap("a", 1)));

    assertThat(call("it", "{}")).isEqualTo("2");
    assertThat(call("it", "{}")).isEqualTo("2");
    assertThat(
            problems(
                b -> b.tool("it", service, "echo", t -> t.readOnly().fixed("dept", new Dept()))))
        .contains("parameter User user > Dept dept would share one mutable Dept among all calls.");
  }

  @Test
  void anyCollectionCanBePaged() {
    serve(service, "numbers", t -> t.paged().pageSize(20, 30));

    List<Integer> first =
        new ArrayList<>(IntStream.rangeClosed(1, 20).boxed().collect(Collectors.toList()));
    assertThat(call("it", "{}"))
        .isEqualTo(
            "{'total':45,'page':1,'pageSize':20,'hasMore':true,'items':"
                + first.toString().replace(" ", "")
                + "}");
    assertThat(call("it", "{'page':3}")).endsWith("'hasMore':false,'items':[41,42,43,44,45]}");
    assertThat(call("it", "{'page':4}")).endsWith("'hasMore':false,'items':[]}");
    assertThat(failure("it", "{'pageSize':0}")).contains("from 1 to 30");
  }
}
