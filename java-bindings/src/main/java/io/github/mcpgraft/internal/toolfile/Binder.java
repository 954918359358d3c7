package io.github.mcpgraft.internal.toolfile;

import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.AroundCall;
import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.assemble.ApiAccess;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.ToolFileSpec;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Turns settings into calls of a builder. What is wrong is noted with its line, and left out. */
final class Binder {
  private final Beans beans;
  private final Variables variables;
  private final Path file;
  private final Problems problems;

  Binder(ToolFileSpec spec, Beans beans, Problems problems) {
    this.beans = beans;
    this.problems = problems;
    variables = new Variables(spec.containers);
    file = spec.path;
  }

  /** Makes one of the calls at the top of the file. */
  void apply(Setting setting, McpServer.Builder builder) {
    List<String> refusals = ApiAccess.get().spec(builder).problems;
    int known = refusals.size();
    if (setting.isTool()) {
      attempt(setting, () -> addTool(setting, builder));
    } else if (setting.key.equals("run-as")) {
      attempt(setting, () -> runAs(setting, builder));
    } else {
      bind(setting).accept(builder);
    }
    List<String> added = refusals.subList(known, refusals.size());
    added.forEach(refusal -> problems.addFromBuilder(setting.line, refusal));
    added.clear();
  }

  private void runAs(Setting setting, McpServer.Builder builder) {
    int known = problems.count();
    UserLoading loading = new UserLoading(beans);
    bindAll(setting.inner()).accept(loading);
    if (problems.count() == known && !problems.has(setting.line)) {
      builder.runAs(loading.users());
    }
  }

  private void addTool(Setting tool, McpServer.Builder builder) {
    String name = variables.fill((String) tool.arguments.get(0));
    Map<String, Setting> source = new HashMap<>();
    List<Setting> settings = new ArrayList<>();
    for (Setting setting : tool.inner()) {
      if (setting.method.getDeclaringClass() == FileKeys.ToolSource.class) {
        source.put(setting.key, setting);
      } else {
        settings.add(setting);
      }
    }
    int known = problems.count();
    Setting enabled = source.remove("enabled");
    if (enabled != null
        && !Boolean.TRUE.equals(attempt(enabled, () -> argument(enabled, 0, boolean.class)))) {
      return;
    }
    checkOneEffect(settings);
    Consumer<Object> calls = bindAll(settings);
    if (source.size() == 1 && source.containsKey("endpoint")) {
      String endpoint = text(source.get("endpoint"));
      if (problems.count() == known) {
        builder.endpoint(name, endpoint, calls::accept);
      }
    } else if (source.size() == 2 && !source.containsKey("endpoint")) {
      Object bean =
          attempt(
              source.get("bean"),
              () -> beans.find(variables.fill((String) source.get("bean").arguments.get(0))));
      String method = text(source.get("method"));
      if (problems.count() == known) {
        builder.tool(name, bean, method, calls::accept);
      }
    } else {
      problems.add(tool.line, name + " needs either endpoint: GET /PATH, or both bean and method.");
    }
  }

  /** In Java the last one wins, but the order of keys means nothing to whoever writes a file. */
  private void checkOneEffect(List<Setting> settings) {
    List<Setting> effects = new ArrayList<>(settings);
    effects.removeIf(
        it ->
            !it.key.matches("read-only|writes|destructive")
                || !Boolean.TRUE.equals(attempt(it, () -> argument(it, 0, boolean.class))));
    for (Setting effect : effects) {
      if (effects.size() > 1 && effect.key.equals("read-only")) {
        problems.add(
            effect.line, "A tool cannot be read-only and also write. Delete one of the two.");
      } else if (effect.key.equals("destructive")) {
        settings.removeIf(setting -> setting.key.equals("writes"));
      }
    }
  }

  private String text(Setting setting) {
    return (String) attempt(setting, () -> argument(setting, 0, String.class));
  }

  private Consumer<Object> bindAll(List<Setting> settings) {
    List<Consumer<Object>> calls = settings.stream().map(this::bind).collect(toList());
    return builder -> calls.forEach(call -> call.accept(builder));
  }

  /** Finds the arguments now, though a tool's builder comes only at registration. */
  private Consumer<Object> bind(Setting setting) {
    Class<?>[] types = setting.method.getParameterTypes();
    int known = problems.count();
    Object[] arguments = new Object[types.length];
    boolean called =
        types.length > 0
            || Boolean.TRUE.equals(attempt(setting, () -> argument(setting, 0, boolean.class)));
    for (int i = 0; i < types.length && problems.count() == known; i++) {
      int index = i;
      arguments[i] = attempt(setting, () -> argument(setting, index, arguments));
    }
    Class<?> owner = setting.method.getDeclaringClass();
    if (owner == FileKeys.ToolSource.class) {
      problems.add(setting.line, setting.key + " belongs under tools.");
    }
    return !called || owner.isInterface() || problems.count() > known
        ? builder -> {}
        : builder ->
            attempt(
                setting, () -> Reflect.invoke(Reflect.open(setting.method), builder, arguments));
  }

  private void attempt(Setting setting, Runnable step) {
    attempt(
        setting,
        () -> {
          step.run();
          return null;
        });
  }

  /** A step may run the application's code, which can fail in any way. */
  private Object attempt(Setting setting, Callable<Object> step) {
    try {
      return step.call();
    } catch (Exception | LinkageError failure) {
      Object why = failure instanceof Misuse ? failure.getMessage() : failure;
      problems.add(setting.line, setting.key + ": " + why);
      return null;
    }
  }

  private Object argument(Setting setting, int index, Object[] earlier) {
    Class<?> type = setting.method.getParameterTypes()[index];
    Object written = setting.arguments.get(index);
    switch (Grammar.formOf(setting.method, index)) {
      case SECTION:
        Consumer<Object> calls = bindAll(Json.asList(written));
        return type == AroundCall.class ? hook(calls) : calls;
      case CHAIN:
        List<String> steps = Json.asList(variables.fillAll(written));
        return type == Chain.Steps.class
            ? new Chain.Steps(steps)
            : function(setting.method, index, steps, earlier);
      case PAIRS:
      case LITERAL:
        Object literal = variables.fillAll(written);
        return type.isArray() ? Json.asList(literal).toArray() : literal;
      default:
        return argument(setting, index, type);
    }
  }

  private Object argument(Setting setting, int index, Class<?> type) {
    Object written = setting.arguments.get(index);
    if (!type.isArray()) {
      return scalar((String) written, type);
    }
    List<String> texts =
        written instanceof List
            ? Json.asList(variables.fillAll(written))
            : Arrays.asList(variables.fill((String) written).trim().split(" *, *"));
    Object items = Array.newInstance(type.getComponentType(), texts.size());
    for (int i = 0; i < texts.size(); i++) {
      Array.set(items, i, parse(texts.get(i), texts.get(i), type.getComponentType()));
    }
    return items;
  }

  private Object scalar(String written, Class<?> type) {
    return parse(variables.fill(written), written, type);
  }

  /** A message shows what was written, since a variable's value may be a secret. */
  private Object parse(String text, String written, Class<?> type) {
    if (type == Class.class) {
      return beans.type(text);
    } else if (type.isEnum()) {
      return Stream.of(type.getEnumConstants())
          .filter(constant -> Names.fold(Choices.code(constant)).equals(Names.fold(text)))
          .findAny()
          .orElseThrow(
              () ->
                  new Misuse(
                      "it must be one of " + Arrays.toString(type.getEnumConstants()) + "."));
    } else if (!TextValues.canParse(type)) {
      return beans.find(text, type);
    }
    try {
      Object value = TextValues.parse(type, type == String.class ? text : text.trim());
      return type == Path.class ? file.resolveSibling((Path) value) : value;
    } catch (RuntimeException unfit) {
      throw new Misuse("it must be %s, but is \"%s\".", TextValues.wanted(type), written);
    }
  }

  private AroundCall hook(Consumer<Object> calls) {
    int known = problems.count();
    FileKeys.Hook hook = new FileKeys.Hook(beans);
    calls.accept(hook);
    if (hook.chosen == null && problems.count() == known) {
      throw new Misuse("it names no hook. Write transaction, jpa-session or {bean: NAME}.");
    }
    return hook.chosen;
  }

  private Object function(Method setting, int index, List<String> steps, Object[] earlier) {
    Class<?> function = setting.getParameterTypes()[index];
    Method called = Chain.abstractMethodOf(function);
    UnaryOperator<Type> resolved =
        type -> {
          int place = Arrays.asList(function.getTypeParameters()).indexOf(type);
          Type declared = setting.getGenericParameterTypes()[index];
          return place < 0 ? type : ((ParameterizedType) declared).getActualTypeArguments()[place];
        };
    Class<?>[] inputs =
        Stream.of(called.getGenericParameterTypes())
            .map(type -> classOf(resolved.apply(type), setting, earlier))
            .toArray(Class<?>[]::new);
    return new Chain(beans, steps, inputs)
        .as(function, classOf(resolved.apply(called.getGenericReturnType()), setting, earlier));
  }

  /** The {@code T} of a function is the class that an earlier {@code Class<T>} was given. */
  private static Class<?> classOf(Type type, Method setting, Object[] earlier) {
    Type named =
        type instanceof WildcardType && ((WildcardType) type).getLowerBounds().length > 0
            ? ((WildcardType) type).getLowerBounds()[0]
            : type;
    Type[] parameters = setting.getGenericParameterTypes();
    for (int i = 0; i < parameters.length; i++) {
      if (earlier[i] instanceof Class
          && ((ParameterizedType) parameters[i]).getActualTypeArguments()[0].equals(named)) {
        return Kind.boxed((Class<?>) earlier[i]);
      }
    }
    return JavaType.of(Object.class).member(named).raw;
  }
}
