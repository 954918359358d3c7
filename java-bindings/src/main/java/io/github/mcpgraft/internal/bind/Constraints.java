package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.model.Annotated;
import java.lang.annotation.Annotation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Carries Bean Validation's constraints, and a team's own, into the engine's model. */
final class Constraints {
  private static final List<String> NUMBERS =
      Arrays.asList("integer", "bigInteger", "decimal", "float");
  private static final List<String> SIZED = Arrays.asList("string", "bytes", "list", "map");

  private final List<Annotation> applying = new ArrayList<>(0);

  /**
   * The constraints among these annotations that belong to the groups; none means the default
   * group.
   */
  Constraints(Annotated annotations, List<Object> groups) {
    for (Annotation annotation : annotations.toArray()) {
      Object own = Annotated.attribute(annotation, "groups");
      if (own instanceof Class[] && overlap((Class<?>[]) own, groups)) {
        applying.add(annotation);
      }
    }
  }

  private static boolean overlap(Class<?>[] own, List<Object> checked) {
    boolean ownIsDefault = own.length == 0;
    for (Class<?> group : own) {
      ownIsDefault |= isDefault(group);
    }
    for (Object group : checked) {
      if (ownIsDefault && isDefault((Class<?>) group)) {
        return true;
      }
      for (Class<?> candidate : own) {
        if (candidate.isAssignableFrom((Class<?>) group)) {
          return true;
        }
      }
    }
    return ownIsDefault && checked.isEmpty();
  }

  private static boolean isDefault(Class<?> group) {
    boolean found = group.getName().endsWith(".validation.groups.Default");
    for (Class<?> parent : group.getInterfaces()) {
      found |= isDefault(parent);
    }
    return found;
  }

  /** Whether a value must be there. */
  boolean demandValue() {
    for (Annotation constraint : applying) {
      if (Arrays.asList("NotNull", "NotEmpty", "NotBlank")
          .contains(constraint.annotationType().getSimpleName())) {
        return true;
      }
    }
    return false;
  }

  /** Narrows a type by those constraints that its kind can carry. */
  void narrow(Map<String, Object> type) {
    for (Annotation constraint : applying) {
      if (NUMBERS.contains(type.get("kind"))) {
        narrowNumber(type, constraint);
      } else if (SIZED.contains(type.get("kind"))) {
        narrowSized(type, constraint);
      }
    }
  }

  private static void narrowNumber(Map<String, Object> type, Annotation constraint) {
    String name = constraint.annotationType().getSimpleName();
    boolean exclusive = Boolean.FALSE.equals(Annotated.attribute(constraint, "inclusive"));
    if (name.equals("Min") || name.equals("DecimalMin")) {
      bound(type, "min", Annotated.attribute(constraint, "value"), exclusive);
    } else if (name.equals("Max") || name.equals("DecimalMax")) {
      bound(type, "max", Annotated.attribute(constraint, "value"), exclusive);
    } else if (name.equals("Range")) {
      bound(type, "min", Annotated.attribute(constraint, "min"), false);
      bound(type, "max", Annotated.attribute(constraint, "max"), false);
    } else if (name.startsWith("Positive") || name.startsWith("Negative")) {
      bound(type, name.startsWith("Positive") ? "min" : "max", 0, !name.endsWith("OrZero"));
    } else if (name.equals("Digits") && type.get("kind").equals("decimal")) {
      type.put("integerDigits", Annotated.attribute(constraint, "integer"));
      type.put("fractionDigits", Annotated.attribute(constraint, "fraction"));
    }
  }

  private static void narrowSized(Map<String, Object> type, Annotation constraint) {
    String name = constraint.annotationType().getSimpleName();
    boolean text = type.get("kind").equals("string");
    if (name.equals("Size") || name.equals("Length")) {
      size(type, "minSize", (Integer) Annotated.attribute(constraint, "min"));
      size(type, "maxSize", (Integer) Annotated.attribute(constraint, "max"));
    } else if (name.equals("NotEmpty")) {
      size(type, "minSize", 1);
    } else if (name.equals("NotBlank") && text) {
      type.put("notBlank", true);
    } else if (name.equals("Email") && text) {
      type.put("format", "email");
    } else if (name.equals("Pattern") && text) {
      type.merge("pattern", pattern(constraint), (a, b) -> "(?=(?:" + a + ")\\z)(?:" + b + ")");
    }
  }

  /**
   * A constraint's pattern with its flags inline. The engine refuses a flag that it cannot honour.
   */
  private static String pattern(Annotation constraint) {
    List<String> inline =
        Arrays.asList(
            "CASE_INSENSITIVE", "MULTILINE", "DOTALL", "UNICODE_CASE", "COMMENTS", "UNIX_LINES");
    StringBuilder flags = new StringBuilder();
    for (Object flag : (Object[]) Annotated.attribute(constraint, "flags")) {
      // CANON_EQ has no inline form, and without it a pattern only matches less.
      if (inline.contains(flag.toString())) {
        flags.append("imsuxd".charAt(inline.indexOf(flag.toString())));
      }
    }
    return (flags.length() == 0 ? "" : "(?" + flags + ")")
        + Annotated.attribute(constraint, "regexp");
  }

  private static void size(Map<String, Object> type, String key, int size) {
    if (size > 0 && size < Integer.MAX_VALUE) {
      type.merge(
          key,
          size,
          (a, b) ->
              key.equals("minSize") ? Math.max((int) a, (int) b) : Math.min((int) a, (int) b));
    }
  }

  private static void bound(Map<String, Object> type, String key, Object value, boolean exclusive) {
    BigDecimal bound = new BigDecimal(value.toString());
    int tighter = key.equals("min") ? 1 : -1;
    if (!type.containsKey(key)
        || bound.compareTo((BigDecimal) type.get(key)) * tighter >= (exclusive ? 0 : 1)) {
      type.put(key, bound);
      type.put(key + "Exclusive", exclusive);
    }
  }

  /** Adds a team's constraints to a type. Those that fit a list's items go to the items. */
  @SuppressWarnings("unchecked")
  static void add(Map<String, Object> type, Site site) {
    for (Map.Entry<String, Object> constraint : site.rule.constraints.entrySet()) {
      String key = constraint.getKey();
      Map<String, Object> target = type;
      while (!fits(key).contains(target.get("kind")) && target.get("kind").equals("list")) {
        target = (Map<String, Object>) target.get("items");
      }
      if (!fits(key).contains(target.get("kind"))) {
        String what =
            key.endsWith("Size")
                ? "size"
                : key.equals("allowed")
                    ? "list of allowed values"
                    : key.equals("pattern") ? key : "range";
        throw site.misuse("cannot have a " + what + ". Remove it.");
      }
      target.remove(key + "Exclusive");
      target.put(key, constraint.getValue());
    }
  }

  private static List<String> fits(String key) {
    if (key.equals("allowed")) {
      return Arrays.asList("string", "integer", "bigInteger", "decimal", "float");
    }
    return key.equals("pattern")
        ? Collections.singletonList("string")
        : key.endsWith("Size") ? SIZED : NUMBERS;
  }
}
