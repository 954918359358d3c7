package io.github.mcpgraft.internal.model;

import java.util.Collection;
import java.util.Locale;
import java.util.regex.Pattern;

/** Rules about the names of properties. */
public final class Names {
  private static final Pattern IDENTIFIER =
      Pattern.compile("(?i:(.*_)?(id|uid)s?|(?!page_).*_no)|.*[a-z0-9](I[dD]s?|Uid|(?<!page)No)");
  private static final int MOST_LISTED = 12;

  private Names() {}

  /** The form in which {@code userName}, {@code user_name} and {@code USER_NAME} are one name. */
  public static String fold(String name) {
    StringBuilder folded = new StringBuilder(name.length());
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c != '_' && c != '-') {
        folded.append(Character.toLowerCase(c));
      }
    }
    return folded.toString();
  }

  /** Whether a number of this name identifies something, and is not a quantity. */
  public static boolean isIdentifier(String name) {
    return IDENTIFIER.matcher(name).matches();
  }

  /** {@code userName} as {@code user_name}, with this separator. */
  public static String separate(String name, String separator) {
    return name.replaceAll("(?<=[^A-Z_])(?=[A-Z])", separator).toLowerCase(Locale.ROOT);
  }

  /** A sentence that offers the nearest of these names, or else lists them. */
  public static String suggest(String wrong, Collection<String> names) {
    String target = fold(wrong);
    String nearest = null;
    int least = target.length() / 3 + 2;
    for (String name : names) {
      String folded = fold(name);
      int distance = distance(target, folded);
      if (folded.contains(target)) {
        distance = Math.min(distance, 1);
      }
      if (distance < least) {
        least = distance;
        nearest = name;
      }
    }
    if (nearest != null) {
      return "Did you mean \"" + nearest + "\"?";
    }
    return names.isEmpty() ? "It has none." : "It has: " + list(names) + ".";
  }

  /** The first few names, separated by commas. */
  public static String list(Collection<String> names) {
    StringBuilder text = new StringBuilder();
    int listed = 0;
    for (String name : names) {
      if (listed++ == MOST_LISTED) {
        return text + " and " + (names.size() - MOST_LISTED) + " more";
      }
      text.append(listed == 1 ? "" : ", ").append(name);
    }
    return text.toString();
  }

  private static int distance(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replaced = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replaced, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }
}
