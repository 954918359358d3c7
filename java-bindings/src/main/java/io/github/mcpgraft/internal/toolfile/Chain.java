package io.github.mcpgraft.internal.toolfile;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.Authenticator;
import io.github.mcpgraft.Caller;
import io.github.mcpgraft.McpContext;
import io.github.mcpgraft.Precondition;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The application's methods, called in turn, where Java would take a function. A step is {@code
 * bean.method}, or a property of the last step's value. Null ends the chain.
 */
final class Chain {
  private static final int MOST_STEPS = 8;
  private static final Pattern STEP =
      Pattern.compile("(?:([^()]+)\\.)?([^.()\\s]+)(?:\\(([^()]*)\\))?");

  /** The steps as they were written. */
  static final class Steps {
    final List<String> texts;

    Steps(List<String> texts) {
      this.texts = texts;
    }
  }

  private final Beans beans;

  /** The classes of the function's arguments, and then of each step's value. */
  private final List<Class<?>> types;

  private final int inputs;
  private final List<Function<Object[], Object>> steps = new ArrayList<>();

  /** Finds every method now, so that a mistake shows when the file is read. */
  Chain(Beans beans, List<String> texts, Class<?>... inputTypes) {
    this.beans = beans;
    types = new ArrayList<>(Arrays.asList(inputTypes));
    inputs = inputTypes.length;
    if (texts.size() > MOST_STEPS) {
      throw new Misuse("a chain has at most " + MOST_STEPS + " steps.");
    }
    for (String text : texts) {
      Matcher step = STEP.matcher(text.trim());
      if (!step.matches()) {
        throw new Misuse("\"%s\" is not of the form bean.method. There are no expressions.", text);
      } else if (step.group(1) == null) {
        addProperty(step.group(2));
      } else if (step.group(1).equals("caller") && callerIndex() >= 0) {
        addCallers(step.group(2));
      } else {
        addMethod(step.group(1), step.group(2), step.group(3));
      }
    }
  }

  Class<?> resultType() {
    return Kind.boxed(types.get(types.size() - 1));
  }

  /** Checks that the chain can give this. */
  Chain giving(Class<?> wanted) {
    if (!mayBe(resultType(), wanted)) {
      throw new Misuse(
          "its last step gives a %s, but a %s is needed.",
          resultType().getSimpleName(), wanted.getSimpleName());
    }
    return this;
  }

  Object call(Object... arguments) {
    Object[] values = Arrays.copyOf(arguments, types.size());
    Object value = null;
    for (int i = 0; i < steps.size() && (i == 0 || value != null); i++) {
      value = steps.get(i).apply(values);
      value = value instanceof Optional ? ((Optional<?>) value).orElse(null) : value;
      values[inputs + i] = value;
    }
    return value;
  }

  /** The one method of a functional interface, or null for any other class. */
  static Method abstractMethodOf(Class<?> type) {
    if (!type.isInterface()) {
      return null;
    }
    Method[] methods =
        Stream.of(type.getMethods())
            .filter(method -> Modifier.isAbstract(method.getModifiers()))
            .toArray(Method[]::new);
    return methods.length == 1 ? methods[0] : null;
  }

  /** This chain as a functional interface whose method gives {@code result}. */
  Object as(Class<?> function, Class<?> result) {
    UnaryOperator<Object> fitted;
    if (result == boolean.class) {
      giving(Boolean.class);
      fitted = Boolean.TRUE::equals;
    } else if (result == Caller.class && resultType() == String.class) {
      fitted = name -> name == null ? null : new Caller((String) name, Collections.emptyList());
    } else if (result == String.class && Number.class.isAssignableFrom(resultType())) {
      fitted = number -> Objects.toString(number, null);
    } else {
      giving(result == void.class ? Object.class : result);
      fitted = value -> value;
    }
    return Proxy.newProxyInstance(
        Chain.class.getClassLoader(),
        new Class<?>[] {function},
        (proxy, method, arguments) ->
            method.getDeclaringClass() != Object.class
                ? fitted.apply(call(arguments == null ? new Object[0] : arguments))
                : method.getName().equals("equals")
                    ? proxy == arguments[0]
                    : method.invoke(this, arguments));
  }

  private void add(JavaType type, Function<Object[], Object> step) {
    types.add(type.is(Optional.class) ? type.argument(Optional.class, 0).raw : type.raw);
    steps.add(step);
  }

  /** Where a step looks for its arguments: the last step's value, and then the function's own. */
  private List<Integer> sources() {
    List<Integer> sources = IntStream.range(0, inputs).boxed().collect(toList());
    if (!steps.isEmpty()) {
      sources.add(0, types.size() - 1);
    }
    return sources;
  }

  private void addProperty(String name) {
    // Of the function's own arguments the last is its subject, as the row is of a result's check.
    int source = types.size() - 1;
    Class<?> type = Kind.boxed(types.get(source));
    Method getter = getterOf(type, name);
    if (getter != null) {
      add(
          JavaType.of(type).member(getter.getGenericReturnType()),
          values -> values[source] == null ? null : Reflect.invoke(getter, values[source]));
    } else if (type == Object.class
        || Map.class.isAssignableFrom(type)
        || fieldOf(type, name) != null) {
      Field field = fieldOf(type, name);
      add(
          JavaType.of(field == null ? Object.class : field.getType()),
          values -> read(values[source], name));
    } else {
      throw new Misuse(
          "%s has no property or method \"%s\". A bean's method is written bean.method.",
          type.getSimpleName(), name);
    }
  }

  private static Method getterOf(Class<?> type, String name) {
    String wanted = Names.fold(name);
    return Stream.of(type.getMethods())
        .filter(method -> method.getParameterCount() == 0 && method.getReturnType() != void.class)
        .filter(method -> Names.fold(method.getName()).matches("(get|is)?" + Pattern.quote(wanted)))
        .min(
            Comparator.comparing((Method method) -> !method.getName().equals(name))
                .thenComparing(Method::getName))
        .map(method -> Reflect.method(type, method.getName()))
        .orElse(null);
  }

  private static Field fieldOf(Class<?> type, String name) {
    return Stream.of(type.getFields())
        .filter(field -> field.getName().equals(name))
        .findAny()
        .orElse(null);
  }

  /** For a value whose class shows only now. */
  private static Object read(Object value, String name) {
    if (value == null || value instanceof Map) {
      return value == null ? null : ((Map<?, ?>) value).get(name);
    }
    Method getter = getterOf(value.getClass(), name);
    Field field = fieldOf(value.getClass(), name);
    if (getter == null && field == null) {
      throw new IllegalStateException(
          "The tool file names " + name + ", which " + value.getClass() + " lacks.");
    }
    return getter != null ? Reflect.invoke(getter, value) : Reflect.read(field, value);
  }

  private int callerIndex() {
    return Stream.of(Caller.class, McpContext.class, Precondition.Arguments.class)
        .mapToInt(types::indexOf)
        .max()
        .getAsInt();
  }

  private static Caller callerOf(Object source) {
    if (source instanceof Precondition.Arguments) {
      return ((Precondition.Arguments) source).context().caller();
    }
    return source instanceof Caller ? (Caller) source : ((McpContext) source).caller();
  }

  /** {@code caller.name}, or one of its token's claims. */
  private void addCallers(String attribute) {
    int source = callerIndex();
    add(
        JavaType.of(String.class),
        values -> {
          Caller caller = callerOf(values[source]);
          return attribute.equals("name") ? caller.name() : caller.attribute(attribute);
        });
  }

  private void addMethod(String bean, String name, String parameters) {
    Class<?> type = beans.load(bean);
    boolean isStatic =
        type != null
            && Stream.of(type.getMethods())
                .anyMatch(it -> it.getName().equals(name) && Modifier.isStatic(it.getModifiers()));
    Object target = isStatic ? null : beans.find(bean);
    TypeModel model = Grammar.INSTANCE.types;
    HostObject object = isStatic ? HostObject.ofClass(model, type) : new HostObject(model, target);
    List<HostMethod> named = object.overloads(name);
    named.removeIf(method -> !Modifier.isPublic(method.method.getModifiers()));
    if (named.isEmpty()) {
      throw new Misuse(
          "%s has no public method \"%s\". %s",
          bean, name, Names.suggest(name, object.publicNames()));
    }
    List<HostMethod> fitting = new ArrayList<>(named);
    fitting.removeIf(
        method ->
            argumentsOf(method) == null
                || (isStatic && !Modifier.isStatic(method.method.getModifiers()))
                || (parameters != null
                    && !method
                        .signature()
                        .replace(" ", "")
                        .equals(name + "(" + parameters.replace(" ", "") + ")")));
    if (fitting.size() != 1) {
      throw new Misuse(
          fitting.isEmpty()
              ? "%s has %s, but here there is only a %s to pass."
              : "%s has %s. Write the one to call with its parameters' types, in quotes.",
          bean,
          named.stream().map(HostMethod::signature).collect(joining(" and ")),
          sources().stream().map(i -> types.get(i).getSimpleName()).collect(joining(" and a ")));
    }
    HostMethod method = fitting.get(0);
    Method callable = isStatic ? Reflect.open(method.method) : method.callable();
    List<Function<Object[], Object>> arguments = argumentsOf(method);
    add(
        method.returnType,
        values ->
            Reflect.invoke(
                callable, target, arguments.stream().map(it -> it.apply(values)).toArray()));
  }

  /** How each parameter gets its value; null if one cannot. */
  private List<Function<Object[], Object>> argumentsOf(HostMethod method) {
    List<Integer> unused = sources();
    List<Function<Object[], Object>> arguments = new ArrayList<>();
    for (int i = 0; i < method.parameterTypes.size(); i++) {
      Class<?> wanted = Kind.boxed(method.parameterTypes.get(i).raw);
      Function<Object[], Object> argument = null;
      for (int s = 0; argument == null && s < unused.size(); s++) {
        int source = unused.get(s);
        argument = passing(source, wanted, method.compiledName(i));
        if (argument != null && types.get(source) != Precondition.Arguments.class) {
          unused.remove(s);
        }
      }
      arguments.add(argument);
    }
    return arguments.contains(null) ? null : arguments;
  }

  /** An unchanged application knows none of our classes, so it gets what they hold. */
  private Function<Object[], Object> passing(int source, Class<?> wanted, String name) {
    Class<?> type = Kind.boxed(types.get(source));
    if (mayBe(type, wanted) && (wanted != Object.class || source != callerIndex())) {
      return values -> values[source];
    } else if (type == Precondition.Arguments.class && name != null) {
      return values -> ((Precondition.Arguments) values[source]).get(name, wanted);
    } else if (source == callerIndex() && wanted == String.class) {
      return values -> callerOf(values[source]).name();
    } else if (type == Authenticator.Request.class && wanted.getName().endsWith("ServletRequest")) {
      return values -> ((Authenticator.Request) values[source]).hostObject(wanted);
    }
    return null;
  }

  private static boolean mayBe(Class<?> type, Class<?> wanted) {
    return wanted.isAssignableFrom(type) || type.isAssignableFrom(wanted);
  }
}
