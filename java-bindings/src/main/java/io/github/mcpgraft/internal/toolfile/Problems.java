package io.github.mcpgraft.internal.toolfile;

import io.github.mcpgraft.internal.Json;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What is wrong with a file, each with its line, and in the file's words. */
final class Problems {
  private static final int MOST_SHOWN = 200;

  /** A builder's method as registration names it, but no signature and nothing in quotes. */
  private static final Pattern MENTION =
      Pattern.compile(
          "\"[^\"]*\"|(?<![\\w.@-])([a-z]\\w*)"
              + "(\\((?:[^()]*(?:\\.\\.\\.|\\.class|\")[^()]*|name, key|path|\\d*)\\))?(?![\\w(-])");

  private static final Pattern MISSED = Pattern.compile("must say who may call| is present, and ");

  private final Path file;
  private final TreeMap<Integer, Set<String>> byLine = new TreeMap<>();
  private int count;

  Problems(Path file) {
    this.file = file;
  }

  /** The line is 0 if the problem has none. */
  void add(int line, String text) {
    byLine
        .computeIfAbsent(line, same -> new LinkedHashSet<>())
        .add(text.replaceAll("\\p{Cntrl}", " "));
    count++;
  }

  /** It grows with every addition, even of a problem that is known. */
  int count() {
    return count;
  }

  /** Adds what a builder or registration says of this line. */
  void addFromBuilder(int line, String text) {
    StringBuffer worded = new StringBuffer();
    Matcher mention =
        MENTION.matcher(
            text.replaceAll(
                "input\\(\"([\\w.]+)\", \\w+ -> \\w+\\.(\\w+)\\(\\.\\.\\.\\)\\)",
                "input: {$1: {$2: ...}}"));
    while (mention.find()) {
      String key = keyOf(mention);
      String value = "()".equals(mention.group(2)) ? ": true" : "";
      mention.appendReplacement(worded, key == null ? "$0" : key + value);
    }
    add(line, mention.appendTail(worded).toString());
  }

  /** Null unless a builder's method is meant. */
  private static String keyOf(Matcher mention) {
    String key = mention.group(1) == null ? "" : TextValues.kebab(mention.group(1));
    return Grammar.INSTANCE.sections.values().stream().anyMatch(keys -> keys.containsKey(key))
        ? key
        : null;
  }

  /** Finds the lines for the problems that registration lists. */
  void addFromRegistration(String refusal, List<Setting> settings) {
    Map<String, Setting> tools = new HashMap<>();
    for (Setting setting : settings) {
      if (setting.isTool()) {
        tools.put((String) setting.arguments.get(0), setting);
      } else if (setting.key.equals("read-only-tools")
          && setting.arguments.get(1) instanceof List) {
        Json.<String>asList(setting.arguments.get(1)).forEach(name -> tools.put(name, setting));
      }
    }
    boolean hadSome = count > 0;
    List<String> texts = Arrays.asList(refusal.split("\n +"));
    for (String text : texts.subList(Math.min(1, texts.size() - 1), texts.size())) {
      Setting tool = tools.get(text.replaceFirst("(?s)^(?:\"([^\"]*)\"|([^ :]*)).*", "$1$2"));
      Setting named = mentionedIn(text, tool == null ? settings : tool.inner());
      // A faulty key or identity was left out, and registration then misses it.
      boolean follows =
          hadSome
              && named != null
              && named.key.matches("api-key|run-as")
              && MISSED.matcher(text).find();
      if (!text.equals(file.toString()) && !follows) {
        addFromBuilder(named != null ? named.line : tool != null ? tool.line : 0, text);
      }
    }
  }

  /** The setting whose method, or else whose class or name, a message mentions. */
  private static Setting mentionedIn(String text, List<Setting> settings) {
    Setting best = null;
    int bestScore = 0;
    for (Setting setting : settings) {
      String subject = String.valueOf(setting.arguments.get(0)).replaceFirst(".*[.$]", "");
      int score =
          (hasWord(text, setting.method.getName()) ? 2 : 0)
              + (setting.arguments.size() > 1 && hasWord(text, subject) ? 3 : 0)
              + (setting.key.equals("method") && text.matches(".*(public method|overload).*")
                  ? 4
                  : 0);
      if (score > bestScore && !setting.isTool() && !setting.key.matches("bean|description")) {
        best = setting;
        bestScore = score;
      }
    }
    return best;
  }

  private static boolean hasWord(String text, String word) {
    return !word.isEmpty()
        && Pattern.compile("\\b" + Pattern.quote(word) + "\\b").matcher(text).find();
  }

  /** Stands for these problems among registration's own, so that it fails. */
  List<String> placeholder() {
    return new ArrayList<>(
        count == 0 ? Collections.emptyList() : Collections.singleton(file.toString()));
  }

  boolean has(int line) {
    return byLine.containsKey(line);
  }

  List<Map<String, Object>> toJson() {
    List<Map<String, Object>> all = new ArrayList<>();
    byLine.forEach(
        (line, texts) -> texts.forEach(text -> all.add(Json.object("line", line, "text", text))));
    return all;
  }

  /** A line for each, as compilers write them, below a heading that gets their number. */
  String describe(String ofOne, String ofSeveral) {
    List<Map<String, Object>> all = toJson();
    StringBuilder text =
        new StringBuilder(all.size() + " " + (all.size() == 1 ? ofOne : ofSeveral));
    for (Map<String, Object> problem : all.subList(0, Math.min(all.size(), MOST_SHOWN))) {
      Object line = problem.get("line");
      text.append("\n  " + file + (line.equals(0) ? "" : ":" + line) + ": " + problem.get("text"));
    }
    return text + (all.size() > MOST_SHOWN ? "\n  and " + (all.size() - MOST_SHOWN) + " more" : "");
  }
}
