package io.github.mcpgraft.adoption;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A WAR in the manner of admin frameworks: MyBatis, an envelope, a log annotation, a login. */
class ScanBackOfficeTest {
  private static final String APP =
      "package app; import java.util.*; import java.lang.annotation.*; import lib.*;"
          + " import org.springframework.web.bind.annotation.*; import org.springframework.stereotype.*;"
          + " import org.springframework.security.core.userdetails.*; ";
  private static final String KEPT =
      "@java.lang.annotation.Retention(java.lang.annotation.RetentionPolicy.RUNTIME) public @interface ";
  private static final String MAPPER =
      "<!DOCTYPE mapper SYSTEM 'http://127.0.0.1:1/mapper.dtd'><mapper namespace='app.StaffMapper'>"
          + "<sql id='dates'><if test='params.from != null'>and hired &gt; #{params.from}</if></sql>"
          + "<select id='search'>select * from staff where team = #{team} and boss = #{params.boss}"
          + "<if test=\"name != null and name != 'city'\">and name = #{ name,jdbcType=VARCHAR}</if>"
          + "<!-- and city = #{city} --><include refid='dates'/><if test='rank != null'>order by ${rank}</if></select>"
          + "<select id='byCity'>select * from staff where city = #{city}</select>"
          + "<select id='findRetired'>select * from staff</select>"
          + "<update id='touch'>update staff set seen = now()</update></mapper>";
  private static final String WEB_XML =
      "<web-app><servlet><servlet-name>mvc</servlet-name><servlet-class>x.DispatcherServlet</servlet-class></servlet>"
          + "<servlet-mapping><servlet-name>mvc</servlet-name><url-pattern>/app/*</url-pattern></servlet-mapping></web-app>";

  private static Command scan;

  @BeforeAll
  static void scan(@TempDir Path folder) throws IOException {
    Sources sources = new Sources(folder);
    String[] library = {
      "Param { String value(); }",
      "Stateless {}",
      "Path { String value(); }",
      "ApplicationPath { String value(); }",
      "GET {}"
    };
    for (String annotation : library) {
      sources.add("lib/" + annotation.split(" ")[0] + ".java", "package lib;", KEPT + annotation);
    }
    sources.add(
        "lib/pagehelper/PageHelper.java",
        "package lib.pagehelper; public class PageHelper { public static void startPage(String a, String b) {} }");
    String[] classes = {
      KEPT + "Log { String title(); String businessType() default \"\"; }",
      "public enum Code { BAD(9), FINE(20000); final int n; Code(int n) { this.n = n; } }",
      "public class Reply<T> { public int code; public String msg; public T data;"
          + " public static <T> Reply<T> ok(T data) { Reply<T> r = new Reply<>(); r.code = Code.FINE.n; return r; } }",
      "public class Rows<T> { public List<T> records; public long total; }",
      "public class Staff { public String name, city, team, rank, password; public int state; public boolean gone;"
          + " public Map<String, Object> params; public void setName(String name) {} public void setCity(String city) {}"
          + " public void setRank(String rank) {} public void setTeam(String team) {} public int getState() { return state; } }",
      "public interface StaffMapper { List<Staff> search(Staff like); List<Staff> findRetired(); Staff named(String name); void touch();"
          + " List<Staff> byCity(@Param(\"city\") String city, @Param(\"street\") String street); }",
      "@Service public class StaffService { StaffMapper mapper;"
          + " public List<Staff> search(Staff like) { like.setTeam(\"own\"); like.params.put(\"boss\", 1); return mapper.search(like); }"
          + " public Staff getSeen() { mapper.touch(); return null; } }",
      "@Stateless public class Payroll { public int getTotal() { return 0; } }",
      "@RestController @RequestMapping(\"/staff\") public class StaffController { StaffService staff; StaffMapper mapper;"
          + " javax.servlet.ServletRequest request;"
          + " void page() { lib.pagehelper.PageHelper.startPage(request.getParameter(\"pageNo\"), request.getParameter(\"limit\")); }"
          + " @PostMapping(\"/list\") public Reply<Rows<Staff>> list(Staff like) { page(); staff.search(like); return null; }"
          + " @GetMapping(\"/near\") public Object near(String city, String street) { return mapper.byCity(city, street); }"
          + " @GetMapping(\"/{name}\") public Staff one(@PathVariable String name) { return null; }"
          + " @PutMapping public void edit(@RequestBody Staff changed) {}"
          + " @GetMapping(\"/online\") public Object online() { return null; }"
          + " @GetMapping(\"/seen\") public Staff seen() { return staff.getSeen(); }"
          + " @Log(title = \"员工\", businessType = \"DELETE\") @GetMapping(\"/bye/{id}\") public int bye(@PathVariable long id) { return 0; } }",
      "@ApplicationPath(\"rest\") public class Rest {}",
      "@Path(\"teams\") public class Teams { @GET @Path(\"{id}\") public String one(long id) { return null; } }",
      "@Service public class Logins implements UserDetailsService { StaffMapper mapper; org.springframework.security.core.Authentication login;"
          + " public UserDetails loadUserByUsername(String name) { Staff staff = mapper.named(name);"
          + " if (staff == null || staff.getState() != 1) throw new IllegalStateException();"
          + " if (staff.gone) throw new IllegalStateException();"
          + " login.getCredentials(); return wrap(staff); } public UserDetails wrap(Staff staff) { return null; } }"
    };
    for (String source : classes) {
      sources.add(
          "app/" + source.replaceFirst(".*?(?:class|interface|enum) (\\w+).*", "$1") + ".java",
          APP + source);
    }
    Archive war = new Archive().add("WEB-INF/web.xml", WEB_XML.getBytes(UTF_8));
    for (File file : sources.compile().classes.resolve("app").toFile().listFiles()) {
      war.add("WEB-INF/classes/app/" + file.getName(), Files.readAllBytes(file.toPath()));
    }
    war.add(
        "WEB-INF/lib/data.jar",
        new Archive().add("mapper/Staff.xml", MAPPER.getBytes(UTF_8)).bytes());
    scan = Command.run("scan", war.writeTo(folder.resolve("office.war")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "app_staff_list            | true  | endpoint: POST /app/staff/list",
        "app_staff_list            | true  | inputs: [name, params.from]",
        "app_staff_list            | true  | paged-by-request: [pageNo, limit]",
        "app_staff_list            | true  | 员工 - staff: list",
        "app_staff_list            | true  | SECRETS: reaches Staff.password",
        "app_staff_near            | true  | inputs: [city]",
        "app_staff_seen            | false | reaches StaffMapper.touch",
        "app_staff_bye             | false | destructive: true",
        "app_staff_edit            | false | load-first: 'GET /app/staff/{name}'",
        "app_staff_edit            | false | add password to inputs",
        "app_staff_online          | false | sessions' ids",
        "rest_teams_one            | true  | GET /rest/teams/{id}",
        "staff_mapper_find_retired | false | outputs: [name, city, team, rank, state, gone]",
        "payroll_get_total         | false | only the container can make it"
      })
  void eachCandidateIsJudged(String name, boolean on, String finding) {
    assertThat(scan.entryOf(name))
        .contains(finding)
        .matches(entry -> entry.contains("enabled: false") != on);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "app.Reply: {ok-when: {code: 20000}, message: msg, data: data}",
        "app.Rows: {page: [records, total]}",
        "  load: app.StaffMapper.named\n  active-when: {state: [1], gone: ['false']}\n  principal: app.Logins.wrap\n"
      })
  void theServersSettingsComeFromTheCode(String lines) {
    assertThat(scan.out).contains(lines);
  }
}
