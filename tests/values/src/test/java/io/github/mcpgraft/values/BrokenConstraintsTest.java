package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javax.persistence.Column;
import javax.persistence.Entity;
import javax.persistence.Id;
import javax.sql.DataSource;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/** {@code -Ddatabases=URL,URL} adds empty databases of other kinds. */
class BrokenConstraintsTest extends Served {
  private static final String[][] CASES = {
    {"insert into person values (2, 'kept@x', 'b', 1, 1)", "already has this value", "email"},
    {"insert into person values (1, 'new@x', 'b', 1, 1)", "already has this value", ""},
    {"insert into person values (2, 'new@x', 'b', 1, 77)", "does not exist \\(", "team"},
    {"delete from team where id = 1", "change: other records still refer", "fk_team"},
    {"update person set nick = null", "required value is missing", "nick"},
    {"insert into person (id) values (2)", "required value is missing", "nick"},
    {"update person set nick = 'kept-and-much-too-long'", "too long", ""},
    {"update person set age = -1", "outside what it allows", ""}
  };

  private Callable<?> work;

  public interface Statements {
    @Update("${value}")
    int run(String sql);
  }

  @Entity(name = "person")
  public static class Person {
    @Id int id = 2;
    String email = "kept@x";

    @Column(nullable = false)
    String nick = "b";
  }

  static Stream<String> databases() {
    System.setProperty("derby.stream.error.file", "target/derby.log");
    String all =
        "jdbc:h2:mem:broken;DB_CLOSE_DELAY=-1,jdbc:derby:memory:broken;create=true,jdbc:hsqldb:mem:broken,";
    return Arrays.stream((all + System.getProperty("databases", "")).split(","));
  }

  private static DataSource filled(String url) {
    DataSource source = new DriverManagerDataSource(url);
    new JdbcTemplate(source)
        .batchUpdate(
            "create table team (id int primary key)",
            "create table person (id int primary key, email varchar(200), nick varchar(8) not null,"
                + " age int, team_id int, constraint uk_email unique (email),"
                + " constraint ck_age check (age >= 0),"
                + " constraint fk_team foreign key (team_id) references team (id))",
            "insert into team values (1)",
            "insert into person values (1, 'kept@x', 'kept', 4711, 1)");
    return source;
  }

  private void serveWork() {
    serve(b -> b.tool("it", "{\"type\":\"object\"}", (arguments, context) -> work.call(), t -> {}));
  }

  private String told(Callable<?> failing) {
    work = failing;
    String text = failure("it", "{}");
    assertThat(text).doesNotContainPattern("(?i)kept|4711|insert|update|delete|values|sql\\b");
    return text;
  }

  private static Object plain(DataSource source, String sql, boolean batched) throws SQLException {
    try (Connection connection = source.getConnection();
        Statement statement = connection.createStatement()) {
      if (!batched) {
        return statement.executeUpdate(sql);
      }
      statement.addBatch(sql);
      return statement.executeBatch();
    }
  }

  private static Object mapped(DataSource source, String sql) {
    Configuration settings =
        new Configuration(new Environment("test", new JdbcTransactionFactory(), source));
    settings.addMapper(Statements.class);
    try (SqlSession session = new SqlSessionFactoryBuilder().build(settings).openSession(true)) {
      return session.getMapper(Statements.class).run(sql);
    }
  }

  @ParameterizedTest
  @MethodSource("databases")
  void eachKindIsToldThroughEachLayerWithNoSqlAndNoValue(String url) {
    DataSource source = filled(url);
    JdbcTemplate spring = new JdbcTemplate(source);
    serveWork();
    for (String[] row : CASES) {
      String sql = row[0];
      String text = told(() -> plain(source, sql, false));
      assertThat(text).as(sql).containsPattern(row[1]).containsIgnoringCase(row[2]);
      assertThat(told(() -> spring.update(sql))).isEqualTo(text);
      assertThat(told(() -> mapped(source, sql))).isEqualTo(text);
      assertThat(told(() -> plain(source, sql, true))).as(sql).containsPattern(row[1]);
    }
    assertThat(told(() -> spring.update("delete from \"Duplicate entry 'a' for key 'b'\"")))
        .contains("internal error");

    Random random = new Random(1);
    String[] pieces = {
      "' for key 'kept'",
      "Column 'kept' cannot be null",
      "\n",
      "\"",
      ")",
      "; kept table: ",
      " ON kept(kept)",
      "CONSTRAINT `kept`"
    };
    for (int id = 10; id < 40; id++) {
      String value =
          random.ints(3, 0, pieces.length).mapToObj(i -> pieces[i]).reduce("" + id, String::concat);
      String insert = "insert into person (id, email, nick) values (?, ?, 'b')";
      spring.update(insert, id, value);
      assertThat(told(() -> spring.update(insert, 99, value))).contains("already has this value");
    }
  }

  @Test
  void aCommitOfHibernateAndAMessageThatLostItsCauseAreToldToo() {
    DataSource source = filled("jdbc:h2:mem:committed;DB_CLOSE_DELAY=-1");
    org.hibernate.cfg.Configuration settings = new org.hibernate.cfg.Configuration();
    settings
        .addAnnotatedClass(Person.class)
        .getProperties()
        .put("hibernate.connection.datasource", source);
    serveWork();
    String taken =
        "The database refused the change: another record already has this value (column EMAIL)."
            + " Use a different value, or work with that record.";
    try (SessionFactory factory = settings.buildSessionFactory();
        Session session = factory.openSession()) {
      session.beginTransaction();
      session.persist(new Person());
      Throwable atCommit = catchThrowable(() -> session.getTransaction().commit());
      assertThat(told(() -> rethrow(new IllegalStateException("Not saved", atCommit))))
          .isEqualTo(taken);

      // As a JTA manager reports what failed before the commit.
      Exception rolledBack = new javax.transaction.RollbackException("Could not commit.");
      rolledBack.addSuppressed(atCommit);
      assertThat(told(() -> rethrow(new RuntimeException("Rolled back", rolledBack))))
          .isEqualTo(taken);
    }
    String copied = catchThrowable(() -> plain(source, CASES[0][0], false)).getMessage();
    assertThat(told(() -> rethrow(new IllegalStateException("Not saved: " + copied))))
        .isEqualTo(taken);
  }

  private static Object rethrow(Exception failure) throws Exception {
    throw failure;
  }
}
