package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.core.metadata.IPage;
import com.github.pagehelper.PageHelper;
import com.github.pagehelper.PageInfo;
import com.github.pagehelper.PageInterceptor;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import lombok.Getter;
import lombok.Setter;
import org.apache.ibatis.annotations.One;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Result;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.mapping.FetchType;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.LocalCacheScope;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class MyBatisTest extends Served {
  private SqlSession session;
  private Staff staff;

  @Getter
  @Setter
  public static class Member {
    private Long id;
    private String name;
    private String password;
    private Member boss;
  }

  public interface Staff {
    @Select("select id, name, password from staff order by id")
    List<Member> all();

    @Select("select * from staff where id = #{id}")
    @Result(
        property = "boss",
        column = "boss_id",
        one = @One(select = "byId", fetchType = FetchType.LAZY))
    Member byId(@Param("id") long id);

    @Select("select id, name, password, note from staff where id = #{id}")
    Map<String, Object> row(@Param("id") long id);

    @Select("select id, name from staff where name = #{name}")
    List<Member> like(Member filter);

    @Update(
        "<script>update staff set name = 'gone' where id in <foreach collection='ids' item='id' open='(' separator=',' close=')'>#{id}</foreach></script>")
    int close(@Param("ids") List<Long> ids);
  }

  class Service {
    public Member member(long id) {
      return staff.byId(id);
    }

    public List<String> names() {
      return staff.all().stream().map(Member::getName).collect(Collectors.toList());
    }

    public List<String> cached() {
      return Arrays.asList("a", "b", "c");
    }

    public List<Member> broken() {
      throw new IllegalStateException("no filter");
    }

    public PageInfo<Member> info(int pageNum) {
      PageHelper.startPage(pageNum, 2);
      return new PageInfo<>(staff.all());
    }

    public IPage<Member> plus(IPage<Member> page) {
      return page.setTotal(11)
          .setRecords(
              staff.all().subList((int) page.offset(), (int) (page.offset() + page.getSize())));
    }
  }

  @BeforeEach
  void open() throws SQLException {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:");
    Configuration configuration =
        new Configuration(new Environment("test", new JdbcTransactionFactory(), database));
    PageInterceptor paging = new PageInterceptor();
    Properties settings = new Properties();
    settings.setProperty("helperDialect", "h2");
    paging.setProperties(settings);
    configuration.addInterceptor(paging);
    configuration.setLocalCacheScope(LocalCacheScope.STATEMENT);
    configuration.addMapper(Staff.class);
    session = new SqlSessionFactoryBuilder().build(configuration).openSession();
    session
        .getConnection()
        .createStatement()
        .execute(
            "create table staff as select x id, 'n' || x name, 'LEAK' password, nullif(x - 1, 0) boss_id, cast('长文' as clob) note from system_range(1, 11)");
    staff = session.getMapper(Staff.class);
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void aLazyPropertyIsLoadedOnlyWhenNamed() {
    serve(
        b ->
            b.readOnlyTools(new Service(), "member")
                .tool("deep", new Service(), "member", t -> t.readOnly().outputs("boss")));

    assertThat(call("member", "{'id':3}")).isEqualTo("{'id':'3','name':'n3'}");
    assertThat(call("deep", "{'id':3}")).isEqualTo("{'boss':{'id':'2','name':'n2'}}");
  }

  @Test
  void aMapperTakesNamesFromItsAnnotationsAndNeedsOutputs() {
    assertThat(problems(b -> b.readOnlyTools(staff, "row")))
        .contains(
            "row (Staff.row): a repository or mapper gives every column of Map<String, Object>.");
    serve(
        b ->
            b.tool("row", staff, "row", t -> t.readOnly().outputs("name", "note"))
                .tool("like", staff, "like", t -> t.readOnly().inputs("name").outputs("id")));

    assertThat(call("row", "{'id':1}"))
        .contains("'NAME':'n1'", "'NOTE':'长文'")
        .doesNotContain("ID", "LEAK");
    assertThat(call("like", "{'name':'n4'}")).isEqualTo("[{'id':'4'}]");
  }

  @Test
  void pageHelperPagesAMethodThatTakesNoPageAndLeavesNothingBehind() {
    serve(
        b -> {
          b.tool("all", staff, "all", t -> t.readOnly().pagedByPageHelper().outputs("name"));
          for (String method : Arrays.asList("names", "cached", "broken")) {
            b.tool(method, new Service(), method, t -> t.readOnly().pagedByPageHelper());
          }
        });

    assertThat(call("all", "{'page':2,'pageSize':2}"))
        .isEqualTo(
            "{'total':11,'page':2,'pageSize':2,'hasMore':true,'items':[{'name':'n3'},{'name':'n4'}]}");
    assertThat(call("names", "{'page':6,'pageSize':2}"))
        .isEqualTo("{'total':11,'page':6,'pageSize':2,'hasMore':false,'items':['n11']}");
    assertThat(call("cached", "{'page':2,'pageSize':2}"))
        .isEqualTo("{'total':3,'page':2,'pageSize':2,'hasMore':false,'items':['c']}");
    assertThat(failure("broken", "{'pageSize':2}")).isEqualTo("no filter");
    assertThat(staff.all()).hasSize(11);
  }

  @Test
  void theLibrariesPagesComeWithTheirTotals() {
    serve(b -> b.view(Member.class, "name").readOnlyTools(new Service(), "info", "plus"));

    String second =
        "{'total':11,'page':2,'pageSize':2,'hasMore':true,'items':[{'name':'n3'},{'name':'n4'}]}";
    assertThat(call("info", "{'pageNum':2}")).isEqualTo(second);
    assertThat(names("plus", "")).containsExactly("page", "pageSize");
    assertThat(call("plus", "{'page':2,'pageSize':2}")).isEqualTo(second);
  }

  @Test
  void aWriteThatMissesRowsFailsAndSqlIsNeverShown() throws SQLException {
    serve(b -> b.tool("close", staff, "close", t -> t.writes().expectRowPer("ids")));

    assertThat(call("close", "{'ids':[1,2,2]}")).isEqualTo("The call succeeded: 2 rows affected.");
    assertThat(failure("close", "{'ids':[3,88888]}"))
        .startsWith("The method reported 1 row affected, but 2 should have been.");
    session.getConnection().createStatement().execute("drop table staff");
    assertThat(failure("close", "{'ids':[1]}"))
        .contains("internal error")
        .doesNotContainIgnoringCase("staff");
  }
}
