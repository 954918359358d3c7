package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.render.Envelope;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TypeInsnNode;

/**
 * Drafts the declarations of the classes that wrap results: by a code and a message, or as a page.
 */
final class Envelopes {
  private static final List<String> ROWS =
      Arrays.asList("rows", "list", "records", "items", "content", "data");
  private static final List<String> TOTALS =
      Arrays.asList("total", "totalcount", "totalelements", "totalrows", "count");

  /** What a class holds where. A member is null if it has none. */
  private static final class Members {
    String code;
    String success;

    /** Whether some code makes one and leaves its code at 0. */
    boolean isLeftUnset;

    String message;
    String data;
    String total;
  }

  private final Application application;
  private final Shapes shapes;
  private final Constants constants;
  private final Map<Class<?>, Optional<Members>> known = new LinkedHashMap<>();

  Envelopes(Application application, Shapes shapes) {
    this.application = application;
    this.shapes = shapes;
    constants = new Constants(application);
  }

  /** What a result holds inside its wrappers, each of which is then declared. */
  JavaType payloadOf(JavaType result) {
    JavaType type = result;
    for (int depth = 0; depth < 4; depth++) {
      Members members = membersOf(type.raw);
      if (type.raw.getSimpleName().matches("(Response|Http)Entity")) {
        type = type.argument(type.raw, 0);
      } else if (members != null && type.is(Map.class)) {
        return JavaType.of(Object.class);
      } else if (members != null && members.data != null) {
        type = application.types.bean(type.raw).property(members.data).typeOut(type);
      }
    }
    return type;
  }

  /** Whether a result is, or wraps, a page with its total. */
  boolean isPage(JavaType result) {
    return result.raw.getSimpleName().matches("I?Page(Info|Impl)?|Slice")
        || (membersOf(result.raw) != null && membersOf(result.raw).total != null)
        || (result.raw.getTypeParameters().length == 1
            && !result.equals(JavaType.of(result.raw))
            && !shapes.isList(result)
            && isPage(result.argument(result.raw, 0)));
  }

  /** Whether it wraps results, though its code for success could not be found. */
  boolean isUnclear(JavaType type) {
    return shapes.isEnvelope(type)
        && (membersOf(type.raw) == null || membersOf(type.raw).success == null);
  }

  private Members membersOf(Class<?> type) {
    return application.isOwn(type)
        ? known.computeIfAbsent(type, it -> Optional.ofNullable(find(it))).orElse(null)
        : null;
  }

  private Members find(Class<?> type) {
    JavaType whole = JavaType.of(type);
    List<String> names = new ArrayList<>();
    List<String> lists = new ArrayList<>();
    if (whole.is(Map.class)) {
      application.code(type).forEach(method -> names.addAll(Constants.textsIn(method)));
    } else if (application.types.kind(type) == Kind.BEAN) {
      for (Property property : shapes.propertiesOf(whole)) {
        (property.typeOut(whole).is(Collection.class) ? lists : names).add(property.javaName);
      }
    }
    Members members = new Members();
    members.data = first(ROWS, lists);
    members.total = members.data == null || names.contains("id") ? null : first(TOTALS, names);
    if (!shapes.isEnvelope(whole)) {
      return members.total == null ? null : members;
    }
    names.addAll(lists);
    members.data = members.total != null ? members.data : first(Envelope.PAYLOADS, names);
    members.message = first(Envelope.MESSAGES, names);
    members.code = first(Envelope.CODES, names);
    if (members.code == null) {
      return null;
    }
    Property code =
        whole.is(Map.class) ? null : application.types.bean(type).property(members.code);
    boolean isFlag = code != null && Kind.boxed(code.typeOut(whole).raw) == Boolean.class;
    members.success = isFlag ? "true" : successOf(type, members);
    return members;
  }

  private static String first(List<String> wanted, List<String> names) {
    return wanted.stream()
        .flatMap(one -> names.stream().filter(it -> Names.fold(it).equals(one)))
        .findFirst()
        .orElse(null);
  }

  /**
   * The code that a factory such as {@code success()} gives, or else the only one that is ever set.
   */
  private String successOf(Class<?> type, Members members) {
    for (MethodNode factory : application.code(type)) {
      if (factory.name.matches("(success|succeed|ok)\\w*") && Modifier.isStatic(factory.access)) {
        for (MethodNode method : application.graph.from(factory)) {
          for (AbstractInsnNode step :
              application.code(type).contains(method)
                  ? method.instructions.toArray()
                  : new AbstractInsnNode[0]) {
            String constant = constants.of(step);
            if (constant != null && constant.matches("\\d+")) {
              return constant;
            }
          }
        }
      }
    }
    String owner = Type.getInternalName(type);
    Set<String> set = new HashSet<>();
    application.forEachOwn(
        user -> {
          for (MethodNode method : application.code(user)) {
            boolean makes = false;
            boolean isSet = false;
            for (AbstractInsnNode step : method.instructions) {
              makes |= step.getOpcode() == Opcodes.NEW && ((TypeInsnNode) step).desc.equals(owner);
              if (sets(step, owner, members.code)) {
                isSet = true;
                set.add(constants.before(step));
              }
            }
            members.isLeftUnset |= makes && !isSet && user != type;
          }
        });
    set.remove(null);
    return set.size() == 1 && set.iterator().next().matches("(?i)0+|200|ok|success")
        ? set.iterator().next()
        : null;
  }

  private static boolean sets(AbstractInsnNode step, String owner, String member) {
    if (step.getOpcode() == Opcodes.PUTFIELD) {
      return ((FieldInsnNode) step).owner.equals(owner)
          && ((FieldInsnNode) step).name.equals(member);
    }
    return step instanceof MethodInsnNode
        && ((MethodInsnNode) step).owner.equals(owner)
        && ((MethodInsnNode) step).name.equalsIgnoreCase("set" + member);
  }

  /** The lines for every wrapper that has been met. */
  List<String> lines() {
    List<String> lines = new ArrayList<>();
    known.forEach((type, found) -> found.ifPresent(members -> lines.add(lineOf(type, members))));
    if (!lines.isEmpty()) {
      lines.addAll(
          0,
          Arrays.asList(
              "", "# The classes that wrap results. Any other code is a failure.", "envelope:"));
    }
    return lines;
  }

  private static String lineOf(Class<?> type, Members members) {
    List<String> parts = new ArrayList<>();
    if (members.code != null) {
      String success =
          "true".equals(members.success)
              ? "true"
              : YamlText.value(Objects.toString(members.success, "CODE"));
      success = members.isLeftUnset && success.equals("200") ? "[200, 0]" : success;
      parts.add("ok-when: {" + YamlText.value(members.code) + ": " + success + "}");
    }
    if (members.message != null) {
      parts.add("message: " + YamlText.value(members.message));
    }
    if (members.total != null) {
      parts.add("page: " + YamlText.list(Arrays.asList(members.data, members.total)));
    } else if (members.data != null) {
      parts.add("data: " + YamlText.value(members.data));
    }
    String line = YamlText.value(type.getName()) + ": {" + String.join(", ", parts) + "}";
    return members.code != null && members.success == null
        ? "  # FIRST: fill in the code that means success.\n  # " + line
        : "  " + line;
  }
}
