package io.github.mcpgraft.internal.deploy;

import io.github.mcpgraft.McpServer;
import io.github.mcpgraft.internal.assemble.ApiAccess;
import io.github.mcpgraft.internal.toolfile.TextValues;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;

/**
 * Applies properties to the builder: {@code mcp.rate-limit=100} calls {@code rateLimit(100)}, and
 * {@code mcp.api-key.alice=K} calls {@code apiKey("alice", K)}.
 */
final class SettingsBinder {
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
    if (!types.stream().allMatch(TextValues::canParse)) {
      return;
    }
    String name = TextValues.kebab(method.getName());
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
      Object value = TextValues.parse(type, text);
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
          Settings.PREFIX
              + name
              + " must be "
              + TextValues.wanted(type)
              + ", but is \""
              + text
              + "\".");
    }
  }
}
