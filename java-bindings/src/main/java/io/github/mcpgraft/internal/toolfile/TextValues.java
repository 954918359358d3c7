package io.github.mcpgraft.internal.toolfile;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Text as a builder's argument, for properties and the tool file alike. */
public final class TextValues {
  private static final Pattern DURATION = Pattern.compile("(?i)(\\d+) *(ms|s|m|h|d)");
  private static final Pattern FLAG = Pattern.compile("(?i)(true|on|yes)|false|off|no");
  private static final Pattern WORD_START = Pattern.compile("(?<=[a-z0-9])(?=[A-Z])|_");
  private static final Map<Class<?>, Function<String, Object>> PARSERS = new HashMap<>();

  static {
    PARSERS.put(String.class, text -> text);
    PARSERS.put(String[].class, text -> text.split(" *, *"));
    PARSERS.put(boolean.class, TextValues::flag);
    PARSERS.put(int.class, Integer::valueOf);
    PARSERS.put(long.class, Long::valueOf);
    PARSERS.put(double.class, Double::valueOf);
    PARSERS.put(Number.class, BigDecimal::new);
    PARSERS.put(Path.class, Paths::get);
    PARSERS.put(ZoneId.class, ZoneId::of);
    PARSERS.put(Duration.class, TextValues::duration);
  }

  private TextValues() {}

  /** {@code rateLimit} and {@code rate_limit} as {@code rate-limit}. */
  public static String kebab(String name) {
    return WORD_START.matcher(name).replaceAll("-").toLowerCase(Locale.ROOT);
  }

  public static boolean canParse(Class<?> type) {
    return PARSERS.containsKey(type);
  }

  /** It throws some {@code RuntimeException} unless the text is what {@link #wanted} says. */
  public static Object parse(Class<?> type, String text) {
    return PARSERS.get(type).apply(text);
  }

  public static String wanted(Class<?> type) {
    if (type == Duration.class) {
      return "a time with its unit, such as 500ms, 30s, 5m, 2h or 1d";
    } else if (type == boolean.class) {
      return "true or false";
    } else if (type == double.class || type == Number.class) {
      return "a number";
    } else if (type.isPrimitive()) {
      return "a whole number";
    }
    return type == Path.class ? "a path" : "a time zone, such as Asia/Shanghai";
  }

  public static boolean flag(String text) {
    Matcher flag = FLAG.matcher(text);
    if (!flag.matches()) {
      throw new IllegalArgumentException("\"" + text + "\" is neither true nor false");
    }
    return flag.group(1) != null;
  }

  private static Duration duration(String text) {
    Matcher parts = DURATION.matcher(text);
    if (!parts.matches()) {
      return Duration.parse(text);
    }
    ChronoUnit[] units = {
      ChronoUnit.MILLIS, ChronoUnit.SECONDS, ChronoUnit.MINUTES, ChronoUnit.HOURS, ChronoUnit.DAYS
    };
    String unit = parts.group(2).toLowerCase(Locale.ROOT);
    return Duration.of(
        Long.parseLong(parts.group(1)),
        units[Arrays.asList("ms", "s", "m", "h", "d").indexOf(unit)]);
  }
}
