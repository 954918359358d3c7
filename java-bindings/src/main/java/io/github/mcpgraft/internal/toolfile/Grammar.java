package io.github.mcpgraft.internal.toolfile;

import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.ToolBuilder;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.mapper.Mappers;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * What a file may say, found by reflection: a key is a method's name in kebab-case. So a new
 * builder method is a new key, and the names of its parameters become part of a stored format.
 */
final class Grammar {
  static final String SERVER = "server";

  /** How an argument is written. */
  enum Form {
    TEXT,
    FLAG,
    NUMBER,
    /** A bean's name or class, which is text to the reader. */
    BEAN,
    LITERAL,
    PAIRS,
    CHAIN,
    SECTION
  }

  /** The builder's methods that a file says in another way, or that name the file and its beans. */
  static final List<String> SAID_OTHERWISE =
      Arrays.asList("tool", "endpoint", "runAs", "toolFile", "bean");

  /** Each call of these adds to the last. For any other, a list would silently keep one value. */
  private static final Pattern REPEATING =
      Pattern.compile(
          "apiKey|apiKeysFromEnvironment|authenticator|aroundCall|auditSink|jmx|controllerAdvice"
              + "|mixInsFrom|webApplication|notAnEnvelope|keepThreadLocal|allowIf|requiresAuthority"
              + "|enforcedElsewhere|activeIf");

  static final Grammar INSTANCE = new Grammar();

  /** Each section's keys, and their methods with the fewest parameters first. */
  final Map<String, Map<String, List<Method>>> sections = new TreeMap<>();

  /** It reads the names of parameters from class files. */
  final TypeModel types = new TypeModel(new Mappers());

  /** For the engine. */
  final Map<String, Object> json;

  private Grammar() {
    addSection(SERVER, McpServer.Builder.class, FileKeys.Server.class, FileKeys.EntryPoint.class);
    json = describe(method -> null);
  }

  private void addSection(String name, Class<?>... owners) {
    Map<String, List<Method>> keys = new TreeMap<>();
    sections.put(name, keys);
    for (Class<?> owner : owners) {
      for (Method method : owner.getDeclaredMethods()) {
        if (isSetting(method)) {
          keys.computeIfAbsent(TextValues.kebab(method.getName()), key -> new ArrayList<>())
              .add(method);
        }
      }
    }
    for (List<Method> overloads : keys.values()) {
      overloads.sort(
          Comparator.comparing(Method::getParameterCount).thenComparing(Method::toString));
      for (Method method : overloads) {
        for (int i = 0; i < method.getParameterCount(); i++) {
          Class<?> inner = sectionOf(method, i);
          if (inner == ToolBuilder.class && !sections.containsKey(nameOf(inner))) {
            addSection(nameOf(inner), inner, FileKeys.ToolSource.class);
          } else if (inner != null && !sections.containsKey(nameOf(inner))) {
            addSection(nameOf(inner), inner);
          }
        }
      }
    }
  }

  private static boolean isSetting(Method method) {
    Class<?> owner = method.getDeclaringClass();
    return Modifier.isPublic(method.getModifiers())
        && (method.getReturnType() == owner || method.getReturnType() == void.class)
        && !(owner == McpServer.Builder.class && SAID_OTHERWISE.contains(method.getName()));
  }

  static String nameOf(Class<?> section) {
    return section == UserLoading.class
        ? "run-as"
        : TextValues.kebab(section.getSimpleName().replace("Builder", ""));
  }

  /** The class whose methods are the keys inside this argument, or null if it has none. */
  static Class<?> sectionOf(Method method, int index) {
    Class<?> type = method.getParameterTypes()[index];
    if (type != Consumer.class) {
      return type == AroundCall.class ? FileKeys.Hook.class : null;
    }
    Type filled =
        ((ParameterizedType) method.getGenericParameterTypes()[index]).getActualTypeArguments()[0];
    return filled instanceof Class && !Reflect.isPlatform((Class<?>) filled)
        ? (Class<?>) filled
        : null;
  }

  static Form formOf(Method method, int index) {
    Class<?> declared = method.getParameterTypes()[index];
    Class<?> type = declared.isArray() ? declared.getComponentType() : declared;
    if (sectionOf(method, index) != null) {
      return Form.SECTION;
    } else if (type == boolean.class) {
      return Form.FLAG;
    } else if (type.isPrimitive() || type == Number.class) {
      return Form.NUMBER;
    } else if (type == Class.class || type.isEnum() || TextValues.canParse(type)) {
      return Form.TEXT;
    } else if (type == Chain.Steps.class || Chain.abstractMethodOf(type) != null) {
      return Form.CHAIN;
    } else if (declared == Object[].class && method.getName().equals("labels")) {
      return Form.PAIRS;
    }
    // The server's builder takes the application's objects, and the others take values.
    boolean isValue = type == Object.class && method.getDeclaringClass() != McpServer.Builder.class;
    return isValue ? Form.LITERAL : Form.BEAN;
  }

  /** The grammar as {@code rust/toolfile} reads it. */
  Map<String, Object> describe(Function<Method, String> descriptions) {
    Map<Class<?>, HostObject> owners = new HashMap<>();
    Map<String, Object> described = new LinkedHashMap<>();
    sections.forEach(
        (name, keys) -> {
          Map<String, Object> section = new LinkedHashMap<>();
          keys.forEach(
              (key, overloads) ->
                  section.put(
                      key,
                      overloads.stream()
                          .map(method -> describe(method, owners, descriptions.apply(method)))
                          .collect(toList())));
          described.put(name, section);
        });
    return described;
  }

  private Object describe(Method method, Map<Class<?>, HostObject> owners, String description) {
    HostMethod named =
        owners
            .computeIfAbsent(method.getDeclaringClass(), owner -> HostObject.ofClass(types, owner))
            .overloads(method.getName())
            .stream()
            .filter(overload -> overload.method.equals(method))
            .findAny()
            .orElseThrow(IllegalStateException::new);
    List<Object> parameters = new ArrayList<>();
    for (int i = 0; i < method.getParameterCount(); i++) {
      Form form = formOf(method, i);
      Object written =
          form == Form.SECTION
              ? Json.object("section", nameOf(sectionOf(method, i)))
              : (form == Form.BEAN ? Form.TEXT : form).name().toLowerCase(Locale.ROOT);
      // An interface keeps no names, and ours have at most a name and its settings.
      String name =
          Objects.toString(named.compiledName(i), form == Form.SECTION ? "settings" : "name");
      boolean many = method.getParameterTypes()[i].isArray();
      parameters.add(Json.object("name", TextValues.kebab(name), "form", written, "many", many));
    }
    boolean repeats = REPEATING.matcher(method.getName()).matches();
    return Json.object("parameters", parameters, "repeats", repeats, "description", description);
  }
}
