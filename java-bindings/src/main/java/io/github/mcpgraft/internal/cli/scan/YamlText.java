package io.github.mcpgraft.internal.cli.scan;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.regex.Pattern;

/** Writes text from the scanned files into the draft, where it must stay text. */
final class YamlText {
  private static final Pattern PLAIN =
      Pattern.compile("[\\p{L}/][\\p{L}\\p{N}_./$-]*+(?: [\\p{L}\\p{N}_./()-]++)*+");
  private static final Pattern KEYWORD = Pattern.compile("(?i)true|false|yes|no|on|off|null|y|n");

  private YamlText() {}

  static String comment(String text) {
    return text.replaceAll("[\\p{C}\\p{Zl}\\p{Zp}\ufffd]+", " ");
  }

  /** A scalar in which nothing is taken for a variable. */
  static String value(String text) {
    return withVariables(text.replace("${", "$${"));
  }

  static String withVariables(String text) {
    boolean isPlain =
        text.length() < 200 && PLAIN.matcher(text).matches() && !KEYWORD.matcher(text).matches();
    return isPlain || text.matches("0|[1-9]\\d{0,8}")
        ? text
        : "'" + comment(text).replace("'", "''") + "'";
  }

  static String list(Collection<String> texts) {
    return texts.stream().map(YamlText::value).collect(joining(", ", "[", "]"));
  }

  /** A class's name as the application has it. */
  static String nameOf(Class<?> type) {
    return type.getTypeName().replace(OutlineLoader.STAND_IN.replace('/', '.'), "");
  }
}
