package io.github.mcpgraft.values;

import static io.github.mcpgraft.values.Sessions.inSession;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import io.github.mcpgraft.Lookup;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.spring.SpringHooks;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Date;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import javax.persistence.CascadeType;
import javax.persistence.ElementCollection;
import javax.persistence.Embeddable;
import javax.persistence.Entity;
import javax.persistence.EntityManager;
import javax.persistence.FetchType;
import javax.persistence.Id;
import javax.persistence.ManyToOne;
import javax.persistence.OneToMany;
import javax.persistence.Version;
import lombok.AllArgsConstructor;
import lombok.Builder;
import lombok.Data;
import lombok.Getter;
import lombok.Setter;
import lombok.ToString;
import lombok.extern.jackson.Jacksonized;
import org.hibernate.Hibernate;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.orm.hibernate5.HibernateTransactionManager;
import org.springframework.orm.hibernate5.SpringSessionContext;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.transaction.support.TransactionTemplate;

/** The stored object is untouched until the method saves, and nothing is lost in silence. */
class LoadFirstTest extends Served {
  private static final String CHANGES =
      "{'id':1,'status':'open','address':{'city':'Rome'},'buyer':{'name':'Eve'},'tags':['new']}";
  private static SessionFactory factory;

  @Embeddable
  @Getter
  @Setter
  public static class Address {
    private String city = "Oslo";
    private String street = "Main";
  }

  @Entity(name = "Buyer")
  @Getter
  @Setter
  public static class Buyer {
    @Id private Long id = 1L;
    private String name = "Ann";
  }

  @Entity(name = "Line")
  @Getter
  @Setter
  public static class Line {
    @Id private Long id = 1L;
    private int price = 5;
    @ManyToOne private Purchase purchase;
  }

  @Entity(name = "Purchase")
  @Getter
  @Setter
  public static class Purchase {
    @Id private Long id = 1L;
    @Version private int version;
    private String status;
    private Address address = new Address();

    @ManyToOne(fetch = FetchType.LAZY, cascade = CascadeType.ALL)
    private Buyer buyer = new Buyer();

    @ElementCollection private Set<String> tags = new HashSet<>();

    @OneToMany(mappedBy = "purchase", cascade = CascadeType.ALL, orphanRemoval = true)
    private List<Line> lines = new ArrayList<>();

    @Override
    public String toString() {
      return String.join(" ", status, address.city, address.street, buyer.getName())
          + " "
          + tags
          + " "
          + lines.get(0).price;
    }
  }

  /** Declines without an exception, so its transaction commits. */
  static class Purchases {
    final EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(factory);

    public String merge(Purchase changed) {
      return new TransactionTemplate(new JpaTransactionManager(factory))
          .execute(
              transaction -> {
                if (Hibernate.isInitialized(changed.lines)) {
                  changed.lines.forEach(line -> line.price = 6);
                }
                if (entities.find(Purchase.class, changed.id).getStatus().equals("shipped")) {
                  return "declined";
                }
                entities.merge(changed);
                return "saved";
              });
    }

    public String update(Purchase changed) {
      factory.getCurrentSession().update(changed);
      return "saved";
    }
  }

  @BeforeAll
  static void open() {
    factory =
        new Configuration()
            .addAnnotatedClass(Purchase.class)
            .addAnnotatedClass(Buyer.class)
            .addAnnotatedClass(Line.class)
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:purchases;DB_CLOSE_DELAY=-1")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .setProperty(
                "hibernate.current_session_context_class", SpringSessionContext.class.getName())
            .buildSessionFactory();
  }

  @AfterAll
  static void close() {
    factory.close();
  }

  private static void store(String status) {
    inSession(
        factory,
        session -> {
          session.byId(Purchase.class).loadOptional(1L).ifPresent(session::delete);
          return null;
        });
    Purchase purchase = new Purchase();
    purchase.status = status;
    purchase.tags.add("old");
    purchase.lines.add(new Line());
    purchase.lines.get(0).purchase = purchase;
    inSession(factory, session -> session.save(purchase));
  }

  private static String stored() {
    return inSession(factory, session -> session.get(Purchase.class, 1L).toString());
  }

  private void servePurchases(String method, Lookup<Long> loader, Consumer<ToolBuilder> more) {
    serve(
        new Purchases(),
        method,
        t ->
            more.accept(
                t.writes()
                    .loadFirst("id", Long.class, loader)
                    .inputs("status", "address.city", "buyer.name", "tags")));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aManagedEntityChangesOnlyIfTheMethodSavesIt(boolean asProxy) {
    EntityManager entities = new Purchases().entities;
    servePurchases(
        "merge",
        id ->
            asProxy ? entities.getReference(Purchase.class, id) : entities.find(Purchase.class, id),
        t -> t.aroundCall(SpringHooks.jpaSession(factory)));

    store("shipped");
    assertThat(failure("it", CHANGES)).contains("The record is unchanged", "It returned: declined");
    assertThat(stored()).isEqualTo("shipped Oslo Main Ann [old] 5");

    store("new");
    assertThat(call("it", CHANGES)).isEqualTo("saved");
    assertThat(stored()).isEqualTo("open Rome Main Eve [new] 6");
  }

  @Test
  void aRelationThatHibernateFoundEmptyNeedsNoAcknowledgement() {
    EntityManager entities = new Purchases().entities;
    servePurchases(
        "merge",
        id -> entities.find(Purchase.class, id),
        t -> t.aroundCall(SpringHooks.jpaSession(factory)));
    store("new");
    assertThat(call("it", "{'id':1,'tags':[]}")).isEqualTo("saved");
    assertThat(call("it", "{'id':1,'status':'open'}")).isEqualTo("saved");
    assertThat(stored()).isEqualTo("open Oslo Main Ann [] 6");
  }

  @Test
  void whatADetachedEntityNeverLoadedSurvivesItsUpdate() {
    servePurchases(
        "merge", id -> inSession(factory, session -> session.get(Purchase.class, id)), t -> {});
    store("new");
    assertThat(call("it", "{'id':1,'status':'open'}")).isEqualTo("saved");
    assertThat(stored()).isEqualTo("open Oslo Main Ann [old] 5");
  }

  @Test
  void hibernatesOwnUpdateTakesTheCopyInTheSessionThatLoadedTheOriginal() {
    HibernateTransactionManager transactions = new HibernateTransactionManager();
    transactions.setSessionFactory(factory);
    servePurchases(
        "update",
        id -> factory.getCurrentSession().get(Purchase.class, id),
        t -> t.aroundCall(SpringHooks.transaction(transactions)));
    store("new");
    assertThat(call("it", CHANGES)).isEqualTo("saved");
    assertThat(stored()).isEqualTo("open Rome Main Eve [new] 5");
  }

  @Data
  @AllArgsConstructor
  public static class Badge {
    private String label;
    private Date issued;
  }

  @Data
  public static class Member {
    private Long id = 1L;
    private String name;
    private Long[] roleIds = {1L};
    private List<Long> postIds = new ArrayList<>(Arrays.asList(2L));
    private List<Member> reports = new ArrayList<>();
    private Set<Badge> badges = new HashSet<>();
    private Map<String, Badge> byYear = new HashMap<>();
    private Member deputy;
  }

  static class Members {
    String received;

    /** Changes all that it can reach, and then declines. */
    public void spoil(Member member) {
      received = member.toString();
      ruin(member);
      throw new ToolException("Declined.");
    }

    private void ruin(Member member) {
      member.roleIds[0] = -1L;
      member.postIds.clear();
      member.badges.forEach(badge -> badge.issued.setTime(0));
      member.byYear.values().forEach(badge -> badge.label = "ruined");
      member.byYear.put("ruined", null);
      member.reports.forEach(this::ruin);
      if (member.deputy != null) {
        ruin(member.deputy);
      }
    }

    public String roles(Member member) {
      received = Arrays.toString(member.roleIds);
      return received;
    }
  }

  private static Member generated(Random random, int depth) {
    Member member = new Member();
    member.name = "m" + random.nextInt(100);
    member.badges.add(new Badge("b", new Date(1 + random.nextInt(1 << 30))));
    member.byYear.put("y" + random.nextInt(9), new Badge("c", null));
    for (int i = depth == 0 ? 0 : random.nextInt(3); i > 0; i--) {
      member.reports.add(generated(random, depth - 1));
    }
    member.deputy =
        depth == 3 || (depth > 0 && random.nextBoolean()) ? generated(random, depth - 1) : null;
    return member;
  }

  @Test
  void aCachedObjectIsEqualToItsCopyAndNeverChangesWithIt() {
    Members members = new Members();
    Map<Long, Member> cache = new HashMap<>();
    serve(
        members,
        "spoil",
        t ->
            t.writes()
                .loadFirst("id", Long.class, cache::get)
                .inputs("name", "deputy.name")
                .mayBeEmpty("reports", "deputy.reports"));
    for (int seed = 0; seed < 50; seed++) {
      cache.put(1L, generated(new Random(seed), 3));
      assertThat(failure("it", "{'id':1,'name':'x','deputy':{'name':'y'}}")).isEqualTo("Declined.");

      Member expected = generated(new Random(seed), 3);
      assertThat(cache.get(1L)).as("seed %d", seed).isEqualTo(expected);
      expected.name = "x";
      expected.deputy.name = "y";
      assertThat(members.received).as("seed %d", seed).isEqualTo(expected.toString());
    }
  }

  @Test
  void aListThatTheLoaderLeftEmptyMustBeSentOrAcknowledged() {
    Members members = new Members();
    Member stored = generated(new Random(1), 0);
    stored.reports.add(new Member());
    stored.roleIds = null;
    stored.postIds.clear();
    Consumer<ToolBuilder> update =
        t -> t.writes().loadFirst("id", Long.class, id -> stored).inputs("name", "roleIds");

    serve(members, "roles", update);
    assertThat(failure("it", "{'id':1,'name':'x'}"))
        .contains("loaded without roleIds, postIds", "mayBeEmpty(\"roleIds\", \"postIds\")");
    assertThat(members.received).isNull();

    serve(members, "roles", update.andThen(t -> t.mayBeEmpty("postIds")));
    assertThat(failure("it", "{'id':1,'name':'x'}")).contains("loaded without roleIds,");
    assertThat(call("it", "{'id':1,'roleIds':[]}")).isEqualTo("[]");

    assertThat(
            problems(
                b -> b.tool("it", members, "roles", update.andThen(t -> t.mayBeEmpty("postId")))))
        .contains("mayBeEmpty names \"postId\"", "postIds");
  }

  @Jacksonized
  @Builder
  @Getter
  @ToString
  public static class Plan {
    private final Long id;
    private final String name;
    private final int seats;
    @JsonIgnore private final String hash;
    @JsonIgnore @Builder.Default private final String role = "guest";
  }

  @JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "kind")
  @JsonSubTypes(@JsonSubTypes.Type(value = Card.class, name = "card"))
  @Data
  public abstract static class Payment {
    private Long id = 1L;
    private String note = "old";
  }

  @Getter
  @Setter
  @ToString(callSuper = true)
  public static class Card extends Payment {
    private String brand = "none";
    @JsonIgnore private String owner;
  }

  static class Billing {
    public String plan(Plan plan) {
      return plan.toString();
    }

    public String pay(long id, Payment payment) {
      return payment.toString();
    }
  }

  @Test
  void aBeanThatIsRebuiltKeepsWhatItsBuilderOrTagDoesNotTake() {
    Plan plan = new Plan(1L, "old", 3, "ann", "admin");
    serve(
        new Billing(),
        "plan",
        t -> t.writes().loadFirst("id", Long.class, id -> plan).inputs("name"));
    assertThat(call("it", "{'id':1,'name':'new'}"))
        .isEqualTo(new Plan(1L, "new", 3, "ann", "admin").toString());

    Card card = new Card();
    card.brand = "visa";
    card.owner = "ann";
    Consumer<ToolBuilder> pay = t -> t.writes().loadFirst("id", Long.class, id -> card).allInputs();
    assertThat(problems(b -> b.tool("it", new Billing(), "pay", pay)))
        .contains("loadFirst cannot update a Payment, which is abstract");
    serve(new Billing(), "pay", pay.andThen(t -> t.input("payment", i -> i.type(Card.class))));
    assertThat(call("it", "{'id':1,'payment':{'note':'new'}}"))
        .isEqualTo(card.toString().replace("old", "new"));
    assertThat(card.getNote()).isEqualTo("old");
  }

  @Test
  void aPreconditionThatNeedsNoRowRefusesBeforeItIsLoaded() {
    List<Long> loaded = new ArrayList<>();
    serve(
        new Members(),
        "roles",
        t ->
            t.writes()
                .loadFirst("id", Long.class, id -> loaded.add(id) ? new Member() : null)
                .inputs("name")
                .mayBeEmpty("reports", "badges", "byYear")
                .precondition("Out of scope.", a -> a.get("id", Long.class) == 1));
    assertThat(failure("it", "{'id':2}")).isEqualTo("Out of scope.");
    assertThat(call("it", "{'id':1}")).isEqualTo("[1]");
    assertThat(loaded).containsExactly(1L);
  }
}
