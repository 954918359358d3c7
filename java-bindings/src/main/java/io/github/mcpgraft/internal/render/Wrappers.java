package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.BaseStream;
import java.util.stream.Stream;

/** Knows the classes that results come inside of: the libraries' own, and declared envelopes. */
public final class Wrappers {
  private static final int MOST_LAYERS = 16;

  /** A team's envelopes. A null value says that a class only looks like one. */
  public final Map<Class<?>, Envelope> envelopes = new LinkedHashMap<>();

  private final Map<Class<?>, Optional<Wrapper>> known = new ConcurrentHashMap<>();

  /** Finds the members that each envelope's declaration names. */
  public void link(TypeModel types, Consumer<String> problems) {
    for (Map.Entry<Class<?>, Envelope> entry : envelopes.entrySet()) {
      try {
        if (entry.getValue() != null) {
          entry.getValue().link(types);
        }
      } catch (Misuse misuse) {
        problems.accept(
            "envelope(" + entry.getKey().getSimpleName() + ".class): " + misuse.getMessage());
        entry.setValue(null);
      }
    }
  }

  /** How to open a class, or null if it wraps nothing. */
  Wrapper of(Class<?> type) {
    Optional<Wrapper> wrapper = known.get(type);
    if (wrapper == null) {
      wrapper = Optional.ofNullable(find(type));
      known.put(type, wrapper);
    }
    return wrapper.orElse(null);
  }

  boolean isDeclared(Class<?> type) {
    return !Collections.disjoint(envelopes.keySet(), Reflect.supertypes(type));
  }

  private Wrapper find(Class<?> type) {
    for (Class<?> supertype : Reflect.supertypes(type)) {
      if (envelopes.containsKey(supertype)) {
        return envelopes.get(supertype);
      }
    }
    for (Library library : Library.values()) {
      if (Reflect.is(type, library.classNames)) {
        return library;
      }
    }
    return null;
  }

  private Object body(Object response) {
    Object body = Reflect.call(response, "getBody");
    if (Reflect.method(response.getClass(), "getStatusCode") == null) {
      return body;
    }
    Object code =
        Reflect.method(response.getClass(), "getStatusCodeValue") != null
            ? Reflect.call(response, "getStatusCodeValue")
            : Reflect.call(Reflect.call(response, "getStatusCode"), "value");
    return checked((Integer) code, body);
  }

  /** The entity of a JAX-RS response. */
  static Object entityOf(Object response) {
    Object entity = Reflect.call(response, "getEntity");
    boolean isGeneric =
        entity != null
            && Reflect.is(
                entity.getClass(),
                "javax.ws.rs.core.GenericEntity",
                "jakarta.ws.rs.core.GenericEntity");
    return isGeneric ? Reflect.call(entity, "getEntity") : entity;
  }

  private Object checked(int status, Object body) {
    if (status < 300) {
      return body;
    }
    Wrapper wrapper = body == null ? null : of(body.getClass());
    Object text = wrapper instanceof Envelope ? ((Envelope) wrapper).messageOf(body) : body;
    throw Failures.reported(reason(status, text));
  }

  /** The words for a status that is no success, with the message of its body. */
  static String reason(int status, Object body) {
    Object text = body instanceof Map ? ((Map<?, ?>) body).get("message") : body;
    String reason =
        (status == 404 ? "Not found" : "The call failed") + " (HTTP status " + status + ")";
    return reason + (text instanceof String ? ": " + text : ".");
  }

  /** Opens one layer. */
  Object open(Call call, Wrapper wrapper, Object value) {
    if (wrapper == Library.PUBLISHER) {
      return Published.subscribe(call, value);
    }
    if (wrapper == Library.MONO) {
      try (Stream<Object> items = Published.subscribe(call, value)) {
        return items.findFirst().orElse(null);
      }
    }
    if (wrapper == Library.JAX_RS) {
      return checked((Integer) Reflect.call(value, "getStatus"), entityOf(value));
    }
    return wrapper == Library.RESPONSE ? body(value) : wrapper.open(value);
  }

  /** The value inside any wrappers that hold just one. It throws if they report a failure. */
  public Object openSingle(Call call, Object result) {
    Object value = result;
    for (int layer = 0; layer < MOST_LAYERS && value != null; layer++) {
      Wrapper wrapper = of(value.getClass());
      if (wrapper == null || (wrapper instanceof Library && !((Library) wrapper).holdsOne())) {
        break;
      }
      Object inner = open(call, wrapper, value);
      if (inner instanceof Page || inner instanceof Envelope.Outcome) {
        break;
      }
      value = inner;
    }
    return value;
  }

  /**
   * The allow-list by which to show a whole envelope, if the given one names a value beside its
   * data; else null.
   */
  Selection beside(Wrapper wrapper, Object envelope, Selection outputs) {
    return wrapper instanceof Envelope ? ((Envelope) wrapper).beside(envelope, outputs) : null;
  }

  /** The wrappers that need no declaration. */
  private enum Library implements Wrapper {
    OPTIONAL("java.util.Optional"),
    RESPONSE("org.springframework.http.HttpEntity"),
    JAX_RS("javax.ws.rs.core.Response", "jakarta.ws.rs.core.Response"),
    MONO(Published.MONO),
    PUBLISHER(Published.PUBLISHERS),
    STREAM("java.util.stream.BaseStream", "java.util.Iterator"),
    SPRING_DATA("org.springframework.data.domain.Slice"),
    PAGE_HELPER(LibraryPages.PAGE_HELPER),
    PAGE_INFO("com.github.pagehelper.PageInfo", "com.github.pagehelper.PageSerializable"),
    MYBATIS_PLUS(
        "com.baomidou.mybatisplus.core.metadata.IPage", "com.baomidou.mybatisplus.plugins.Page");

    private final String[] classNames;

    Library(String... classNames) {
      this.classNames = classNames;
    }

    @Override
    public Object open(Object value) {
      switch (this) {
        case STREAM:
          return value instanceof Iterator
              ? once(Spliterators.spliteratorUnknownSize((Iterator<?>) value, 0))
              : once(((BaseStream<?, ?>) value).sequential().spliterator());
        case SPRING_DATA:
          return LibraryPages.springData(value);
        case PAGE_HELPER:
          return LibraryPages.pageHelper(value);
        case PAGE_INFO:
          return LibraryPages.pageInfo(value);
        case MYBATIS_PLUS:
          return LibraryPages.myBatisPlus(value);
        default:
          return ((Optional<?>) value).orElse(null);
      }
    }

    boolean holdsOne() {
      return this == OPTIONAL || this == RESPONSE || this == JAX_RS || this == MONO;
    }

    private static <T> Iterable<T> once(Spliterator<T> items) {
      return new Iterable<T>() {
        @Override
        public Iterator<T> iterator() {
          return Spliterators.iterator(items);
        }

        @Override
        public void forEach(Consumer<? super T> action) {
          items.forEachRemaining(action);
        }
      };
    }

    @Override
    public JavaType payload(JavaType declared, TypeModel types) {
      if (this == JAX_RS) {
        return JavaType.of(Object.class);
      }
      JavaType inner = declared.argument(Reflect.supertype(declared.raw, classNames), 0);
      return holdsOne() ? inner : inner.list();
    }
  }
}
