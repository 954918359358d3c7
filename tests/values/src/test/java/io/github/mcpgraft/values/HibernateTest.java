package io.github.mcpgraft.values;

import static org.assertj.core.api.Assertions.assertThat;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.spring.SpringHooks;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import javax.persistence.Entity;
import javax.persistence.EntityManager;
import javax.persistence.FetchType;
import javax.persistence.GeneratedValue;
import javax.persistence.GenerationType;
import javax.persistence.Id;
import javax.persistence.ManyToOne;
import javax.persistence.OneToMany;
import lombok.Getter;
import lombok.Setter;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.Pageable;
import org.springframework.data.jpa.repository.JpaRepository;
import org.springframework.data.jpa.repository.support.JpaRepositoryFactory;
import org.springframework.data.repository.query.Param;
import org.springframework.orm.jpa.SharedEntityManagerCreator;

class HibernateTest extends Served {
  private static SessionFactory factory;

  private EntityManager entities;
  private Owners owners;

  /** Its getters work on a lazy set, as old entities' often do. */
  @Entity(name = "Owner")
  @Getter
  @Setter
  public static class Owner {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    private String name;
    private String city;
    private String password;

    @OneToMany(mappedBy = "owner")
    private Set<Pet> pets = new HashSet<>();

    public List<Pet> getPets() {
      List<Pet> sorted = new ArrayList<>(pets);
      sorted.sort(Comparator.comparing(Pet::getName));
      return sorted;
    }

    public int getPetCount() {
      return getPets().size();
    }

    public String getInitial() {
      return name.substring(0, 1);
    }
  }

  @Entity(name = "Pet")
  @Getter
  @Setter
  public static class Pet {
    @Id
    @GeneratedValue(strategy = GenerationType.IDENTITY)
    private Long id;

    private String name;

    @ManyToOne(fetch = FetchType.LAZY)
    private Owner owner;
  }

  public interface NameOnly {
    String getName();

    String getPassword();
  }

  public interface Owners extends JpaRepository<Owner, Long> {
    Page<Owner> findByCity(@Param("city") String city, Pageable pageable);

    List<NameOnly> findByName(@Param("name") String name);
  }

  class Clinic {
    public Owner owner(long id) {
      return entities
          .createQuery("from Owner where id = :id", Owner.class)
          .setParameter("id", id)
          .getSingleResult();
    }

    public Owner detached(long id) {
      Owner owner = owner(id);
      entities.clear();
      return owner;
    }

    public Owner reference(long id) {
      return entities.getReference(Owner.class, id);
    }

    public Pet pet(long id) {
      return entities.find(Pet.class, id);
    }

    public void savePet(Pet pet) {
      entities.persist(pet);
    }
  }

  @BeforeAll
  static void open() {
    factory =
        new Configuration()
            .addAnnotatedClass(Owner.class)
            .addAnnotatedClass(Pet.class)
            .setProperty("hibernate.connection.url", "jdbc:h2:mem:clinic;DB_CLOSE_DELAY=-1")
            .setProperty("hibernate.hbm2ddl.auto", "create")
            .setProperty("hibernate.generate_statistics", "true")
            .setProperty("hibernate.session.events.log", "false")
            .setProperty("javax.persistence.validation.mode", "none")
            .buildSessionFactory();
    EntityManager setUp = factory.createEntityManager();
    setUp.getTransaction().begin();
    setUp
        .createNativeQuery(
            "insert into Owner(name, city, password) values ('Ann', 'Oslo', 'LEAK'), ('Bob', 'Oslo', 'LEAK'), ('Cy', 'Oslo', 'LEAK')")
        .executeUpdate();
    setUp
        .createNativeQuery("insert into Pet(name, owner_id) values ('Rex', 1), ('Max', 1)")
        .executeUpdate();
    setUp.getTransaction().commit();
    setUp.close();
  }

  @AfterAll
  static void close() {
    factory.close();
  }

  @BeforeEach
  void openSession() {
    entities = factory.createEntityManager();
    owners = new JpaRepositoryFactory(entities).getRepository(Owners.class);
    factory.getStatistics().clear();
  }

  /** Each call has a transaction that is never committed, so tests cannot affect each other. */
  private void serveInSession(Consumer<McpServer.Builder> settings) {
    serve(
        b ->
            settings.accept(
                b.aroundCall(
                    call -> {
                      entities.getTransaction().begin();
                      try {
                        call.proceed();
                      } finally {
                        entities.getTransaction().rollback();
                        entities.clear();
                      }
                    })));
  }

  private void serveClinic(String method, Consumer<ToolBuilder> settings) {
    serveInSession(b -> b.tool("it", new Clinic(), method, t -> settings.accept(t.readOnly())));
  }

  @Test
  void anUnloadedRelationStaysUnloadedWhateverItsGettersDo() {
    serveInSession(b -> b.readOnlyTools(new Clinic(), "owner", "detached", "pet"));

    assertThat(call("owner", "{'id':1}"))
        .isEqualTo("{'id':'1','name':'Ann','city':'Oslo','initial':'A'}");
    assertThat(call("detached", "{'id':1}"))
        .isEqualTo("{'id':'1','name':'Ann','city':'Oslo','initial':'A'}");
    assertThat(call("pet", "{'id':1}")).isEqualTo("{'id':'1','name':'Rex'}");
    assertThat(factory.getStatistics().getPrepareStatementCount()).isEqualTo(3);
  }

  @Test
  void aRelationThatOutputsNameIsLoadedAndItsWayBackIsCut() {
    serveClinic("owner", t -> t.outputs("name", "pets"));
    assertThat(call("it", "{'id':1}"))
        .isEqualTo("{'name':'Ann','pets':[{'id':'2','name':'Max'},{'id':'1','name':'Rex'}]}");

    serveClinic("pet", t -> t.outputs("owner.pets.name"));
    assertThat(call("it", "{'id':1}"))
        .isEqualTo("{'owner':{'pets':[{'name':'Max'},{'name':'Rex'}]}}");

    serveClinic("pet", t -> t.outputs("owner"));
    assertThat(call("it", "{'id':1}"))
        .isEqualTo("{'owner':{'id':'1','name':'Ann','city':'Oslo','initial':'A'}}");
  }

  @Test
  void aNamedRelationWithNoSessionSaysThatTheMethodRan() {
    serveClinic("detached", t -> t.outputs("pets.name"));

    assertThat(failure("it", "{'id':1}"))
        .startsWith("The method ran, but its result could not be sent.");
  }

  @Test
  void aProxyAsTheResultIsLoadedAndAMissingRowIsNotFound() {
    serveInSession(b -> b.readOnlyTools(new Clinic(), "reference", "owner"));

    assertThat(call("reference", "{'id':2}"))
        .isEqualTo("{'id':'2','name':'Bob','city':'Oslo','initial':'B'}");
    assertThat(failure("reference", "{'id':999}")).startsWith("Not found");
    assertThat(failure("owner", "{'id':999}")).startsWith("Not found");
  }

  @Test
  void aWriteTakesAnIdForItsRelationAndGivesBackItsOwn() {
    serveClinic(
        "savePet",
        t ->
            t.writes()
                .inputs("name")
                .input("owner", i -> i.required().lookup(Long.class, owners::findById))
                .returnsArgument("pet")
                .outputs("id", "owner.name"));

    assertThat(call("it", "{'name':'Tom','ownerId':2}"))
        .matches("\\{'id':'\\d+','owner':\\{'name':'Bob'}}");
    assertThat(failure("it", "{'id':1,'name':'Tom','ownerId':2}")).contains("id is not");
  }

  @Test
  void aRepositoryNeedsOutputsAndThenServesPagesUpdatesAndProjections() {
    assertThat(problems(b -> b.readOnlyTools(owners, "findById")))
        .contains(
            "findById (Owners.findById): a repository or mapper gives every column of Owner. Choose those to show with outputs(...) or view(Owner.class, ...).");
    serveInSession(
        b ->
            b.view(Owner.class, "name", "city")
                .view(NameOnly.class, "name")
                .readOnlyTools(owners, "findById", "findByName")
                .tool(
                    "find", owners, "findByCity", t -> t.readOnly().outputs("name").sortBy("name"))
                .tool(
                    "move",
                    owners,
                    "saveAndFlush",
                    t -> t.writes().loadFirst("id", Long.class, owners::findById).inputs("city")));

    assertThat(call("findById", "{'id':3}")).isEqualTo("{'name':'Cy','city':'Oslo'}");
    assertThat(call("findByName", "{'name':'Cy'}")).isEqualTo("[{'name':'Cy'}]");
    assertThat(call("find", "{'city':'Oslo','pageSize':2,'sort':'name desc'}"))
        .isEqualTo(
            "{'total':3,'page':1,'pageSize':2,'hasMore':true,'items':[{'name':'Cy'},{'name':'Bob'}]}");
    assertThat(call("find", "{'city':'Oslo','page':2,'pageSize':2}"))
        .endsWith("'hasMore':false,'items':[{'name':'Cy'}]}");
    assertThat(failure("find", "{'city':'Oslo','sort':'password'}")).contains("sort");
    assertThat(call("move", "{'id':1,'city':'Rome'}")).isEqualTo("{'name':'Ann','city':'Rome'}");
  }

  /** Finds as a Spring repository does: in the thread's session, else in one of its own. */
  static class SharedClinic {
    public Owner owner(long id) {
      return SharedEntityManagerCreator.createSharedEntityManager(factory).find(Owner.class, id);
    }
  }

  @Test
  void theJpaSessionHookKeepsASessionOpenUntilTheResultIsRendered() {
    Consumer<ToolBuilder> pets = t -> t.outputs("pets.name");
    serve(new SharedClinic(), "owner", pets);
    assertThat(failure("it", "{'id':1}")).contains("could not be sent");

    serve(
        new SharedClinic(),
        "owner",
        pets.andThen(t -> t.aroundCall(SpringHooks.jpaSession(factory))));
    factory.getStatistics().clear();
    assertThat(call("it", "{'id':1}")).isEqualTo("{'pets':[{'name':'Max'},{'name':'Rex'}]}");
    assertThat(factory.getStatistics().getSessionOpenCount()).isEqualTo(1);
    assertThat(factory.getStatistics().getSessionCloseCount()).isEqualTo(1);
  }
}
