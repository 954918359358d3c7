package io.github.mcpgraft.internal.model;

import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiFunction;

/**
 * Calls a container's or a framework's methods by name, public or not. An instance keeps what it
 * has looked up, and so the classes: it must go with its server.
 */
public final class Methods {
  private final Map<Class<?>, Map<String, Method>> known = new ConcurrentHashMap<>();

  /** Calls the method of this name that takes these arguments. A name must have one use. */
  public Object call(Object target, String name, Object... arguments) {
    Map<String, Method> ofClass = known.get(target.getClass());
    Method method = ofClass == null ? null : ofClass.get(name);
    if (method == null || method.getParameterCount() != arguments.length) {
      method = find(target.getClass(), name, arguments);
      if (method == null) {
        throw new NoSuchMethodError(target.getClass().getName() + "." + name);
      }
      known.computeIfAbsent(target.getClass(), key -> new ConcurrentHashMap<>()).put(name, method);
    }
    return Reflect.invoke(method, target, arguments);
  }

  /** Whether this version has such a method. */
  public static boolean has(Object target, String name, Object... arguments) {
    return find(target.getClass(), name, arguments) != null;
  }

  private static Method find(Class<?> type, String name, Object[] arguments) {
    for (Class<?> supertype : Reflect.supertypes(type)) {
      if (Proxy.isProxyClass(supertype)) {
        continue;
      }
      for (Method method : supertype.getDeclaredMethods()) {
        if (method.getName().equals(name) && takes(method.getParameterTypes(), arguments)) {
          return Reflect.open(method);
        }
      }
    }
    return null;
  }

  private static boolean takes(Class<?>[] types, Object[] arguments) {
    for (int i = 0; i < types.length && types.length == arguments.length; i++) {
      if (arguments[i] != null && !Kind.boxed(types[i]).isInstance(arguments[i])) {
        return false;
      }
    }
    return types.length == arguments.length;
  }

  /** Calls the public constructor that takes these arguments; null if this version has none. */
  public static Object create(Class<?> type, Object... arguments) {
    for (Constructor<?> constructor : type.getConstructors()) {
      if (takes(constructor.getParameterTypes(), arguments)) {
        return Creators.create(constructor, arguments);
      }
    }
    return null;
  }

  /** An object's field, ready to read and to set; null if it has none of this name. */
  public static Field field(Object owner, String name) {
    for (Class<?> type : Reflect.supertypes(owner.getClass())) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name)) {
          return Reflect.open(field);
        }
      }
    }
    return null;
  }

  /** The value of that field; null if there is none. */
  public static Object read(Object owner, String name) {
    Field field = field(owner, name);
    return field == null ? null : Reflect.read(field, owner);
  }

  /** An object of an interface that is known only at run time, and equal to itself alone. */
  public static Object implement(Class<?> type, BiFunction<Method, Object[], Object> answers) {
    InvocationHandler handler =
        (self, method, arguments) -> {
          if (method.getDeclaringClass() != Object.class) {
            return answers.apply(method, arguments);
          } else if (method.getName().equals("toString")) {
            return "mcp-graft's " + type.getSimpleName();
          }
          return arguments == null ? (Object) System.identityHashCode(self) : self == arguments[0];
        };
    return Proxy.newProxyInstance(Methods.class.getClassLoader(), new Class<?>[] {type}, handler);
  }
}
