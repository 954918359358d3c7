package io.github.mcpgraft.internal.cli.scan;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.toolfile.TextValues;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.tree.MethodNode;

/** Writes the entry for one candidate. */
final class ToolDraft {
  private static final int MAX_PAGE_SIZE = 100;

  private final Application application;
  private final Shapes shapes;
  private final Envelopes envelopes;
  private final Comments comments;
  private final Wording wording;

  ToolDraft(Application application, Shapes shapes, Envelopes envelopes, Comments comments) {
    this.application = application;
    this.shapes = shapes;
    this.envelopes = envelopes;
    this.comments = comments;
    wording = new Wording(comments);
  }

  List<String> write(Candidate candidate) {
    List<String> keys = new ArrayList<>();
    candidate.warnings.forEach(warning -> keys.add("# " + YamlText.comment(warning)));
    if (candidate.isEndpoint()) {
      boolean isGet =
          candidate.reads()
              && IntStream.range(0, candidate.parameterNames.size())
                  .noneMatch(i -> candidate.method.annotations(i).has("RequestBody"));
      String verb = candidate.verb != null ? candidate.verb : isGet ? "GET" : "POST";
      // A mapping's own placeholders are the application's properties, which the file can read too.
      keys.add("endpoint: " + YamlText.withVariables(verb + " " + candidate.path));
    } else {
      keys.add("bean: " + YamlText.value(candidate.beanType.getName()));
      keys.add("method: " + YamlText.value(candidate.name()));
    }
    if (candidate.overloaded) {
      keys.add(
          "parameter-types: "
              + YamlText.list(
                  Stream.of(candidate.method.method.getParameterTypes())
                      .map(YamlText::nameOf)
                      .collect(toList())));
    }
    keys.add("description: " + YamlText.value(wording.describe(candidate)));
    keys.add(TextValues.kebab(candidate.effect.toString()) + ": true");
    List<String> page =
        candidate.isEndpoint() && candidate.reads() ? pageParameters(candidate) : null;
    addInputs(candidate, page == null ? Collections.emptyList() : page, keys);
    addResult(candidate, page, keys);
    if (candidate.loadFirst != null) {
      keys.add("load-first: " + YamlText.withVariables("GET " + candidate.loadFirst.path));
    }
    if (!candidate.authorities.isEmpty()) {
      keys.add("requires-authority: " + YamlText.list(candidate.authorities));
    }
    if (!candidate.isOn()) {
      keys.add(
          "enabled: false"
              + (candidate.obstacles.isEmpty()
                  ? ""
                  : " # FIRST: " + YamlText.comment(String.join("; ", candidate.obstacles)) + "."));
    }
    keys.replaceAll(line -> "    " + line);
    keys.addAll(0, Arrays.asList("", "  " + YamlText.value(wording.nameOf(candidate)) + ":"));
    return keys;
  }

  private void addInputs(Candidate candidate, List<String> page, List<String> keys) {
    List<String> inputs = new ArrayList<>();
    List<String> ignored = new ArrayList<>();
    Map<String, String> rules = new LinkedHashMap<>();
    boolean takesBean = false;
    for (int i = 0; i < candidate.parameterNames.size(); i++) {
      JavaType type = candidate.method.parameterTypes.get(i);
      String name = nameOf(candidate, i);
      if (name == null) {
        continue;
      } else if (shapes.isBean(type)) {
        takesBean = true;
        String prefix =
            candidate.isEndpoint() || candidate.parameterNames.size() == 1 ? "" : name + ".";
        for (String path : propertiesOf(candidate, i)) {
          inputs.add(prefix + path);
          if (path.contains(".") && candidate.isEndpoint()) {
            rules.put(path, "lifted: true");
          }
        }
      } else if (candidate.reads()
          && mayBeLeftOut(candidate, i)
          && SearchFilters.ignores(application, candidate, name)) {
        ignored.add(name);
      } else {
        inputs.add(name);
        rules.put(name, rulesOf(candidate, i));
      }
    }
    inputs.removeAll(page);
    rules.keySet().retainAll(inputs);
    rules.values().removeIf(String::isEmpty);
    if (!ignored.isEmpty()) {
      keys.add("# Its statement never reads " + YamlText.comment(Names.list(ignored)) + ".");
    }
    if (takesBean || (candidate.isEndpoint() && !ignored.isEmpty())) {
      keys.add("inputs: " + YamlText.list(new LinkedHashSet<>(inputs)));
    }
    if (!candidate.isEndpoint() && !ignored.isEmpty()) {
      keys.add(
          "fixed: "
              + ignored.stream()
                  .map(it -> YamlText.value(it) + ": null")
                  .collect(joining(", ", "{", "}")));
    }
    if (!rules.isEmpty()) {
      keys.add("input:");
      rules.forEach((path, rule) -> keys.add("  " + YamlText.value(path) + ": {" + rule + "}"));
    }
  }

  private static boolean mayBeLeftOut(Candidate candidate, int index) {
    Annotated marks = candidate.method.annotations(index);
    boolean isRequired =
        marks.has("PathVariable", "PathParam", "RequestParam")
            && !marks.says(false, "RequestParam.required")
            && marks.values("RequestParam.defaultValue").isEmpty();
    return !isRequired && !candidate.method.parameterTypes.get(index).raw.isPrimitive();
  }

  /** The name under which callers send a parameter; null for one that is the host's to fill. */
  private String nameOf(Candidate candidate, int index) {
    Annotated marks = candidate.method.annotations(index);
    if (!candidate.isEndpoint()) {
      return candidate.parameterNames.get(index);
    }
    JavaType type = candidate.method.parameterTypes.get(index);
    boolean isFile = type.toString().matches(".*\\b(MultipartFile|Part)\\b.*");
    boolean isHosts =
        !Shapes.named(
                    marks,
                    "RequestHeader|CookieValue|\\w+Attribute(?<!ModelAttribute)|Context|(Header|Cookie)Param|\\w*(Principal|User|Member)(Id|Info)?")
                .isEmpty()
            || Review.isPrincipal(type.raw)
            || !(isFile || shapes.isBean(type) || shapes.isPlain(type) || marks.has("RequestBody"));
    String named =
        marks.text(
            Stream.of(
                    "RequestParam",
                    "PathVariable",
                    "RequestPart",
                    "QueryParam",
                    "PathParam",
                    "FormParam")
                .flatMap(mark -> Stream.of(mark + ".value", mark + ".name"))
                .toArray(String[]::new));
    String name =
        named != null
            ? named
            : Objects.toString(
                candidate.parameterNames.get(index), shapes.isBean(type) ? "body" : null);
    boolean isUnusedVariable = marks.has("PathVariable") && !candidate.path.contains("{" + name);
    return isHosts || isUnusedVariable ? null : name;
  }

  private List<String> propertiesOf(Candidate candidate, int index) {
    List<String> paths =
        candidate.reads()
            ? SearchFilters.of(application, shapes, candidate, index)
            : candidate.isEndpoint()
                ? shapes.plainInputsOf(candidate.method.parameterTypes.get(index))
                : shapes.inputsOf(candidate.method.parameterTypes.get(index));
    if (!candidate.reads()) {
      paths.removeIf(
          path -> path.matches("(create|update|modif)\\w*(By|Time|At|Date)|delFlag|deleted"));
    }
    if (candidate.name().matches("(save|create|add|insert).*")) {
      // With an id, saving a new row overwrites another.
      paths.remove("id");
    }
    if (!candidate.isEndpoint()) {
      paths.removeIf(path -> Review.USER.matcher(path).matches());
    } else if (!candidate.method.annotations(index).has("RequestBody")
        && !candidate.method.annotations().has("GET", "POST", "PUT", "PATCH")) {
      // Spring MVC binds a query or a form through setters alone.
      Set<String> methods =
          Stream.of(candidate.method.parameterTypes.get(index).raw.getMethods())
              .map(it -> Names.fold(it.getName()))
              .collect(Collectors.toSet());
      paths.removeIf(path -> !path.contains(".") && !methods.contains("set" + Names.fold(path)));
    }
    return paths;
  }

  /** What the Javadoc says of a parameter, and what the controllers let their callers leave out. */
  private String rulesOf(Candidate candidate, int index) {
    String name = candidate.parameterNames.get(index);
    Class<?> type = candidate.method.parameterTypes.get(index).raw;
    String comment = comments.ofParameter(candidate, index);
    List<String> rules = new ArrayList<>();
    if (comment != null) {
      rules.add("description: " + YamlText.value(comment));
    }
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
    boolean isSize = !candidate.isEndpoint() && Review.PAGE_SIZE.matcher(name).matches();
    if (isSize && shapes.isList(candidate.method.returnType) && Kind.boxed(type) == Integer.class) {
      rules.add(
          "range: [1, "
              + MAX_PAGE_SIZE
              + "], default-value: "
              + (fallback.matches("[1-9]\\d?") ? fallback : "20"));
    } else if (!fallback.isEmpty() && !fallback.contains("{")) {
      rules.add("default-value: " + YamlText.value(fallback));
    } else if (optional && !type.isPrimitive() && !type.isArray()) {
      rules.add("optional: true");
    }
    return String.join(", ", rules);
  }

  private void addResult(Candidate candidate, List<String> page, List<String> keys) {
    JavaType result = candidate.method.returnType;
    JavaType payload = envelopes.payloadOf(result);
    if (page != null) {
      keys.add("paged-by-request: " + YamlText.list(page));
    } else if (candidate.reads()
        && shapes.isList(payload)
        && !envelopes.isPage(result)
        && namesIn(candidate).noneMatch(Review::isAboutPages)) {
      keys.add("paged: true # UNPAGED: this cuts the answer, but every row is still loaded.");
    }
    JavaType row = shapes.rowOf(payload);
    if (candidate.isRepository && shapes.isBean(row)) {
      keys.add("outputs: " + YamlText.list(shapes.columnsOf(row)));
    }
  }

  /** The names of its parameters, and of its beans' properties. */
  private Stream<String> namesIn(Candidate candidate) {
    return IntStream.range(0, candidate.parameterNames.size())
        .boxed()
        .flatMap(
            i -> {
              JavaType type = candidate.method.parameterTypes.get(i);
              return shapes.isBean(type)
                  ? shapes.propertiesOf(type).stream().map(it -> it.javaName)
                  : Stream.of(
                      type.raw.getSimpleName().equals("Pageable")
                          ? "page"
                          : String.valueOf(nameOf(candidate, i)));
            });
  }

  /** The HTTP parameters for a page's number and size, where PageHelper counts from 1; or null. */
  private List<String> pageParameters(Candidate candidate) {
    CallGraph graph = application.graph;
    if (graph
        .callsFrom(candidate.code)
        .noneMatch(call -> call.name.equals("startPage") && call.owner.contains("pagehelper"))) {
      return null;
    }
    List<String> names = namesIn(candidate).collect(toList());
    for (MethodNode method : graph.from(candidate.code)) {
      if (graph.callsIn(method).stream().anyMatch(call -> call.name.startsWith("getParameter"))) {
        names.addAll(Constants.textsIn(method));
      }
    }
    List<String> page = new ArrayList<>();
    Stream.of(Review.PAGE_NUMBER, Review.PAGE_SIZE)
        .forEach(
            pattern ->
                names.stream()
                    .filter(it -> pattern.matcher(it).matches())
                    .findFirst()
                    .ifPresent(page::add));
    return page.size() == 2 ? page : null;
  }
}
