package io.github.mcpgraft.internal.model;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A path with variables, as Spring MVC and JAX-RS write one: {@code /orders/{id:\d+}}. */
public final class PathTemplate {
  /** The text before, between and after the variables. */
  public final List<String> literals = new ArrayList<>();

  public final List<String> variables = new ArrayList<>();
  public final boolean hasWildcard;

  /** Of two templates that fit a path, a framework takes the one with more of this. */
  public final int specificity;

  /** For each variable, the expression that it must match, or null. */
  private final List<String> constraints = new ArrayList<>();

  private final String text;
  private Pattern loose;
  private Pattern strict;

  public PathTemplate(String text) {
    this.text = text;
    int from = 0;
    int depth = 0;
    for (int i = 0; i < text.length(); i++) {
      if (text.charAt(i) == '{' && depth++ == 0) {
        literals.add(text.substring(from, i));
        from = i + 1;
      } else if (text.charAt(i) == '}' && --depth == 0) {
        String[] halves = text.substring(from, i).split(":", 2);
        variables.add(halves[0].trim().replace("*", ""));
        constraints.add(halves.length == 1 ? null : halves[1].trim());
        from = i + 1;
      }
    }
    if (depth != 0 || variables.contains("")) {
      throw new Misuse("%s has a brace without its partner, or a variable without a name.", text);
    }
    literals.add(text.substring(from));
    String fixed = String.join("", literals);
    hasWildcard = fixed.contains("*");
    int constrained = constraints.stream().anyMatch(Objects::nonNull) ? 1 : 0;
    specificity = hasWildcard ? fixed.length() - Short.MAX_VALUE : 2 * fixed.length() + constrained;
  }

  /**
   * What stands for each variable in another path, which may have variables of its own; null if the
   * path does not fit.
   */
  public List<String> match(String path) {
    String start = literals.get(0);
    int known = hasWildcard && start.contains("*") ? start.indexOf('*') : start.length();
    if (!path.regionMatches(0, start, 0, Math.max(0, known - 1))) {
      return null;
    }
    loose = loose == null ? compile(false) : loose;
    Matcher found = loose.matcher(path);
    if (!found.matches()) {
      return null;
    }
    List<String> values = new ArrayList<>();
    for (int i = 1; i <= variables.size(); i++) {
      values.add(found.group(i));
    }
    return path.contains("{") || fits(path) ? values : null;
  }

  /** Whether a request for this path would be the template's. */
  public boolean fits(String path) {
    strict = strict == null ? compile(true) : strict;
    return strict.matcher(path).matches();
  }

  private Pattern compile(boolean constrains) {
    StringBuilder regex = new StringBuilder();
    for (int i = 0; i < literals.size(); i++) {
      boolean last = i == variables.size();
      String literal = last ? literals.get(i).replaceFirst("/$", "") : literals.get(i);
      regex.append(
          Pattern.quote(literal).replace("/**", "\\E(?:/.+)?\\Q").replace("*", "\\E[^/]*\\Q"));
      String constraint = last || !constrains ? null : constraints.get(i);
      regex.append(last ? "/?" : "(" + Objects.toString(constraint, "[^/]+") + ")");
    }
    return Pattern.compile(regex.toString());
  }

  /** The same between a servlet's prefix and its ending. */
  public PathTemplate within(String before, String after) {
    return new PathTemplate(before + text + after);
  }

  /** The path with this text in place of each variable. */
  public String fill(UnaryOperator<String> values) {
    StringBuilder path = new StringBuilder(literals.get(0));
    for (int i = 0; i < variables.size(); i++) {
      path.append(values.apply(variables.get(i))).append(literals.get(i + 1));
    }
    return path.toString();
  }

  /** Without the variables' expressions. */
  @Override
  public String toString() {
    return fill(name -> "{" + name + "}");
  }
}
