package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Names;
import java.lang.reflect.Modifier;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.tree.MethodNode;

/** Decides what a candidate does, what speaks against it, and how good a tool it would make. */
final class Review {
  static final Pattern PAGE_SIZE =
      Pattern.compile(
          "(?i)(page_?|per_?page_?)?size|per_?page|limit|rows|max_?(results|rows|count)");
  static final Pattern PAGE_NUMBER =
      Pattern.compile("(?i)page_?(num|number|no|index)?|(current|cur)_?page");

  /** Text of such a name tends to be spliced into SQL. */
  static final Pattern SQL_FRAGMENT =
      Pattern.compile(
          "(?i).*(order_?by|sort|sql|clause|column|data_?scope).*|order|table(_?name)?");

  private final Application application;
  private final Host host;
  private final Shapes shapes;
  private final Effects effects;
  private final boolean hasHandlers;

  Review(Application application, Host host, Shapes shapes, boolean hasHandlers) {
    this.application = application;
    this.host = host;
    this.shapes = shapes;
    this.hasHandlers = hasHandlers;
    effects = new Effects(application);
  }

  void judge(Candidate candidate) {
    judgeEffect(candidate);
    judgeService(candidate);
    judgeGuards(candidate);
    for (int i = 0; i < candidate.method.parameterTypes.size(); i++) {
      judgeParameter(
          candidate, candidate.parameterNames.get(i), candidate.method.parameterTypes.get(i));
    }
    judgeResult(candidate);
  }

  private void judgeEffect(Candidate candidate) {
    String name = candidate.name();
    boolean declaredRead = candidate.method.annotations().says(true, "Transactional.readOnly");
    boolean reads =
        candidate.method.returnType.raw != void.class
            && (declaredRead || Effects.soundsLikeRead(name));
    String write = reads ? effects.writeIn(candidate.code) : null;
    if (write != null) {
      candidate.warnings.add("WRITES: it sounds like a read, but reaches " + write + ".");
    }
    candidate.effect =
        reads && write == null
            ? "readOnly"
            : Effects.soundsDestructive(name) ? "destructive" : "writes";
  }

  private void judgeService(Candidate candidate) {
    Class<?> service = candidate.service;
    Annotated marks = Shapes.marksOf(service);
    if (host.mount != Host.Mount.OWN_PORT && host.spring) {
      if (!marks.has("Service", "Component", "Named") && !application.isXmlBean(service)) {
        candidate.obstacles.add(
            "no annotation or XML makes " + service.getSimpleName() + " a bean");
      } else if (!Shapes.named(marks, "Profile|Conditional\\w*").isEmpty()
          || application.implementationsOf(candidate.beanType).size() > 1) {
        candidate.obstacles.add("there may be no bean of this type, or several");
      }
    } else if (host.mount == Host.Mount.WAR) {
      MethodNode constructor = Code.among(application.code(service), "<init>", "()V");
      if (constructor == null
          || !Modifier.isPublic(constructor.access & service.getModifiers())
          || marks.has("Stateless", "Named")) {
        candidate.obstacles.add("pass the application's own " + service.getSimpleName());
      }
    }
  }

  private void judgeGuards(Candidate candidate) {
    if (candidate.handlers.isEmpty()) {
      if (hasHandlers && candidate.reads()) {
        candidate.obstacles.add(
            "no controller calls it, so it may never have been meant for users");
      }
      return;
    }
    candidate.score += Math.min(candidate.handlers.size(), 2);
    Set<String> places = new LinkedHashSet<>();
    for (Handler handler : candidate.handlers) {
      places.add(handler.place);
      if (!handler.guards.isEmpty()) {
        candidate.warnings.add(
            "SKIPS: " + String.join(" and ", handler.guards) + ", at " + handler.place + ".");
        candidate.score -= 3;
        if (handler.authorities != null) {
          candidate.authorities.addAll(handler.authorities);
        } else {
          candidate.obstacles.add(
              "put the check that it skips on the tool, or expose the controller");
        }
      }
    }
    if (!host.urlGuards.isEmpty()) {
      candidate.warnings.add(
          "SKIPS: " + host.urlGuards.get(0) + " for " + Names.list(places) + ".");
    }
  }

  private void judgeParameter(Candidate candidate, String name, JavaType type) {
    if (name == null) {
      candidate.obstacles.add("a parameter has no name; compile with -g or -parameters");
    } else if (shapes.isSecret(name, type)) {
      candidate.obstacles.add("it takes a secret, " + name);
    } else if (type.raw == String.class && SQL_FRAGMENT.matcher(name).matches()) {
      candidate.obstacles.add(name + " may be spliced into SQL; fix it, or list its values");
    } else if (shapes.isBean(type) ? shapes.inputsOf(type).isEmpty() : !shapes.isPlain(type)) {
      candidate.obstacles.add("say what a caller may put in " + type + " " + name);
    }
  }

  private void judgeResult(Candidate candidate) {
    JavaType result = candidate.method.returnType;
    Set<String> secrets = shapes.secretsIn(result);
    if (!secrets.isEmpty()) {
      candidate.warnings.add(
          "SECRETS: reaches "
              + Names.list(secrets)
              + ". They are left out; list the rest in outputs(...).");
      candidate.score -= 4;
    }
    if (shapes.isEnvelope(result)) {
      candidate.obstacles.add(
          "declare how " + result.raw.getSimpleName() + " tells failure, with envelope(...)");
    } else if (candidate.reads() && !shapes.isKnownData(result)) {
      candidate.obstacles.add("what " + result + " holds cannot be seen from here");
    } else if (shapes.isPlain(result) && shapes.isSecret(candidate.name(), result)) {
      candidate.obstacles.add("its name says that it returns a secret");
    }
    if (!candidate.reads()) {
      return;
    }
    candidate.score += shapes.isPlain(result) ? 0 : 2;
    // A search is where a model begins, as it knows no ids yet.
    candidate.score +=
        shapes.isList(result)
                && candidate.method.parameterTypes.stream()
                    .anyMatch(t -> t.raw == String.class || shapes.isBean(t))
            ? 2
            : 0;
    candidate.unpaged =
        shapes.isList(result)
            && inputNames(candidate).stream()
                .noneMatch(
                    name ->
                        PAGE_SIZE.matcher(name).matches() || PAGE_NUMBER.matcher(name).matches());
    if (candidate.unpaged) {
      candidate.warnings.add(
          "UNPAGED: paged() cuts the answer, but the method still loads every row.");
      candidate.score -= 1;
    }
  }

  private List<String> inputNames(Candidate candidate) {
    List<String> names =
        candidate.parameterNames.stream().map(String::valueOf).collect(Collectors.toList());
    candidate.method.parameterTypes.stream()
        .filter(shapes::isBean)
        .forEach(
            type -> shapes.propertiesOf(type).forEach(property -> names.add(property.javaName)));
    return names;
  }
}
