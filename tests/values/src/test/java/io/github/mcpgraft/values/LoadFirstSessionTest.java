package io.github.mcpgraft.values;

import static io.github.mcpgraft.values.Sessions.inSession;
import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.spring.SpringHooks;
import java.util.ArrayList;
import java.util.List;
import javax.persistence.CascadeType;
import javax.persistence.Entity;
import javax.persistence.EntityManager;
import javax.persistence.FetchType;
import javax.persistence.GeneratedValue;
import javax.persistence.GenerationType;
import javax.persistence.Id;
import javax.persistence.ManyToOne;
import javax.persistence.OneToMany;
import javax.persistence.Version;
import lombok.Getter;
import lombok.Setter;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.support.TransactionTemplate;

/** The ways in which old code saves an entity that a JPA session loaded. */
class LoadFirstSessionTest extends Served {
  private static final String STORED = "[old] [a:1:1, b:2:1]";
  private static SessionFactory factory;

  @Entity(name = "Shop")
  @Getter
  @Setter
  public static class Shop {
    @Id private Long id;
    private String name;
  }

  @Entity(name = "Item")
  @Getter
  @Setter
  public static class Item {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    private String sku;
    private int qty;
    @ManyToOne private Cart cart;
  }

  @Entity(name = "Remark")
  public static class Remark {
    @Id private Long id;
    @ManyToOne private Cart cart;
  }

  @Entity(name = "Cart")
  @Getter
  @Setter
  public static class Cart {
    @Id private Long id;
    @Version private int version;
    private String note;

    @ManyToOne(fetch = FetchType.LAZY, cascade = CascadeType.ALL)
    private Shop shop;

    @OneToMany(mappedBy = "cart", cascade = CascadeType.ALL, orphanRemoval = true)
    private List<Item> items = new ArrayList<>();

    @OneToMany(mappedBy = "cart")
    private List<Remark> remarks = new ArrayList<>();
  }

  static class Carts {
    final EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(factory);

    private String inTransaction(Runnable work) {
      new TransactionTemplate(new JpaTransactionManager(factory))
          .executeWithoutResult(status -> work.run());
      return "saved";
    }

    public String merge(Cart cart) {
      return inTransaction(() -> entities.merge(cart));
    }

    public String saveOrUpdate(Cart cart) {
      return inTransaction(() -> entities.unwrap(Session.class).saveOrUpdate(cart));
    }

    public String query(Cart cart) {
      return inTransaction(
          () ->
              entities
                  .createQuery("update Cart set note = :note")
                  .setParameter("note", cart.note)
                  .executeUpdate());
    }

    public String dirty(Cart cart) {
      return inTransaction(() -> cart.items.get(0).qty++);
    }

    public String read(Cart cart) {
      return cart.shop.getName() + " " + cart.remarks.size();
    }
  }

  @BeforeAll
  static void open() {
    factory =
        new Configuration()
            .addAnnotatedClass(Cart.class)
            .addAnnotatedClass(Shop.class)
            .addAnnotatedClass(Item.class)
            .addAnnotatedClass(Remark.class)
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:carts;DB_CLOSE_DELAY=-1")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .buildSessionFactory();
  }

  @AfterAll
  static void close() {
    factory.close();
  }

  @BeforeEach
  void store() {
    String rows =
        "delete from Remark; delete from Item; delete from Cart; delete from Shop;"
            + "insert into Shop(id, name) values (1, 'Corner');"
            + "insert into Cart(id, version, note, shop_id) values (1, 5, 'old', 1);"
            + "insert into Item(id, sku, qty, cart_id) values (101, 'a', 1, 1), (102, 'b', 2, 1);"
            + "insert into Remark(id, cart_id) values (1, 1)";
    inSession(factory, session -> session.createNativeQuery(rows).executeUpdate());
  }

  private static String stored() {
    String items = "select concat(sku, ':', qty, ':', cart_id) from Item order by qty";
    return inSession(
        factory,
        session ->
            session.createNativeQuery("select note from Cart").list()
                + " "
                + session.createNativeQuery(items).list());
  }

  private void serveCarts(String method, boolean inTransaction, String... inputs) {
    Carts carts = new Carts();
    serve(
        carts,
        method,
        t ->
            t.writes()
                .loadFirst("id", Long.class, id -> carts.entities.find(Cart.class, id))
                .inputs(inputs)
                .aroundCall(
                    inTransaction
                        ? SpringHooks.transaction(new JpaTransactionManager(factory))
                        : SpringHooks.jpaSession(factory)));
  }

  @ParameterizedTest
  @CsvSource({
    "merge,true",
    "merge,false",
    "saveOrUpdate,true",
    "saveOrUpdate,false",
    "query,true",
    "query,false"
  })
  void eachWayToSaveWorks(String method, boolean inTransaction) {
    serveCarts(method, inTransaction, "note");
    assertThat(call("it", "{'id':1,'note':'new'}")).isEqualTo("saved");
    assertThat(stored()).isEqualTo(STORED.replace("old", "new"));
    assertThat(call("it", "{'id':1,'note':'new'}")).isEqualTo("saved");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aCopyThatIsNeverSavedIsNoSuccess(boolean inTransaction) {
    serveCarts("dirty", inTransaction, "note");
    assertThat(failure("it", "{'id':1,'note':'new'}")).contains("without saving it");
    assertThat(failure("it", "{'id':1}")).contains("without saving it");
    assertThat(stored()).isEqualTo(STORED);
  }

  @Test
  void theCopysLazyRelationsCanBeRead() {
    serveCarts("read", false, "note");
    assertThat(call("it", "{'id':1}")).isEqualTo("Corner 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge", "saveOrUpdate"})
  void itemsAreMatchedByTheirIds(String method) {
    serveCarts(method, true, "items.id", "items.qty");
    assertThat(call("it", "{'id':1,'items':[{'id':101,'qty':9},{'id':102},{'qty':4}]}"))
        .isEqualTo("saved");
    assertThat(stored()).isEqualTo("[old] [b:2:1, :4:1, a:9:1]");
    assertThat(call("it", "{'id':1,'items':[{'id':102}]}")).isEqualTo("saved");
    assertThat(stored()).isEqualTo("[old] [b:2:1]");
  }

  @Test
  void itemsThatCannotBeMatchedAreRefused() {
    serveCarts("merge", true, "items.id", "items.qty");
    assertThat(failure("it", "{'id':1,'items':[{'id':7,'qty':9}]}")).contains("the id 7");
    assertThat(failure("it", "{'id':1,'items':[{'id':101},{'id':101}]}")).contains("the id 101");
    serveCarts("merge", true, "items.qty");
    assertThat(failure("it", "{'id':1,'items':[{'qty':9}]}")).contains("would lose their id");
    assertThat(stored()).isEqualTo(STORED);
  }

  @ParameterizedTest
  @ValueSource(strings = {"merge", "saveOrUpdate"})
  void aStaleVersionAsksForAnotherRead(String method) {
    serveCarts(method, false, "note", "version");
    assertThat(failure("it", "{'id':1,'note':'new','version':2}")).contains("Read it again");
    assertThat(stored()).isEqualTo(STORED);
  }
}
