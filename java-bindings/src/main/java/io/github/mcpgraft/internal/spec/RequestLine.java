package io.github.mcpgraft.internal.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.PathTemplate;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An endpoint as a team writes it: {@code POST /orders/{id}?method=close&note={note}}. */
public final class RequestLine {
  private static final Pattern FORM =
      Pattern.compile("(?i)\\s*(GET|POST|PUT|PATCH|DELETE)\\s+(/[^?#]*?)(?:\\?([^#]*?))?\\s*");

  public final String verb;
  public final PathTemplate path;

  /** The name and the value of each parameter. A value in braces is an input. */
  public final List<String[]> query = new ArrayList<>();

  /** It throws a {@link Misuse} if the text is no endpoint. */
  public RequestLine(String text) {
    Matcher parts = FORM.matcher(String.valueOf(text));
    if (!parts.matches()) {
      throw new Misuse(
          "\"%s\" is no endpoint. Give GET, POST, PUT, PATCH or DELETE and a path inside the"
              + " application, as in \"GET /orders/{id}\".",
          text);
    }
    verb = parts.group(1).toUpperCase(Locale.ROOT);
    path = new PathTemplate(parts.group(2));
    if (path.hasWildcard || path.toString().matches(".*(//|/\\.\\.?(/|$)|[;%\\\\]).*")) {
      throw new Misuse(
          "\"%s\" must name one plain path. Write it without wildcards, escapes, dots for a"
              + " folder or a semicolon.",
          text);
    }
    for (String pair : Objects.toString(parts.group(3), "").split("&")) {
      String[] halves = pair.split("=", 2);
      if (!pair.isEmpty()) {
        query.add(new String[] {decode(halves[0]), halves.length == 1 ? "" : decode(halves[1])});
      }
    }
  }

  private static String decode(String text) {
    try {
      return URLDecoder.decode(text, UTF_8.name());
    } catch (IOException | IllegalArgumentException malformed) {
      throw new Misuse("\"%s\" in its query has a bare %%. Write that as %%25.", text);
    }
  }

  /** The input that a value of the query stands for, or null. */
  public static String variableIn(String value) {
    return value.startsWith("{") && value.endsWith("}")
        ? value.substring(1, value.length() - 1)
        : null;
  }

  /** The variables of the path, and then those of the query. */
  public Set<String> variables() {
    Set<String> names = new LinkedHashSet<>(path.variables);
    query.stream().map(pair -> variableIn(pair[1])).filter(Objects::nonNull).forEach(names::add);
    return names;
  }

  @Override
  public String toString() {
    return verb + " " + path;
  }
}
