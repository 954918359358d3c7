package io.github.mcpgraft.internal.model;

import java.lang.reflect.Proxy;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Where a value stands, as far as that changes what its class shows and takes: under a view, or in
 * a property that hides some of it. What is learnt there is kept here, and goes when the scope
 * does.
 */
public final class Scope {
  /** The annotations of the property that holds the value. */
  public final Annotated marks;

  /** The scope of the values further in. */
  public final Scope base;

  /** Null if no mapper has a say. */
  final HostMapper mapper;

  /** One of Jackson's views applies. */
  final boolean viewed;

  private final Map<Object, Object> known = new ConcurrentHashMap<>();

  Scope(HostMapper mapper, boolean viewed) {
    this.mapper = mapper;
    this.viewed = viewed;
    marks = new Annotated();
    base = this;
  }

  /** The scope of one property's value. */
  Scope(Scope base, HostMapper mapper, Annotated marks) {
    this.base = base;
    this.mapper = mapper == null ? base.mapper : mapper;
    this.marks = marks;
    viewed = base.viewed;
  }

  /** What is kept under a key, made if need be. Making one thing may ask for another. */
  @SuppressWarnings("unchecked")
  public <T> T kept(Object key, Supplier<T> make) {
    Object value = known.get(key);
    if (value == null) {
      known.putIfAbsent(key, make.get());
      value = known.get(key);
    }
    return (T) value;
  }

  /** How the mapper writes a class here, or null. */
  public Outline shows(Class<?> type) {
    return mapper == null ? null : kept(type, () -> Optional.ofNullable(ask(type))).orElse(null);
  }

  private Outline ask(Class<?> type) {
    if (!Proxy.isProxyClass(type)) {
      return mapper.shows(Proxies.userClass(type));
    }
    List<Class<?>> interfaces = Proxies.interfaces(type);
    return interfaces.size() == 1 ? mapper.shows(interfaces.get(0)) : null;
  }

  /** How the mapper reads a type here, or null. */
  public Outline takes(JavaType type) {
    return mapper == null
        ? null
        : kept(type, () -> Optional.ofNullable(mapper.takes(type))).orElse(null);
  }
}
