package io.github.mcpgraft.values;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.function.IntFunction;

/** Random bean classes as source code, and random JSON values of them. */
final class GeneratedTypes {
  /** The value of every secret or ignored property. */
  static final String LEAK = "LEAK";

  private static final String[] SECRET_NAMES = {
    "password", "userPwd", "salt", "accessToken", "clientSecret", "privateKey", "cardNumber"
  };
  private static final String[] IGNORES = {
    "@com.fasterxml.jackson.annotation.JsonIgnore",
    "@org.codehaus.jackson.annotate.JsonIgnore",
    "@com.alibaba.fastjson.annotation.JSONField(serialize = false, deserialize = false)",
    "transient"
  };
  private static final String[] PIECES = {
    "a", "Z", "7", " ", "\"", "\\", "\n", "\u0001", "é", "订", "🚀", "/"
  };
  private static final int DEEPEST = 3;

  /** How many pieces a text may have. */
  int longestText = 8;

  private final Random random;
  private final int count;
  private final List<List<Field>> beans = new ArrayList<>();
  private final StringBuilder source = new StringBuilder();

  GeneratedTypes(long seed, int count) {
    random = new Random(seed);
    this.count = count;
    source.append("import java.util.*; public class Host { public enum Colour { RED, DARK_GREEN }");
    source.append(" public static class Box<T> { public T held; }");
    for (int i = 0; i < count; i++) {
      addBean(i);
      source.append(String.format("%n public B%1$s echo%1$s(B%1$s value) { return value; }", i));
    }
    source.append('}');
  }

  /** A class Host, with a method echoN for each bean N. */
  String source() {
    return source.toString();
  }

  /** A value of a bean, as it should also come back. */
  Map<String, Object> sample(int bean, int depth) {
    Map<String, Object> value = new LinkedHashMap<>();
    for (Field field : beans.get(bean)) {
      if (field.type.java.equals("int")
          || field.type.java.equals("long")
          || (depth < DEEPEST && random.nextInt(4) > 0)) {
        value.put(field.jsonName, field.type.sample.apply(depth + 1));
      }
    }
    return value;
  }

  private void addBean(int index) {
    List<Field> fields = new ArrayList<>();
    beans.add(fields);
    int style = random.nextInt(3);
    List<String> parameters = new ArrayList<>();
    StringBuilder assignments = new StringBuilder();
    source.append(String.format("%npublic static class B%s {", index));
    for (int i = 1 + random.nextInt(5); i > 0; i--) {
      Type type = random.nextInt(6) == 0 ? primitive() : type(0);
      String name = "f" + i + "x";
      boolean renamed = random.nextInt(4) == 0;
      fields.add(new Field(renamed ? "json_" + i : name, type));
      if (renamed) {
        source.append("@com.fasterxml.jackson.annotation.JsonProperty(");
        source.append("\"json_").append(i).append("\") ");
      }
      addProperty(style, type.java, name, "");
      parameters.add(type.java + " " + name);
      assignments.append("this.").append(name).append(" = ").append(name).append(';');
    }
    addProperty(style, "String", pick(SECRET_NAMES), " = \"" + LEAK + "\"");
    source.append(pick(IGNORES)).append(' ');
    addProperty(style, "String", "internalNote", " = \"" + LEAK + "\"");
    if (style == 2) {
      source.append(
          String.format(
              "public B%s(%s) { %s }", index, String.join(", ", parameters), assignments));
    }
    source.append('}');
  }

  /** Style 0 has public fields, 1 getters and setters, 2 getters and a constructor. */
  private void addProperty(int style, String type, String name, String initializer) {
    source
        .append(style == 0 ? "public " : style == 1 ? "private " : "private final ")
        .append(type + " " + name + initializer + ";");
    String suffix = Character.toUpperCase(name.charAt(0)) + name.substring(1);
    if (style > 0) {
      source.append(String.format("public %s get%s() { return %s; }", type, suffix, name));
    }
    if (style == 1) {
      source.append(String.format("public void set%s(%s v) { %s = v; }", suffix, type, name));
    }
  }

  private Type primitive() {
    return random.nextBoolean()
        ? new Type("int", depth -> random.nextInt())
        : new Type("long", depth -> wholeNumber());
  }

  private Object wholeNumber() {
    long value = random.nextLong() >> random.nextInt(64);
    return Math.abs(value) >= 1L << 53 ? (Object) Long.toString(value) : (Object) value;
  }

  private Type type(int nesting) {
    int choice = random.nextInt(nesting < 3 ? 8 : 4);
    if (choice < 3) {
      return scalar();
    }
    if (choice == 3) {
      int bean = random.nextInt(count);
      return new Type("B" + bean, depth -> sample(bean, depth));
    }
    Type inner = type(nesting + 1);
    if (choice == 4) {
      return new Type("Box<" + inner.java + ">", depth -> entries(inner, depth, 1, "held"));
    }
    if (choice == 5 && !inner.java.equals("String")) {
      return new Type(
          "Map<String, " + inner.java + ">",
          depth -> entries(inner, depth, random.nextInt(3), null));
    }
    return new Type(
        choice == 6 ? inner.java + "[]" : "List<" + inner.java + ">",
        depth -> new ArrayList<>(entries(inner, depth, random.nextInt(3), null).values()));
  }

  private Map<String, Object> entries(Type type, int depth, int size, String onlyKey) {
    Map<String, Object> entries = new LinkedHashMap<>();
    for (int i = 0; i < size; i++) {
      entries.put(onlyKey != null ? onlyKey : "k" + i + pick(PIECES), type.sample.apply(depth));
    }
    return entries;
  }

  private Type scalar() {
    return pick(
        new Type("String", depth -> text()),
        new Type("Boolean", depth -> random.nextBoolean()),
        new Type("Short", depth -> (short) random.nextInt()),
        new Type("Long", depth -> wholeNumber()),
        new Type(
            "java.math.BigDecimal",
            depth ->
                new BigDecimal(
                    new BigInteger(1 + random.nextInt(90), random).subtract(BigInteger.TEN),
                    random.nextInt(22))),
        new Type("Colour", depth -> pick("RED", "DARK_GREEN")),
        new Type("UUID", depth -> new UUID(random.nextLong(), random.nextLong()).toString()),
        new Type("java.time.LocalDate", depth -> day()),
        new Type("Date", depth -> day() + "T23:59:58.123+08:00"));
  }

  private String day() {
    return LocalDate.of(2000, 1, 1).plusDays(random.nextInt(20_000)).toString();
  }

  private String text() {
    StringBuilder text = new StringBuilder("t");
    for (int i = random.nextInt(longestText); i > 0; i--) {
      text.append(pick(PIECES));
    }
    return text.toString();
  }

  @SafeVarargs
  private final <T> T pick(T... options) {
    return options[random.nextInt(options.length)];
  }

  @lombok.AllArgsConstructor
  private static final class Type {
    final String java;
    final IntFunction<Object> sample;
  }

  @lombok.AllArgsConstructor
  private static final class Field {
    final String jsonName;
    final Type type;
  }
}
