package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.BaseStream;

/** Knows the classes that results come inside of: the libraries' own, and declared envelopes. */
public final class Wrappers {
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

  private static long number(Object page, String getter) {
    boolean present = Reflect.method(page.getClass(), getter) != null;
    return present ? ((Number) Reflect.call(page, getter)).longValue() : -1;
  }

  private Object body(Object response) {
    Object body = Reflect.call(response, "getBody");
    if (Reflect.method(response.getClass(), "getStatusCode") == null) {
      return body;
    }
    int status =
        (int)
            (Reflect.method(response.getClass(), "getStatusCodeValue") != null
                ? number(response, "getStatusCodeValue")
                : number(Reflect.call(response, "getStatusCode"), "value"));
    if (status < 300) {
      return body;
    }
    Wrapper wrapper = body == null ? null : of(body.getClass());
    Object text = wrapper instanceof Envelope ? ((Envelope) wrapper).messageOf(body) : body;
    if (text instanceof Map) {
      text = ((Map<?, ?>) text).get("message");
    }
    String reason =
        (status == 404 ? "Not found" : "The call failed") + " (HTTP status " + status + ")";
    reason += text instanceof String ? ": " + text : ".";
    throw Failures.reported(reason);
  }

  /** Opens one layer. */
  Object open(Wrapper wrapper, Object value) {
    return wrapper == Library.RESPONSE ? body(value) : wrapper.open(value);
  }

  /** The wrappers that need no declaration. */
  private enum Library implements Wrapper {
    OPTIONAL("java.util.Optional"),
    RESPONSE("org.springframework.http.HttpEntity"),
    STREAM("java.util.stream.BaseStream", "java.util.Iterator"),
    SPRING_DATA("org.springframework.data.domain.Slice"),
    PAGE_HELPER("com.github.pagehelper.Page"),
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
          Iterator<?> items =
              value instanceof Iterator
                  ? (Iterator<?>) value
                  : ((BaseStream<?, ?>) value).iterator();
          return once(items);
        case SPRING_DATA:
          return new Page(
              Reflect.call(value, "getContent"),
              number(value, "getTotalElements"),
              number(value, "getNumber") + 1,
              number(value, "getSize"),
              (Boolean) Reflect.call(value, "hasNext"));
        case PAGE_HELPER:
        case PAGE_INFO:
          Object rows =
              this == PAGE_INFO
                  ? Reflect.call(value, "getList")
                  : new ArrayList<>((Collection<?>) value);
          return new Page(
              rows,
              number(value, "getTotal"),
              number(value, "getPageNum"),
              number(value, "getPageSize"));
        case MYBATIS_PLUS:
          return new Page(
              Reflect.call(value, "getRecords"),
              number(value, "getTotal"),
              number(value, "getCurrent"),
              number(value, "getSize"));
        default:
          return ((Optional<?>) value).orElse(null);
      }
    }

    private static <T> Iterable<T> once(Iterator<T> items) {
      return new Iterable<T>() {
        @Override
        public Iterator<T> iterator() {
          return items;
        }
      };
    }

    @Override
    public JavaType payload(JavaType declared, TypeModel types) {
      JavaType inner = declared.argument(Reflect.supertype(declared.raw, classNames), 0);
      return this == OPTIONAL || this == RESPONSE ? inner : inner.list();
    }
  }
}
