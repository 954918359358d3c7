package io.github.mcpgraft.mappers;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/**
 * Writes a host with random settings, and classes C0 upwards with random members and annotations.
 */
final class Generator {
  private static final List<String> NAMES =
      Arrays.asList(
          "name note count total costPrice uName URL isActive ownerId createdAt xAxis line2"
              .split(" "));
  private static final String[] VISIBILITIES = {
    "private", "private", "private", "private", "public", "protected", ""
  };

  /** The source of each class. */
  final List<String> classes = new ArrayList<>();

  final String settings;
  final boolean viewed;

  private final Dialect dialect;
  private final Random random;
  private final List<List<String>> namesIn = new ArrayList<>();
  private final List<Integer> depths = new ArrayList<>();
  private int serial;

  Generator(Dialect dialect, long seed, int count) {
    this.dialect = dialect;
    random = new Random(seed);
    StringBuilder chosen = new StringBuilder();
    dialect.settings.forEach(setting -> chosen.append(oneIn(5) ? setting : ""));
    settings = chosen.toString();
    viewed = dialect.hasViews() && oneIn(4);
    for (int i = 0; i < count; i++) {
      classes.add(generate(i));
    }
  }

  /** Each file's source by its name. The classes are public, as some libraries need. */
  Map<String, String> files() {
    String prelude = dialect.prelude();
    int end = prelude.indexOf('\n', prelude.lastIndexOf("import ")) + 1;
    String imports = "package app;\nimport java.util.*;\n" + prelude.substring(0, end);
    String view = viewed ? "@JsonView(Brief.class) " : "";
    StringBuilder host = new StringBuilder(imports + prelude.substring(end));
    host.append("public class Host {\n").append(dialect.host(settings, viewed));
    host.append("public enum Level { LOW, ")
        .append(some(dialect.onConstant, 1))
        .append(" HIGH }\n");
    host.append("public Object taken;\n");
    // Some libraries add what is sent to a collection's first items, where we replace them.
    host.append("public static boolean filled;\n");
    host.append(
        "static <T> List<T> list(T... items) { return new ArrayList<>(Arrays.asList(items).subList(0, filled ? items.length : 0)); }\n");
    host.append(
        "static <T> Map<String, T> map(T item) { return filled ? new HashMap<>(Collections.singletonMap(\"k\", item)) : new HashMap<>(); }\n");
    Map<String, String> files = new LinkedHashMap<>();
    for (int i = 0; i < classes.size(); i++) {
      files.put("C" + i, imports + classes.get(i));
      host.append(
          String.format(
              "%spublic C%s get%2$s() { filled = true; try { return new C%2$s(); } finally { filled = false; } }%n",
              view, i));
      host.append(String.format("public void take%s(%sC%1$s value) { taken = value; }%n", i, view));
    }
    files.put("Host", host + "}");
    return files;
  }

  private String generate(int index) {
    int parent = index > 0 && oneIn(3) ? random.nextInt(index) : -1;
    List<String> used = new ArrayList<>(parent < 0 ? Collections.emptyList() : namesIn.get(parent));
    namesIn.add(used);
    depths.add(parent < 0 ? 0 : depths.get(parent));
    StringBuilder text = new StringBuilder(some(dialect.onClass, 3));
    text.append(" public class C").append(index);
    text.append(parent < 0 ? "" : " extends C" + parent).append(" {\n");
    text.append("public C").append(index).append("() {}\n");
    List<String> free = new ArrayList<>(NAMES);
    free.removeAll(used);
    Collections.shuffle(free, random);
    boolean created = dialect.creator() == null || !oneIn(6);
    for (String name : free.subList(0, Math.min(free.size(), 2 + random.nextInt(4)))) {
      used.add(name);
      String type = property(text, index, name);
      if (!created && type.equals("String")) {
        created = true;
        text.append(dialect.creator()).append(" public C").append(index).append('(');
        text.append(dialect.parameter(name)).append(" String v) { this.").append(name);
        text.append(" = v; }\n");
      }
    }
    if (oneIn(3)) {
      text.append(dialect.annotatesMethods ? onMethod(some(dialect.onAnyProperty, 3)) : "");
      text.append(" public int getComputed").append(index).append("() { return 42; }\n");
    }
    text.append(dialect.extras(random, "" + index));
    return text + "public String toString() { return \"class " + index + "\"; }\n}\n";
  }

  /** Appends a field and its accessors, and gives its type. */
  private String property(StringBuilder text, int index, String name) {
    List<String> marks = new ArrayList<>(dialect.onAnyProperty);
    String[] typed = typeAndValue(index, marks);
    String type = typed[0];
    String[] places = {"", "", ""};
    if (!oneIn(3)) {
      places[dialect.annotatesMethods ? random.nextInt(3) : 0] = some(marks, 1);
    }
    if (oneIn(8)) {
      int place = dialect.annotatesMethods ? random.nextInt(3) : 0;
      places[place] = places[place].isEmpty() ? some(marks, 1) : places[place];
    }
    for (int method = 1; method < places.length; method++) {
      places[method] = onMethod(places[method]);
    }
    String modifiers = VISIBILITIES[random.nextInt(VISIBILITIES.length)];
    text.append(String.format("%s %s %s ", places[0], modifiers, oneIn(15) ? "transient" : ""));
    text.append(String.format("%s %s = %s;%n", type, name, typed[1]));
    boolean flag = type.equals("boolean");
    String bare = flag && name.startsWith("is") ? name.substring(2) : name;
    String suffix = Character.toUpperCase(bare.charAt(0)) + bare.substring(1);
    if (!oneIn(5)) {
      String getter = oneIn(10) ? name : (flag ? "is" : "get") + suffix;
      text.append(
          String.format("%s public %s %s() { return %s; }%n", places[1], type, getter, name));
    }
    if (!oneIn(4)) {
      text.append(
          String.format("%s public void set%s(%s v) { %s = v; }%n", places[2], suffix, type, name));
    }
    return type;
  }

  /** Chooses a type and a value, and adds the annotations that fit it. */
  private String[] typeAndValue(int index, List<String> marks) {
    int value = 100 + serial++;
    int other = index == 0 ? -1 : random.nextInt(index);
    int choice = random.nextInt(other < 0 || depths.get(other) > 1 ? 11 : 15);
    List<String> fitting =
        choice < 3 ? dialect.onText : choice < 6 ? dialect.onNumber : Collections.emptyList();
    fitting =
        choice == 6 ? dialect.onDate : choice == 11 || choice == 12 ? dialect.onBean : fitting;
    for (int weight = 0; weight < 3; weight++) {
      marks.addAll(fitting);
    }
    // Jackson also prefixes the keys of beans inside an unwrapped one, but only as it reads.
    marks.removeIf(mark -> mark.contains("Unwrapped") && depths.get(other) > 0);
    if (choice > 10) {
      depths.set(index, Math.max(depths.get(index), depths.get(other) + 1));
    }
    String bean = "new C" + other + "()";
    String[][] choices = {
      {"String", "\"text" + value + "\""},
      {"String", "\"text" + value + "\""},
      {"String", oneIn(2) ? "\"\"" : "null"},
      {"int", oneIn(4) ? "0" : "" + value},
      {"Long", value + "L"},
      {"java.math.BigDecimal", "new java.math.BigDecimal(\"" + value + ".50\")"},
      {"Date", "new Date(1700000000000L + " + value + " * 60000L)"},
      {"boolean", "false"},
      {"Host.Level", "Host.Level.HIGH"},
      {"List<String>", oneIn(2) ? "new ArrayList<>()" : "Host.list(\"a\")"},
      {"Double", value + ".25"},
      {"C" + other, bean},
      {"C" + other, bean},
      {"List<C" + other + ">", "Host.list(" + bean + ", " + bean + ")"},
      {"Map<String, C" + other + ">", "Host.map(" + bean + ")"}
    };
    return choices[choice];
  }

  /** One of these annotations, one time in so many. */
  private String some(List<String> annotations, int rarity) {
    if (annotations.isEmpty() || !oneIn(rarity)) {
      return "";
    }
    String text = annotations.get(random.nextInt(annotations.size()));
    while (text.contains("%p") || text.contains("%n")) {
      String name = NAMES.get(random.nextInt(NAMES.size()));
      text = text.replaceFirst("%p", oneIn(4) ? "cost_price" : name);
      text = text.replaceFirst("%n", "alias" + serial++);
    }
    return text;
  }

  private static String onMethod(String annotation) {
    return annotation.contains("Expose") ? "" : annotation;
  }

  private boolean oneIn(int many) {
    return random.nextInt(many) == 0;
  }
}
