package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.render.Secrets;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.Collections;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Names and describes the tools. */
final class Wording {
  /** Registration warns above 40 characters, and a repeated name gets a number. */
  private static final int MAX_NAME = 37;

  private static final String[] LOG_TEXTS = {
    "title", "value", "description", "desc", "name", "module"
  };

  private final Comments comments;
  private final Set<String> names = new HashSet<>();

  Wording(Comments comments) {
    this.comments = comments;
  }

  /** The first of these attributes in the application's own annotation for its log, or null. */
  static String logged(Annotated marks, String... attributes) {
    for (Annotation mark :
        Shapes.named(marks, "\\w*Log(ger|Record|Annotation)?|Audit\\w*").toArray()) {
      String name = mark.annotationType().getSimpleName();
      String text =
          marks.text(Stream.of(attributes).map(it -> name + "." + it).toArray(String[]::new));
      if (text != null) {
        return text;
      }
    }
    return null;
  }

  String nameOf(Candidate candidate) {
    String subject =
        candidate.isEndpoint()
            ? candidate.path.replaceAll(
                "\\$?\\{[^/]*|\\.(do|action|html?)\\b|\\?\\w+=|^/api(/v\\d+)?\\b", "/")
            : subjectOf(candidate.beanType);
    boolean saysAll =
        candidate.isEndpoint() && !candidate.isAtRoot && !names.contains(shortened(subject));
    String base =
        shortened(
            saysAll || subject.endsWith("/" + candidate.name())
                ? subject
                : subject + "/" + candidate.name());
    String name = base;
    for (int i = 2; !names.add(name); i++) {
      name = base + "_" + i;
    }
    return name;
  }

  private static String subjectOf(Class<?> type) {
    return type.getSimpleName()
        .replaceFirst("^I(?=[A-Z][a-z])", "")
        .replaceFirst("(?<=.)(Service|Manager|Facade|Biz|Controller|Resource)(Impl|Bean)?$", "");
  }

  private static String shortened(String text) {
    String words = Names.separate(text, "_").replaceAll("[\\W_]+", "_").replaceAll("^_|_$", "");
    // The last words say most, as the first are a module's prefix.
    while (words.length() > MAX_NAME && words.contains("_")) {
      words = words.substring(words.indexOf('_') + 1);
    }
    return words.isEmpty() ? "tool" : words.substring(0, Math.min(words.length(), MAX_NAME));
  }

  String describe(Candidate candidate) {
    String own = comments.ofMethod(candidate);
    own = own != null ? own : summaryOf(candidate.method);
    // A handler's summary tells of the whole request, so it fits only if this is its only handler.
    if (own == null && candidate.handlers.size() == 1) {
      own = summaryOf(candidate.handlers.get(0).method);
    }
    if (own != null) {
      return Secrets.scrub(own);
    }
    Class<?> owner = candidate.isEndpoint() ? candidate.method.owner : candidate.beanType;
    String title = logged(candidate.method.annotations(), LOG_TEXTS);
    title = title != null ? title : titleOf(owner);
    String last =
        candidate.isEndpoint() && !candidate.isAtRoot
            ? candidate.path.replaceAll("/\\{[^/]*|[.?].*", "").replaceFirst(".*/", "")
            : "";
    String action = last.length() > candidate.name().length() ? last : candidate.name();
    String words = Names.separate(subjectOf(owner), " ") + ": " + Names.separate(action, " ");
    String keys = String.join(" ", Writes.variablesOf(candidate));
    return Secrets.scrub(
        (title == null ? "" : title + " - ")
            + words
            + (keys.isEmpty() ? "" : ", by " + keys.replace(" ", " and ")));
  }

  private static String summaryOf(HostMethod method) {
    return method
        .annotations()
        .text("ApiOperation.value", "Operation.summary", "Operation.description");
  }

  /**
   * What Swagger calls a controller, or what its writes are logged under. Reads are seldom logged.
   */
  private static String titleOf(Class<?> owner) {
    String tag =
        Annotated.ofClass(owner).text("Api.description", "Tag.name", "Api.tags", "Api.value");
    Map<String, Integer> titles = new TreeMap<>();
    for (Method method : owner.getDeclaredMethods()) {
      String title =
          logged(new Annotated().add(method.getDeclaredAnnotations()), "title", "module");
      if (title != null) {
        titles.merge(title, 1, Integer::sum);
      }
    }
    return tag != null || titles.isEmpty()
        ? tag
        : Collections.max(titles.entrySet(), Map.Entry.comparingByValue()).getKey();
  }
}
