package io.github.mcpgraft.internal.javadoc;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.Log;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.stream.Collectors;

/**
 * The comments that the {@code javadoc} command gathered at build time: one JSON object for each
 * class, beside the classes. Every lookup gives plain text, or null.
 */
public final class Javadoc {
  /** The folder of gathered comments, on the class path. */
  public static final String FOLDER = "META-INF/mcp-graft/javadoc/";

  /** The key of the class's own comment. A property's key is its name. */
  static final String TYPE = "";

  private static final Map<Class<?>, Map<String, Object>> COMMENTS =
      Collections.synchronizedMap(new WeakHashMap<>());

  private Javadoc() {}

  /** A class's own comment. */
  public static String ofType(Class<?> type) {
    return (String) comments(type).get(TYPE);
  }

  /** The comment on a field, enum constant, record component or getter, by its name in Java. */
  public static String ofProperty(Class<?> bean, String name) {
    for (Class<?> type : lineage(bean)) {
      Object comment = comments(type).get(name);
      if (comment != null) {
        return (String) comment;
      }
    }
    return null;
  }

  /** The comment on a method of {@code owner}, or on the nearest one that it overrides. */
  public static String ofMethod(Class<?> owner, Method method) {
    return find(owner, method, "");
  }

  /** The {@code @param} text of a parameter, found as {@link #ofMethod} finds a method's. */
  public static String ofParameter(Class<?> owner, Method method, int index) {
    return find(owner, method, String.valueOf(index));
  }

  /** Where the comments of a class are kept. */
  public static String resourceOf(String className) {
    return FOLDER + className + ".json";
  }

  /** A method's key, from simple names of erased types. A parameter's key adds its index. */
  public static String keyOf(String method, List<String> parameterTypes) {
    return method + "(" + String.join(",", parameterTypes) + ")";
  }

  private static String find(Class<?> owner, Method method, String suffix) {
    for (Class<?> type : lineage(owner)) {
      Map<String, Object> comments = comments(type);
      Method declared = comments.isEmpty() ? null : declarationIn(type, method);
      if (declared != null) {
        List<String> types =
            Arrays.stream(declared.getParameterTypes())
                .map(Class::getSimpleName)
                .collect(Collectors.toList());
        Object comment = comments.get(keyOf(method.getName(), types) + suffix);
        if (comment != null) {
          return (String) comment;
        }
      }
    }
    return null;
  }

  private static Method declarationIn(Class<?> type, Method method) {
    Method generic = null;
    for (Method declared : type.getDeclaredMethods()) {
      if (declared.isBridge() || !declared.getName().equals(method.getName())) {
        continue;
      }
      if (Arrays.equals(declared.getParameterTypes(), method.getParameterTypes())) {
        return declared;
      }
      if (narrows(method, declared)) {
        generic = declared;
      }
    }
    return generic;
  }

  /** Whether the two differ only as {@code save(User)} does from {@code save(T)}. */
  private static boolean narrows(Method method, Method declared) {
    Class<?>[] narrow = method.getParameterTypes();
    Class<?>[] wide = declared.getParameterTypes();
    Type[] written = declared.getGenericParameterTypes();
    boolean fits = narrow.length == wide.length;
    for (int i = 0; fits && i < narrow.length; i++) {
      fits =
          written[i] instanceof Class ? wide[i] == narrow[i] : wide[i].isAssignableFrom(narrow[i]);
    }
    return fits;
  }

  /** A class and its supertypes, nearest first, without the JDK's. */
  private static List<Class<?>> lineage(Class<?> type) {
    List<Class<?>> lineage = new ArrayList<>(Collections.singleton(type));
    for (int i = 0; i < lineage.size(); i++) {
      List<Class<?>> parents = new ArrayList<>(Arrays.asList(lineage.get(i).getInterfaces()));
      parents.add(lineage.get(i).getSuperclass());
      for (Class<?> parent : parents) {
        if (parent != null && parent.getClassLoader() != null && !lineage.contains(parent)) {
          lineage.add(parent);
        }
      }
    }
    return lineage;
  }

  private static Map<String, Object> comments(Class<?> type) {
    return COMMENTS.computeIfAbsent(type, Javadoc::read);
  }

  private static Map<String, Object> read(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    String resource = resourceOf(type.getName());
    try (InputStream in = loader == null ? null : loader.getResourceAsStream(resource)) {
      return in == null ? Collections.emptyMap() : Json.asObject(Json.read(in));
    } catch (IOException | IllegalArgumentException unreadable) {
      Log.MAIN.warn(resource + " cannot be read. Run the javadoc command again.");
      return Collections.emptyMap();
    }
  }
}
