package io.github.mcpgraft.mappers;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Compares what a tool did with what the library did. */
final class Differences {
  private static final Pattern NUMBER = Pattern.compile("-?\\d+(\\.\\d+)?(E-?\\d+)?");
  private static final Pattern INSTANT = Pattern.compile("\\d{4}-.*T.*(Z|[+-]\\d\\d:\\d\\d)");
  private static final DateTimeFormatter FASTJSON_2 =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss");

  final List<String> found = new ArrayList<>();

  /** How many values were equal, and how many were named as withheld. */
  int equal;

  int withheld;

  /** Compares two results, given the words of ours on what it withholds. */
  void ofResults(String path, Object ours, Object theirs, String note) {
    if (ours instanceof Map && theirs instanceof Map) {
      Map<?, ?> own = (Map<?, ?>) ours;
      Map<?, ?> other = (Map<?, ?>) theirs;
      for (Object key : own.keySet()) {
        if (!other.containsKey(key)) {
          found.add("only we show " + path + "." + key);
        }
      }
      other.forEach((key, value) -> ofMember(path, (String) key, own.get(key), value, note));
    } else if (ours instanceof List
        && theirs instanceof List
        && ((List<?>) ours).size() == ((List<?>) theirs).size()) {
      for (int i = 0; i < ((List<?>) ours).size(); i++) {
        ofResults(path + "[" + i + "]", ((List<?>) ours).get(i), ((List<?>) theirs).get(i), note);
      }
    } else if (isSameScalar(ours, theirs)) {
      equal++;
    } else {
      found.add(path + " is " + ours + " for us, and " + theirs + " for the library");
    }
  }

  private void ofMember(String path, String key, Object ours, Object theirs, String note) {
    if (ours == null && theirs != null && isNamed(key, note)) {
      withheld++;
    } else if (ours != null || theirs != null) {
      ofResults(path + "." + key, ours, theirs, note);
    }
  }

  private static boolean isNamed(String key, String note) {
    // The keys of an any-getter are not known until it is called, so it goes by its own name.
    String name = key.replaceFirst(".*rest\\d+", "rest");
    return Pattern.compile("[:,;] " + Pattern.quote(name) + "[, ]").matcher(note).find();
  }

  /** We quote some numbers, and spell a date in ISO 8601 unless it has a pattern. */
  private static boolean isSameScalar(Object ours, Object theirs) {
    if (ours == null || theirs == null || Objects.equals(ours, theirs)) {
      return Objects.equals(ours, theirs);
    }
    String own = ours.toString();
    String other = theirs.toString();
    if (INSTANT.matcher(own).matches()) {
      OffsetDateTime instant = OffsetDateTime.parse(own);
      return other.equals("" + instant.toInstant().toEpochMilli())
          || other.equals(FASTJSON_2.format(instant.atZoneSameInstant(ZoneId.systemDefault())))
          || (INSTANT.matcher(other).matches() && OffsetDateTime.parse(other).isEqual(instant));
    }
    return NUMBER.matcher(own).matches()
        && NUMBER.matcher(other).matches()
        && new BigDecimal(own).compareTo(new BigDecimal(other)) == 0;
  }

  /** Every field of an object by its name, with the objects inside it spelt out. */
  static Map<String, String> state(Object bean) {
    Map<String, String> state = new TreeMap<>();
    for (Class<?> type = bean.getClass(); type != Object.class; type = type.getSuperclass()) {
      for (Field field : type.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers())) {
          field.setAccessible(true);
          try {
            state.put(field.getName(), spelt(field.get(bean), bean.getClass().getClassLoader()));
          } catch (IllegalAccessException e) {
            throw new IllegalStateException(e);
          }
        }
      }
    }
    return state;
  }

  private static String spelt(Object value, ClassLoader host) {
    if (value instanceof Map) {
      Map<?, ?> map = (Map<?, ?>) value;
      return map.keySet() + spelt(map.values(), host);
    }
    if (value instanceof Collection) {
      List<String> items = new ArrayList<>();
      ((Collection<?>) value).forEach(item -> items.add(spelt(item, host)));
      return items.toString();
    }
    if (value instanceof Object[]) {
      return spelt(Arrays.asList((Object[]) value), host);
    }
    if (value != null && value.getClass().getClassLoader() == host && !(value instanceof Enum)) {
      return state(value).toString();
    }
    return String.valueOf(value instanceof Date ? (Object) ((Date) value).getTime() : value);
  }
}
