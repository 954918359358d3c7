package io.github.mcpgraft.lifecycle;

import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.github.mcpgraft.HttpServerTransport;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.Tool;
import io.github.mcpgraft.support.Http;
import io.github.mcpgraft.testing.InProcessClient;
import io.netty.util.concurrent.FastThreadLocal;
import java.io.InputStream;
import java.io.StringReader;
import java.lang.ref.SoftReference;
import java.text.SimpleDateFormat;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ThreadLocalsTest {
  private static final ThreadLocal<long[]> SEQUENCE = ThreadLocal.withInitial(() -> new long[1]);

  private final OldCode old = new OldCode();

  /** Counts on an interceptor to clear what it keeps. */
  public static class OldCode {
    final ThreadLocal<String> user = new InheritableThreadLocal<>();
    final ThreadLocal<Object> context = new ThreadLocal<>();
    Object toLeave;
    Runnable during = () -> {};

    @Tool(description = "-", readOnly = true)
    public String currentUser(McpContext context) {
      if (user.get() == null) {
        user.set(context.caller().name());
      }
      return user.get();
    }

    @Tool(description = "-", readOnly = true)
    public String leaveAndFail() {
      context.set(toLeave);
      during.run();
      throw new IllegalArgumentException("Failed midway");
    }
  }

  @Test
  void aUserThatOneCallCachesNeverReachesTheNextCaller() {
    String[] names = {"alice", "bob"};
    McpServer.Builder builder = McpServer.sync(new HttpServerTransport(0)).tools(old);
    for (String name : names) {
      builder.apiKey(name, "a-sample-key-for-" + name);
    }
    try (McpServer server = builder.register()) {
      server.start();
      for (int i = 0; i < 40; i++) {
        String name = names[i % 2];
        Http client = Http.mcp(server.port()).header("X-API-Key", "a-sample-key-for-" + name);
        assertThat(client.call("currentUser", "{}").text()).isEqualTo(name);
      }
    }
  }

  static class User {}

  /** Old code's context, which is closeable only so that it can be cleared. */
  static class Context implements AutoCloseable {
    User user;
    long dept;
    Object connection;
    final Map<String, Object> attributes = new HashMap<>();

    @Override
    public void close() {}

    @Override
    public String toString() {
      return user + " " + dept + " " + attributes;
    }
  }

  static class Work {
    final Object connection;

    Work(Object connection) {
      this.connection = connection;
    }
  }

  static class Desk {
    String site = "Oslo";
    String empNo;
    Object connection;
    boolean dirty;
    byte[] buffer;
    final Context inner = new Context();
    final Queue<String> outbox = new ConcurrentLinkedQueue<>();
    final AtomicLong served = new AtomicLong();
    final StockService stock = new StockService();

    @Override
    public String toString() {
      return site + " " + empNo + " " + inner;
    }
  }

  static class StockService {
    int items;
  }

  static class Visit implements AutoCloseable {
    String name = "alice";

    @Override
    public void close() {}
  }

  static Stream<Arguments> leftovers() {
    Object connection = new StringReader("");
    return Stream.of(
        arguments(null, "archive", false),
        arguments("main", "archive", false),
        arguments(null, new User(), false),
        arguments(null, new Object(), false),
        arguments(null, Optional.of(new User()), false),
        arguments(null, new SoftReference<>("alice"), false),
        arguments(null, new long[] {7}, false),
        arguments(null, new Context(), false),
        arguments(null, new Visit(), false),
        arguments(null, singletonMap("user", singletonList(new User())), false),
        arguments(singletonMap("a", "old"), singletonMap("a", "new"), false),
        arguments(null, connection, true),
        arguments(null, singletonMap("session", connection), true),
        arguments(null, singletonMap("db", singletonList(connection)), true),
        arguments(null, singletonMap("db", new Work(connection)), true),
        arguments(null, Optional.of(connection), true),
        arguments(null, new byte[8], true),
        arguments(null, new SimpleDateFormat(), true));
  }

  @ParameterizedTest
  @MethodSource("leftovers")
  void allButResourcesAndScratchSpaceIsTakenBack(Object before, Object left, boolean stays) {
    assertThat(afterACall(before, left, builder -> {})).isSameAs(stays ? left : before);
  }

  private static <T> Arguments holder(T holder, Consumer<T> signIn) {
    return arguments(holder, (Runnable) () -> signIn.accept(holder));
  }

  static Stream<Arguments> holders() {
    Context inUse = new Context();
    inUse.dept = 3;
    return Stream.of(
        holder(new HashMap<>(), map -> map.put("user", new User())),
        holder(new HashMap<>(singletonMap("user", "guest")), map -> map.put("user", "alice")),
        holder(new ArrayDeque<>(), stack -> stack.push(new User())),
        holder(new AtomicReference<>(), box -> box.set(new User())),
        holder(new Object[1], array -> array[0] = new User()),
        holder(new Desk(), desk -> desk.empNo = "E7"),
        holder(new Desk(), desk -> desk.inner.user = new User()),
        holder(new Desk(), desk -> desk.inner.attributes.put("me", "alice")),
        holder(singletonList(new Desk()), desks -> desks.get(0).inner.dept = 7),
        holder(singletonMap("s", new HashMap<>()), maps -> maps.get("s").put("me", "alice")),
        holder(new Context(), context -> context.dept = 7),
        holder(inUse, context -> context.user = new User()),
        holder(inUse, context -> context.attributes.put("me", "alice")));
  }

  @ParameterizedTest
  @MethodSource("holders")
  void aUserThatIsPutInsideWhatTheThreadHeldIsTakenOut(Object holder, Runnable signIn) {
    String before = Arrays.deepToString(new Object[] {holder});
    old.during = signIn;
    assertThat(afterACall(holder, holder, builder -> {})).isSameAs(holder);
    assertThat(Arrays.deepToString(new Object[] {holder})).isEqualTo(before);
  }

  @Test
  void nettysOwnThreadLocalsLoseTheirUserAndKeepTheirBuffers() {
    FastThreadLocal<Object> user = new FastThreadLocal<>();
    FastThreadLocal<Object> buffer = new FastThreadLocal<>();
    old.during =
        () -> {
          user.set(new User());
          buffer.set(new byte[8]);
        };
    // The first call makes Netty's table for the thread, and the second finds it there.
    for (int call = 0; call < 2; call++) {
      afterACall(null, null, builder -> {});
      assertThat(user.get()).isNull();
      assertThat(buffer.get()).isNotNull();
    }
  }

  @Test
  void aConnectionStaysForItsFilterButTheUserBesideItDoesNot() {
    Object connection = new StringReader("");
    Map<String, Object> map = new HashMap<>(singletonMap("session", connection));
    map.put("me", new User());
    assertThat(afterACall(null, map, builder -> {})).isEqualTo(singletonMap("session", connection));

    Context context = new Context();
    context.user = new User();
    context.connection = connection;
    assertThat(afterACall(null, context, builder -> {})).isSameAs(context);
    assertThat(context.user).isNull();
    assertThat(context.connection).isSameAs(connection);
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aUserUnderAnyNameGoesAndTheStateOfItsConnectionStays(boolean threadHadIt) {
    Desk desk = new Desk();
    old.during =
        () -> {
          desk.connection = new StringReader("");
          desk.dirty = true;
          desk.empNo = "E7";
          desk.inner.dept = 7;
        };
    assertThat(afterACall(threadHadIt ? desk : null, desk, builder -> {})).isSameAs(desk);
    assertThat(desk.empNo).isNull();
    assertThat(desk.inner.dept).isZero();
    assertThat(desk.connection).isNotNull();
    assertThat(desk.dirty).isTrue();
  }

  @Test
  void buffersAndWhatThreadsShareKeepTheirChanges() {
    Desk desk = new Desk();
    old.during =
        () -> {
          desk.buffer = new byte[8];
          desk.served.incrementAndGet();
          desk.stock.items++;
          desk.outbox.add("mail");
        };
    afterACall(desk, desk, builder -> {});
    assertThat(desk.buffer).isNotNull();
    assertThat(desk.served).hasValue(1);
    assertThat(desk.stock.items).isOne();
    assertThat(desk.outbox).containsExactly("mail");
  }

  /** A server's connection, in a list of idle ones that other threads change. */
  static class Wire {
    InputStream in;
    final Link idle = new Link();
    final Context login = new Context();
  }

  static class Link {
    Link next = this;
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatAServersConnectionLeadsToKeepsItsChanges(boolean nested) {
    Wire wire = new Wire();
    Object held = nested ? new Work(wire) : wire;
    Link neighbour = new Link();
    old.during =
        () -> {
          wire.idle.next = neighbour;
          wire.login.user = nested ? null : new User();
        };
    afterACall(held, held, builder -> {});
    assertThat(wire.idle.next).isSameAs(neighbour);
    assertThat(wire.login.user).isNull();
  }

  @Test
  void oneThreadLocalCanBeKeptWhileTheOthersAreTakenBack() {
    old.during = () -> SEQUENCE.get()[0]++;
    for (int call = 0; call < 3; call++) {
      assertThat(afterACall(null, "alice", b -> b.keepThreadLocal(getClass(), "SEQUENCE")))
          .isNull();
    }
    assertThat(SEQUENCE.get()).containsExactly(3);
    assertThatThrownBy(() -> afterACall(null, null, b -> b.keepThreadLocal(getClass(), "old")))
        .hasMessageContaining("has no static ThreadLocal named old");
  }

  @Test
  void authenticatorsChecksAndWordsForFailuresLeaveNoUserEither() {
    List<String> found = new ArrayList<>();
    Runnable signIn =
        () -> {
          found.add(old.user.get());
          old.user.set("alice");
        };
    afterACall(
        null,
        null,
        builder ->
            builder
                .authenticator(request -> after(signIn, null))
                .exception(IllegalArgumentException.class, e -> after(signIn, e.getMessage()))
                .configure("leaveAndFail", t -> t.allowIf(caller -> after(signIn, true))));
    assertThat(found).hasSizeGreaterThanOrEqualTo(3).containsOnlyNulls();
    assertThat(old.user.get()).isNull();
  }

  private static <T> T after(Runnable step, T value) {
    step.run();
    return value;
  }

  @Test
  void aTeamCanKeepWhatItsFiltersRead() {
    assertThat(afterACall(null, "archive", McpServer.Builder::keepThreadLocals))
        .isEqualTo("archive");
  }

  private Object afterACall(Object before, Object left, Consumer<McpServer.Builder> settings) {
    InProcessClient client = new InProcessClient();
    McpServer.Builder builder = McpServer.sync(client).allowAnonymous().tools(old);
    settings.accept(builder);
    try (McpServer server = builder.register()) {
      server.start();
      old.context.set(before);
      old.toLeave = left;
      assertThat(client.call("leaveAndFail", "{}").text()).isEqualTo("Failed midway");
      return old.context.get();
    }
  }
}
