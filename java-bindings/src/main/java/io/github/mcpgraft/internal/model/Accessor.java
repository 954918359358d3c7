package io.github.mcpgraft.internal.model;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.function.BiConsumer;

/** Reads or writes one member of a bean. It is linked on first use, which keeps start-up quick. */
public final class Accessor {
  private final Member member;
  private final MethodType shape;
  private MethodHandle handle;

  private Accessor(Member member, MethodType shape) {
    this.member = member;
    this.shape = shape;
  }

  /** For {@link #get}, of a field or getter. */
  public static Accessor reading(Member member) {
    return new Accessor(member, MethodType.methodType(Object.class, Object.class));
  }

  /** For {@link #getLong}, of a field or getter of a primitive whole number. */
  public static Accessor readingLong(Member member) {
    return new Accessor(member, MethodType.methodType(long.class, Object.class));
  }

  /** For {@link #set}, of a field or setter, or of a getter whose collection or map is filled. */
  public static Accessor writing(Member member) {
    if (member instanceof Method && ((Method) member).getParameterCount() == 0) {
      Accessor getter = reading(member);
      return writing((bean, items) -> fill(getter.get(bean), items));
    }
    return new Accessor(member, MethodType.methodType(void.class, Object.class, Object.class));
  }

  /** For {@link #set}, through any code. */
  public static Accessor writing(BiConsumer<Object, Object> setter) {
    Accessor accessor =
        writing(Reflect.method(BiConsumer.class, "accept", Object.class, Object.class));
    accessor.handle = accessor.link().bindTo(setter);
    return accessor;
  }

  @SuppressWarnings("unchecked")
  private static void fill(Object container, Object items) {
    if (container instanceof Map) {
      ((Map<Object, Object>) container).clear();
      ((Map<Object, Object>) container)
          .putAll(items == null ? Collections.emptyMap() : (Map<?, ?>) items);
    } else {
      ((Collection<Object>) container).clear();
      ((Collection<Object>) container)
          .addAll(items == null ? Collections.emptyList() : (Collection<?>) items);
    }
  }

  /** For {@link #create}, of a constructor or static factory that takes nothing. */
  public static Accessor creating(Member member) {
    return new Accessor(member, MethodType.methodType(Object.class));
  }

  /** The member's value. */
  public Object get(Object bean) {
    try {
      return (Object) handle().invokeExact(bean);
    } catch (Throwable failure) {
      throw Reflect.rethrow(failure);
    }
  }

  /** The member's value, unboxed. */
  public long getLong(Object bean) {
    try {
      return (long) handle().invokeExact(bean);
    } catch (Throwable failure) {
      throw Reflect.rethrow(failure);
    }
  }

  /** Sets the member. */
  public void set(Object bean, Object value) {
    try {
      handle().invokeExact(bean, value);
    } catch (Throwable failure) {
      throw Reflect.rethrow(failure);
    }
  }

  /** A new bean. */
  public Object create() {
    try {
      return (Object) handle().invokeExact();
    } catch (Throwable failure) {
      throw Reflect.rethrow(failure);
    }
  }

  /** The same access as a handle, in which every class is {@code Object}. */
  public MethodHandle handle() {
    MethodHandle linked = handle;
    if (linked == null) {
      linked = link().asFixedArity().asType(shape);
      handle = linked;
    }
    return linked;
  }

  /** A handle for a method, which may be private, of one of our classes. */
  public static MethodHandle of(Class<?> type, String name, Class<?>... parameters) {
    try {
      return reading(type.getDeclaredMethod(name, parameters)).link();
    } catch (NoSuchMethodException e) {
      throw Reflect.rethrow(e);
    }
  }

  private MethodHandle link() {
    MethodHandles.Lookup lookup = MethodHandles.lookup();
    try {
      if (member instanceof Method) {
        return lookup.unreflect(Reflect.open((Method) member));
      }
      if (member instanceof Constructor) {
        return lookup.unreflectConstructor(Reflect.open((Constructor<?>) member));
      }
      Field field = Reflect.open((Field) member);
      return shape.parameterCount() == 1
          ? lookup.unreflectGetter(field)
          : lookup.unreflectSetter(field);
    } catch (IllegalAccessException e) {
      throw Reflect.rethrow(e);
    }
  }
}
