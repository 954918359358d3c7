package io.github.mcpgraft.internal.cli.scan;

import static io.github.mcpgraft.internal.cli.scan.JavaText.literal;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/** Writes the builder's lines for one candidate. */
final class ToolDraft {
  /** Registration warns above 40 characters, and a repeated name gets a number. */
  private static final int MAX_NAME = 37;

  private static final int MAX_PAGE_SIZE = 100;

  private final Host host;
  private final Shapes shapes;
  private final Comments comments;
  private final JavaText text;
  private final Set<String> names = new HashSet<>();

  ToolDraft(Host host, Shapes shapes, Comments comments, JavaText text) {
    this.host = host;
    this.shapes = shapes;
    this.comments = comments;
    this.text = text;
  }

  /** The lines of one statement, with the findings above it. */
  List<String> write(Candidate candidate, boolean on) {
    List<String> lines = new ArrayList<>();
    lines.add("// " + JavaText.comment(candidate.toString()));
    candidate.warnings.forEach(warning -> lines.add("//   " + JavaText.comment(warning)));
    if (!candidate.obstacles.isEmpty()) {
      lines.add("//   FIRST: " + JavaText.comment(String.join("; ", candidate.obstacles)) + ".");
    }
    String mark = on ? "" : "// ";
    lines.add(
        String.format(
            "%smcp.tool(%s, %s, %s, t -> t",
            mark, literal(nameOf(candidate)), objectOf(candidate, on), literal(candidate.name())));
    settingsOf(candidate).forEach(setting -> lines.add(mark + "    ." + setting));
    lines.add(lines.remove(lines.size() - 1) + ");");
    return lines;
  }

  private String nameOf(Candidate candidate) {
    String subject =
        candidate
            .beanType
            .getSimpleName()
            .replaceFirst("^I(?=[A-Z][a-z])", "")
            .replaceFirst("(?<=.)(Service|Manager|Facade|Biz)(Impl|Bean)?$", "");
    String words =
        (Names.separate(subject, "_") + "_" + Names.separate(candidate.name(), "_"))
            .replaceAll("\\W", "_");
    // The last words say most, as the first are a module's prefix.
    while (words.length() > MAX_NAME && words.contains("_")) {
      words = words.substring(words.indexOf('_') + 1);
    }
    String base = words.substring(0, Math.min(words.length(), MAX_NAME));
    String name = base;
    for (int i = 2; !names.add(name); i++) {
      name = base + "_" + i;
    }
    return name;
  }

  private String objectOf(Candidate candidate, boolean on) {
    return host.mount == Host.Mount.WAR && !host.spring
        ? "new " + typeOf(candidate.service, on) + "()"
        : "bean(" + typeOf(candidate.beanType, on) + ".class)";
  }

  /** A tool that is off names classes in full, so that it compiles once its comment marks go. */
  private String typeOf(Class<?> type, boolean on) {
    String name = type.getTypeName();
    return on ? text.use(name) : JavaText.comment(JavaText.sourceName(name));
  }

  private List<String> settingsOf(Candidate candidate) {
    List<String> settings = new ArrayList<>();
    settings.add("description(" + literal(describe(candidate)) + ")");
    if (candidate.overloaded) {
      List<String> types = new ArrayList<>();
      for (Class<?> type : candidate.method.method.getParameterTypes()) {
        types.add(typeOf(type, false) + ".class");
      }
      settings.add("parameterTypes(" + String.join(", ", types) + ")");
    }
    if (candidate.method.parameterTypes.stream().anyMatch(shapes::isBean)) {
      settings.add("inputs(" + JavaText.literals(inputsOf(candidate)) + ")");
    }
    for (int i = 0; i < candidate.method.parameterTypes.size(); i++) {
      String name = candidate.parameterNames.get(i);
      String rules =
          name == null || shapes.isBean(candidate.method.parameterTypes.get(i))
              ? ""
              : rulesOf(candidate, i);
      if (!rules.isEmpty()) {
        settings.add("input(" + literal(name) + ", in -> in" + rules + ")");
      }
    }
    candidate.authorities.forEach(name -> settings.add("requiresAuthority(" + literal(name) + ")"));
    settings.add((candidate.unpaged ? "paged()." : "") + candidate.effect + "()");
    return settings;
  }

  private String describe(Candidate candidate) {
    String comment = comments.ofMethod(candidate);
    if (comment != null) {
      return comment;
    }
    // A handler's summary tells of the whole request, so it fits only if this is its only handler.
    if (candidate.handlers.size() == 1 && candidate.handlers.get(0).summary() != null) {
      return candidate.handlers.get(0).summary();
    }
    String words = Names.separate(candidate.name(), " ");
    return candidate.beanType.getSimpleName() + ": " + words;
  }

  private List<String> inputsOf(Candidate candidate) {
    List<String> inputs = new ArrayList<>();
    for (int i = 0; i < candidate.method.parameterTypes.size(); i++) {
      JavaType type = candidate.method.parameterTypes.get(i);
      String prefix =
          candidate.method.parameterTypes.size() == 1 ? "" : candidate.parameterNames.get(i) + ".";
      if (shapes.isBean(type)) {
        inputs.addAll(
            shapes.inputsOf(type).stream().map(prefix::concat).collect(Collectors.toList()));
      } else {
        inputs.add(String.valueOf(candidate.parameterNames.get(i)));
      }
    }
    if (candidate.name().matches("(save|create|add|insert).*")) {
      // With an id, saving a new row overwrites another.
      inputs.removeIf(
          path -> path.matches("(.*\\.)?id") && !candidate.parameterNames.contains(path));
    }
    return inputs;
  }

  /** What the Javadoc says of a parameter, and what the controllers let their callers leave out. */
  private String rulesOf(Candidate candidate, int index) {
    String name = candidate.parameterNames.get(index);
    Class<?> type = candidate.method.parameterTypes.get(index).raw;
    String comment = comments.ofParameter(candidate, index);
    String rules = comment == null ? "" : ".description(" + literal(comment) + ")";
    String fallback = "";
    boolean optional = false;
    for (Handler handler : candidate.handlers) {
      Annotated marks = handler.parameter(name);
      fallback =
          fallback.isEmpty()
              ? Objects.toString(marks.text("RequestParam.defaultValue"), "")
              : fallback;
      optional |= marks.says(false, "RequestParam.required");
    }
    boolean size = Review.PAGE_SIZE.matcher(name).matches();
    if (size && shapes.isList(candidate.method.returnType) && Kind.boxed(type) == Integer.class) {
      boolean fits = fallback.matches("[1-9]\\d?");
      return rules
          + ".range(1, "
          + MAX_PAGE_SIZE
          + ").defaultValue("
          + (fits ? fallback : "20")
          + ")";
    }
    if (!fallback.isEmpty() && !fallback.contains("{")) {
      return rules + ".defaultValue(" + literal(fallback) + ")";
    }
    return optional && !type.isPrimitive() && !type.isArray() ? rules + ".optional()" : rules;
  }
}
