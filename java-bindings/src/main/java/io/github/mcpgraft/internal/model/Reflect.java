package io.github.mcpgraft.internal.model;

import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Reaches the host's libraries by name, so that any version of them works. */
public final class Reflect {
  private static final int MOST_CAUSES = 64;

  private static final String[] PLATFORM = {"java.", "javax.", "jakarta.", "jdk.", "sun."};

  /** A class keeps its own list, which holds nothing of ours and so pins no class loader. */
  private static final ClassValue<List<Class<?>>> SUPERTYPES =
      new ClassValue<List<Class<?>>>() {
        @Override
        protected List<Class<?>> computeValue(Class<?> type) {
          return Collections.unmodifiableList(findSupertypes(type));
        }
      };

  private Reflect() {}

  /** Whether a class belongs to the platform, whose internals are never read. */
  public static boolean isPlatform(Class<?> type) {
    return type.getClassLoader() == null || startsWithAny(type.getName(), PLATFORM);
  }

  /** Whether a name starts with one of these. */
  public static boolean startsWithAny(String name, String... prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /** The class, its superclasses and then all their interfaces, nearest first. */
  public static List<Class<?>> supertypes(Class<?> type) {
    return SUPERTYPES.get(type);
  }

  private static List<Class<?>> findSupertypes(Class<?> type) {
    List<Class<?>> all = new ArrayList<>();
    for (Class<?> next = type; next != null && next != Object.class; next = next.getSuperclass()) {
      all.add(next);
    }
    for (int i = 0; i < all.size(); i++) {
      for (Class<?> implemented : all.get(i).getInterfaces()) {
        if (!all.contains(implemented)) {
          all.add(implemented);
        }
      }
    }
    return all;
  }

  /** The supertype that has one of these names, or null. */
  public static Class<?> supertype(Class<?> type, String... names) {
    for (Class<?> candidate : supertypes(type)) {
      for (String name : names) {
        if (candidate.getName().equals(name)) {
          return candidate;
        }
      }
    }
    return null;
  }

  /** Whether a class is, or extends, one of these. */
  public static boolean is(Class<?> type, String... names) {
    return supertype(type, names) != null;
  }

  /** A class as another class sees it; null if it is absent, or too new for this JVM. */
  public static Class<?> load(String name, Class<?> from) {
    try {
      return Class.forName(name, false, from.getClassLoader());
    } catch (ClassNotFoundException | UnsupportedClassVersionError absent) {
      return null;
    }
  }

  /** Lifts access checks, but never on the platform's members, where newer JDKs would object. */
  public static <M extends AccessibleObject & Member> M open(M member) {
    if (!isPlatform(member.getDeclaringClass())) {
      member.setAccessible(true);
    }
    return member;
  }

  /** A public method, ready to call; null if there is none. */
  public static Method method(Class<?> type, String name, Class<?>... parameters) {
    Method method = find(type, name, parameters);
    if (method == null || !isClosed(method.getDeclaringClass())) {
      return method == null ? null : open(method);
    }
    for (Class<?> supertype : supertypes(type)) {
      Method declaration = find(supertype, name, parameters);
      if (declaration != null && !isClosed(declaration.getDeclaringClass())) {
        return open(declaration);
      }
    }
    return null;
  }

  /** Whether a class's methods can be called only through its supertypes. */
  private static boolean isClosed(Class<?> type) {
    return Proxy.isProxyClass(type)
        || (isPlatform(type) && !Modifier.isPublic(type.getModifiers()));
  }

  private static Method find(Class<?> type, String name, Class<?>[] parameters) {
    try {
      return type.getMethod(name, parameters);
    } catch (NoSuchMethodException absent) {
      return null;
    }
  }

  /** The type of the value that a field holds, a setter takes or a getter gives. */
  public static Type valueType(Member member) {
    if (member instanceof Field) {
      return ((Field) member).getGenericType();
    }
    Method method = (Method) member;
    return method.getParameterCount() == 0
        ? method.getGenericReturnType()
        : method.getGenericParameterTypes()[0];
  }

  /** The value of a field, which may be private. */
  public static Object read(Field field, Object owner) {
    try {
      return open(field).get(owner);
    } catch (IllegalAccessException failure) {
      throw rethrow(failure);
    }
  }

  /** Calls a public method that takes nothing. */
  public static Object call(Object target, String name) {
    return invoke(method(target.getClass(), name), target);
  }

  /** Calls a method, and throws what it throws. */
  public static Object invoke(Method method, Object target, Object... arguments) {
    try {
      return method.invoke(target, arguments);
    } catch (ReflectiveOperationException failure) {
      throw rethrow(failure);
    }
  }

  /** Throws a failure unchecked, without reflection's wrapper. */
  public static RuntimeException rethrow(Throwable failure) {
    boolean wrapped = failure instanceof InvocationTargetException;
    return Reflect.<RuntimeException>unchecked(wrapped ? failure.getCause() : failure);
  }

  @SuppressWarnings("unchecked")
  private static <T extends Throwable> T unchecked(Throwable failure) throws T {
    throw (T) failure;
  }

  /** The first among a failure and its causes that passes a test, or null. */
  public static Throwable cause(Throwable failure, Predicate<Throwable> wanted) {
    Throwable cause = failure;
    for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
      if (wanted.test(cause)) {
        return cause;
      }
    }
    return null;
  }
}
