package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Reflect;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Follows a search's bean down to its statement, to find the properties that narrow the result. An
 * entity often doubles as the filter, and most of its properties are then ignored in silence.
 */
final class SearchFilters {
  private final Application application;
  private final Shapes shapes;
  private final JavaType bean;
  private final Set<String> descriptors = new HashSet<>();
  private final Set<MethodNode> seen = new HashSet<>();
  private final Set<String> read = new LinkedHashSet<>();

  /** What the code sets itself, or splices into SQL. */
  private final Set<String> closed = new HashSet<>();

  private final Set<String> texts = new HashSet<>();
  private boolean reachesStatement;

  /** Whether it goes to code that cannot be followed, as to a query by example. */
  private boolean escapes;

  private SearchFilters(Application application, Shapes shapes, JavaType bean) {
    this.application = application;
    this.shapes = shapes;
    this.bean = bean;
    Reflect.supertypes(bean.raw).stream()
        .filter(application::isOwn)
        .forEach(it -> descriptors.add(Type.getDescriptor(it)));
  }

  /** The paths inside one parameter that a caller should be offered. */
  static List<String> of(
      Application application, Shapes shapes, Candidate candidate, int parameter) {
    SearchFilters filters =
        new SearchFilters(application, shapes, candidate.method.parameterTypes.get(parameter));
    Statements.Statement own =
        application.statements().of(candidate.method.owner, candidate.name());
    if (own != null) {
      filters.add(own, candidate.code, parameter);
    } else {
      filters.follow(candidate.code, parameter);
    }
    return filters.offered();
  }

  /** Whether a single value goes by its name to statements that all leave it unread. */
  static boolean ignores(Application application, Candidate candidate, String name) {
    List<Statements.Statement> given = new ArrayList<>();
    BiConsumer<Statements.Statement, MethodNode> note =
        (statement, declaration) -> {
          int count = Type.getArgumentTypes(declaration.desc).length;
          if (statement != null
              && IntStream.range(0, count).anyMatch(i -> name.equals(paramName(declaration, i)))) {
            given.add(statement);
          }
        };
    note.accept(
        application.statements().of(candidate.method.owner, candidate.name()), candidate.code);
    application
        .graph
        .callsFrom(candidate.code)
        .forEach(
            call ->
                application
                    .graph
                    .targetsOf(call)
                    .forEach(target -> note.accept(application.statements().of(call), target)));
    return !given.isEmpty()
        && given.stream()
            .flatMap(it -> Stream.concat(it.read.stream(), it.spliced.stream()))
            .noneMatch(
                path ->
                    path.split("\\.")[0].matches(
                        Pattern.quote(name) + "|(param|arg)?\\d+|_parameter"));
  }

  private void follow(MethodNode method, int parameter) {
    if (!seen.add(method)) {
      return;
    }
    texts.addAll(Constants.textsIn(method));
    escapes |= method.instructions.size() == 0 && seen.size() == 1;
    if (!noteAccesses(method, Code.slotOf(method, parameter))) {
      return;
    }
    boolean isFollowed = false;
    for (MethodInsnNode call : application.graph.callsIn(method)) {
      Type[] arguments = Type.getArgumentTypes(call.desc);
      Statements.Statement statement = application.statements().of(call);
      for (int i = 0; i < arguments.length; i++) {
        // A generic mapper takes its entity as an Object.
        boolean mayBeIt =
            descriptors.contains(arguments[i].getDescriptor())
                || (statement != null && arguments[i].getClassName().equals("java.lang.Object"));
        for (MethodNode target :
            mayBeIt ? application.graph.targetsOf(call) : Collections.<MethodNode>emptyList()) {
          if (statement != null) {
            add(statement, target, i);
          } else if (target.instructions.size() > 0) {
            follow(target, i);
          }
          isFollowed |= statement != null || target.instructions.size() > 0;
        }
      }
    }
    escapes |= !isFollowed;
  }

  /**
   * Notes the getters and setters that are called on it, and tells whether it is also passed on.
   */
  private boolean noteAccesses(MethodNode method, int slot) {
    boolean isPassed = false;
    for (AbstractInsnNode step : method.instructions) {
      if (step.getOpcode() == Opcodes.ALOAD && ((VarInsnNode) step).var == slot) {
        AbstractInsnNode use = Code.next(step);
        String property = Code.propertyRead(use, descriptors);
        if (property != null) {
          read.add(property);
        } else {
          isPassed |= use.getOpcode() != Opcodes.IFNULL && use.getOpcode() != Opcodes.IFNONNULL;
        }
      } else if (step instanceof MethodInsnNode) {
        MethodInsnNode call = (MethodInsnNode) step;
        if (call.name.matches("set[A-Z].*")
            && descriptors.contains("L" + call.owner + ";")
            && isUnconditional(call)) {
          closed.add(Names.fold(call.name.substring(3)));
        }
      }
    }
    return isPassed;
  }

  /** A value that is set after a test may be only a default. */
  private static boolean isUnconditional(AbstractInsnNode call) {
    AbstractInsnNode step = call;
    while (step != null && !(step instanceof JumpInsnNode)) {
      step = step.getPrevious();
    }
    return step == null;
  }

  private void add(Statements.Statement statement, MethodNode declaration, int parameter) {
    reachesStatement = true;
    String name = paramName(declaration, parameter);
    boolean isNamed = name != null || Type.getArgumentTypes(declaration.desc).length > 1;
    String prefix =
        !isNamed
            ? "(_parameter\\.)?"
            : "("
                + (name == null ? "\\w+" : Pattern.quote(name))
                + "|param"
                + (parameter + 1)
                + ")\\.";
    statement.read.stream()
        .filter(path -> path.matches(prefix + ".+"))
        .forEach(path -> read.add(path.replaceFirst(prefix, "")));
    statement.spliced.forEach(path -> closed.add(Names.fold(path.replaceFirst("^" + prefix, ""))));
  }

  private static String paramName(MethodNode declaration, int parameter) {
    List<AnnotationNode>[] marks = declaration.visibleParameterAnnotations;
    return marks == null || parameter >= marks.length || marks[parameter] == null
        ? null
        : marks[parameter].stream()
            .filter(mark -> mark.desc.endsWith("/Param;") && mark.values != null)
            .map(mark -> mark.values.get(1).toString())
            .findAny()
            .orElse(null);
  }

  private List<String> offered() {
    // A statement shows whether it splices a value, so there the name need not be judged.
    List<String> plain = reachesStatement ? shapes.plainInputsOf(bean) : shapes.inputsOf(bean);
    Set<String> offered =
        new LinkedHashSet<>(escapes && !reachesStatement ? plain : Collections.emptyList());
    for (String path : read) {
      String[] steps = path.split("\\.");
      String property =
          plain.stream()
              .filter(it -> Names.fold(it).equals(Names.fold(steps[0])))
              .findAny()
              .orElse(null);
      if (property != null) {
        offered.add(property);
      } else if (steps.length == 2
          && !texts.contains(steps[1])
          && shapes.isNestedInput(bean, steps[0], steps[1])) {
        // A key that the code names is one that it puts in the map, such as the user's id.
        offered.add(path);
      }
    }
    offered.removeIf(path -> closed.contains(Names.fold(path)));
    return new ArrayList<>(offered);
  }
}
