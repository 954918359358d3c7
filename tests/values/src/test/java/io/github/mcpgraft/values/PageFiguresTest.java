package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import com.baomidou.mybatisplus.annotation.DbType;
import com.baomidou.mybatisplus.core.MybatisConfiguration;
import com.baomidou.mybatisplus.core.metadata.IPage;
import com.baomidou.mybatisplus.extension.plugins.MybatisPlusInterceptor;
import com.baomidou.mybatisplus.extension.plugins.inner.PaginationInnerInterceptor;
import com.baomidou.mybatisplus.extension.plugins.pagination.Page;
import com.github.pagehelper.PageHelper;
import com.github.pagehelper.PageInfo;
import com.github.pagehelper.PageInterceptor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import lombok.Value;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.plugin.Interceptor;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;
import org.springframework.data.domain.Sort;
import org.springframework.data.web.PageableDefault;
import org.springframework.data.web.SortDefault;

/** There are five rows, 1 to 5, and a page has two. Each figure must be true of them, or absent. */
class PageFiguresTest extends Served {
  private final List<SqlSession> sessions = new ArrayList<>();

  public interface Numbers {
    @Select("select x from system_range(1, 5)")
    List<Integer> all();

    @Select("select x from system_range(1, 5)")
    IPage<Integer> page(IPage<Integer> page);
  }

  @Value
  static class Table {
    List<Integer> rows;
    long total;
  }

  class Service {
    private final Numbers helped = numbers(new Configuration(), pageHelper());
    private final Numbers plus = numbers(new MybatisConfiguration(), plusPaging());
    private final Numbers unpaged = numbers(new MybatisConfiguration());

    public IPage<Integer> counted(Page<Integer> page) {
      return plus.page(page);
    }

    public IPage<Integer> uncounted(Page<Integer> page) {
      return plus.page(page.setSearchCount(false));
    }

    public IPage<Integer> noInterceptor(Page<Integer> page) {
      return unpaged.page(page);
    }

    public List<Integer> helpedList() {
      return new ArrayList<>(helped.all());
    }

    public PageInfo<Integer> helpedInfo() {
      return new PageInfo<>(helpedList());
    }

    public List<Integer> helpedFiltered() {
      return helped.all().stream().filter(x -> x % 2 == 1).collect(Collectors.toList());
    }

    public List<Integer> helpedSecondQuery() {
      helped.all();
      return helpedList();
    }

    public PageInfo<Integer> ownInfo(int page, int pageSize) {
      PageHelper.startPage(page, pageSize);
      return helpedInfo();
    }

    public PageInfo<Integer> ownTotal(int page, int pageSize) {
      PageInfo<Integer> info = ownInfo(page, pageSize);
      info.setTotal(5);
      return info;
    }

    public Table table(Pageable page) {
      PageHelper.startPage(page.getPageNumber() + 1, page.getPageSize());
      List<Integer> rows = helped.all();
      return new Table(rows, new PageInfo<>(rows).getTotal());
    }

    public Table mappedTable(Pageable page) {
      List<Integer> rows = new ArrayList<>(table(page).getRows());
      return new Table(rows, new PageInfo<>(rows).getTotal());
    }

    public Table wholeTable(Pageable page) {
      return new Table(unpaged.all(), 5);
    }

    public List<Integer> ignoring(Pageable page) {
      return unpaged.all();
    }

    public PageImpl<Integer> unpagedImpl(Pageable page) {
      return new PageImpl<>(table(page).getRows());
    }

    public PageImpl<Integer> wholeImpl(Pageable page) {
      return new PageImpl<>(unpaged.all(), page, 5);
    }
  }

  private static Interceptor pageHelper() {
    Properties settings = new Properties();
    settings.setProperty("helperDialect", "h2");
    settings.setProperty("reasonable", "true");
    PageInterceptor paging = new PageInterceptor();
    paging.setProperties(settings);
    return paging;
  }

  private static Interceptor plusPaging() {
    MybatisPlusInterceptor paging = new MybatisPlusInterceptor();
    paging.addInnerInterceptor(new PaginationInnerInterceptor(DbType.H2));
    return paging;
  }

  private Numbers numbers(Configuration configuration, Interceptor... interceptors) {
    JdbcDataSource database = new JdbcDataSource();
    database.setURL("jdbc:h2:mem:");
    configuration.setEnvironment(new Environment("test", new JdbcTransactionFactory(), database));
    Arrays.stream(interceptors).forEach(configuration::addInterceptor);
    configuration.addMapper(Numbers.class);
    SqlSession session = new SqlSessionFactoryBuilder().build(configuration).openSession();
    sessions.add(session);
    return session.getMapper(Numbers.class);
  }

  @AfterEach
  void close() {
    sessions.forEach(SqlSession::close);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "counted           | 2  | 'total':5,'page':2,'pageSize':2,'hasMore':true,'items':[3,4]",
        "counted           | 99 | 'total':5,'page':99,'pageSize':2,'hasMore':false,'items':[]",
        "uncounted         | 2  | 'page':2,'pageSize':2,'items':[3,4]",
        "uncounted         | 3  | 'page':3,'pageSize':2,'hasMore':false,'items':[5]",
        "noInterceptor     | 2  | 'items':[1,2,3,4,5]",
        "helpedInfo        | 2  | 'total':5,'page':2,'pageSize':2,'hasMore':true,'items':[3,4]",
        "helpedList        | 99 | 'total':5,'page':3,'pageSize':2,'hasMore':false,'items':[5]",
        "helpedFiltered    | 2  | 'items':[3]",
        "helpedSecondQuery | 2  | 'items':[1,2,3,4,5]",
        "ownInfo           | 2  | 'items':[3,4]",
        "ownTotal          | 2  | 'total':5,'items':[3,4]",
        "table             | 2  | 'total':5,'page':2,'pageSize':2,'hasMore':true,'items':[3,4]",
        "table             | 99 | 'total':5,'items':[5]",
        "mappedTable       | 1  | 'items':[1,2]",
        "mappedTable       | 2  | 'items':[3,4]",
        "wholeTable        | 2  | 'total':5,'page':2,'pageSize':2,'hasMore':true,'items':[3,4]",
        "ignoring          | 2  | 'items':[1,2,3,4,5]",
        "unpagedImpl       | 2  | 'items':[3,4]",
        "wholeImpl         | 2  | 'items':[1,2,3,4,5]"
      })
  void figuresAreTrueOrAbsent(String method, int page, String expected) {
    serve(
        b ->
            b.envelope(Table.class, e -> e.page("rows", "total"))
                .tool(
                    "it",
                    new Service(),
                    method,
                    t -> {
                      if (method.startsWith("helped")) {
                        t.pagedByPageHelper();
                      }
                      t.readOnly();
                    }));

    assertThat(call("it", "{'page':" + page + ",'pageSize':2}")).isEqualTo("{" + expected + "}");
  }

  static class Sorted {
    public String both(
        @PageableDefault(sort = "id", direction = Sort.Direction.DESC) @SortDefault("name")
            Pageable page) {
      return page.getSort().toString();
    }

    public String several(
        @SortDefault.SortDefaults({
              @SortDefault(sort = "age", direction = Sort.Direction.DESC),
              @SortDefault(sort = "name", caseSensitive = false)
            })
            Sort sort) {
      return sort.toString();
    }
  }

  @Test
  void sortDefaultStandsInPlaceOfPageableDefaultsOrder() {
    serve(b -> b.readOnlyTools(new Sorted(), "both", "several"));

    assertThat(call("both", "{}")).isEqualTo("name: ASC");
    assertThat(call("several", "{}")).isEqualTo("age: DESC,name: ASC, ignoring case");
  }
}
