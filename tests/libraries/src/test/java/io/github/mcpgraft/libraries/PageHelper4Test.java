package io.github.mcpgraft.libraries;

import static org.assertj.core.api.Assertions.assertThat;

import com.github.pagehelper.PageHelper;
import com.github.pagehelper.PageInfo;
import io.github.mcpgraft.support.InProcessFixture;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;

class PageHelper4Test extends InProcessFixture {
  public interface Numbers {
    @Select("select x from system_range(1, 11)")
    List<Integer> all();
  }

  static class Service {
    Numbers numbers;

    public List<Integer> all() {
      return numbers.all();
    }

    public List<Integer> cached() {
      return Arrays.asList(1, 2, 3);
    }

    public PageInfo<Integer> uncounted() {
      PageHelper.startPage(2, 2, false);
      return new PageInfo<>(numbers.all());
    }
  }

  @Test
  void itPagesAndLeavesNothingBehind() throws SQLException {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:");
    Configuration configuration =
        new Configuration(new Environment("test", new JdbcTransactionFactory(), database));
    Properties settings = new Properties();
    settings.setProperty("dialect", "h2");
    PageHelper paging = new PageHelper();
    paging.setProperties(settings);
    configuration.addInterceptor(paging);
    configuration.addMapper(Numbers.class);
    try (SqlSession session = new SqlSessionFactoryBuilder().build(configuration).openSession()) {
      Service service = new Service();
      service.numbers = session.getMapper(Numbers.class);
      serve(
          b ->
              b.tool("paged", service, "all", t -> t.readOnly().pagedByPageHelper())
                  .tool("cached", service, "cached", t -> t.readOnly().pagedByPageHelper())
                  .readOnlyTools(service, "all", "uncounted"));

      assertThat(call("paged", "{'page':2,'pageSize':2}"))
          .isEqualTo("{'total':11,'page':2,'pageSize':2,'hasMore':true,'items':[3,4]}");
      assertThat(call("cached", "{'page':2,'pageSize':2}"))
          .isEqualTo("{'total':3,'page':2,'pageSize':2,'hasMore':false,'items':[3]}");
      assertThat(call("all", "{}")).isEqualTo("[1,2,3,4,5,6,7,8,9,10,11]");
      assertThat(call("uncounted", "{}")).isEqualTo("{'page':2,'pageSize':2,'items':[3,4]}");
    }
  }
}
