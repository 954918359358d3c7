package io.github.mcpgraft.internal.deploy;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.assemble.ApiAccess;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Applies properties to the builder: {@code mcp.rate-limit=100} calls {@code rateLimit(100)}, and
 * {@code mcp.api-key.alice=K} calls {@code apiKey("alice", K)}.
 */
final class SettingsBinder {
  private static final Pattern DURATION = Pattern.compile("(\\d+) *(ms|s|m|h|d)");
  private static final Map<Class<?>, Function<String, Object>> PARSERS = new HashMap<>();

  static {
    PARSERS.put(String.class, text -> text);
    PARSERS.put(String[].class, text -> text.split(" *, *"));
    PARSERS.put(boolean.class, Settings::parseFlag);
    PARSERS.put(int.class, Integer::valueOf);
    PARSERS.put(long.class, Long::valueOf);
    PARSERS.put(double.class, Double::valueOf);
    PARSERS.put(Path.class, Paths::get);
    PARSERS.put(ZoneId.class, ZoneId::of);
    PARSERS.put(Duration.class, SettingsBinder::duration);
  }

  private final Settings settings;
  private final McpServer.Builder builder;
  private final List<String> problems;

  private SettingsBinder(Settings settings, McpServer.Builder builder) {
    this.settings = settings;
    this.builder = builder;
    problems = ApiAccess.get().spec(builder).problems;
  }

  /** A value that does not fit joins the problems that {@code register()} reports. */
  static void apply(Settings settings, McpServer.Builder builder) {
    SettingsBinder binder = new SettingsBinder(settings, builder);
    Method[] methods = McpServer.Builder.class.getMethods();
    // Of overloads, the one with the fewest parameters takes the property.
    Arrays.sort(
        methods, Comparator.comparing(Method::getParameterCount).thenComparing(Method::toString));
    for (Method method : methods) {
      if (method.getReturnType() == McpServer.Builder.class) {
        binder.bind(method);
      }
    }
  }

  private void bind(Method method) {
    List<Class<?>> types = Arrays.asList(method.getParameterTypes());
    if (!PARSERS.keySet().containsAll(types)) {
      return;
    }
    String name = Settings.kebab(method.getName());
    if (types.size() <= 1) {
      String text = settings.take(name);
      if (text != null) {
        call(method, name, null, text);
      }
    } else if (types.size() == 2 && types.get(0) == String.class) {
      settings.takeBelow(name).forEach((key, text) -> call(method, name + "." + key, key, text));
    }
  }

  private void call(Method method, String name, String key, String text) {
    Class<?>[] types = method.getParameterTypes();
    Class<?> type = types.length == 0 ? boolean.class : types[key == null ? 0 : 1];
    try {
      Object value = PARSERS.get(type).apply(text);
      if (types.length > 0) {
        method.invoke(builder, key == null ? new Object[] {value} : new Object[] {key, value});
      } else if ((Boolean) value) {
        method.invoke(builder);
      }
    } catch (InvocationTargetException refused) {
      problems.add(Settings.PREFIX + name + ": " + refused.getCause().getMessage());
    } catch (IllegalAccessException | RuntimeException unfit) {
      // No secret is shown, since any text is a valid String.
      problems.add(
          Settings.PREFIX + name + " must be " + wanted(type) + ", but is \"" + text + "\".");
    }
  }

  private static String wanted(Class<?> type) {
    if (type == Duration.class) {
      return "a time with its unit, such as 500ms, 30s, 5m, 2h or 1d";
    } else if (type == boolean.class) {
      return "true or false";
    } else if (type.isPrimitive()) {
      return type == double.class ? "a number" : "a whole number";
    }
    return type == Path.class ? "a path" : "a time zone, such as Asia/Shanghai";
  }

  private static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      return Duration.parse(text);
    }
    ChronoUnit[] units = {
      ChronoUnit.MILLIS, ChronoUnit.SECONDS, ChronoUnit.MINUTES, ChronoUnit.HOURS, ChronoUnit.DAYS
    };
    int unit = Arrays.asList("ms", "s", "m", "h", "d").indexOf(parts.group(2));
    return Duration.of(Long.parseLong(parts.group(1)), units[unit]);
  }
}
