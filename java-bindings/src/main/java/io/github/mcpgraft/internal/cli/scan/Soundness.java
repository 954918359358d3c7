package io.github.mcpgraft.internal.cli.scan;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * ASM takes a class file's names and descriptors on trust, so damage to them would show only when
 * they are used. This finds it while the class can still be skipped.
 */
final class Soundness {
  private static final String TYPE = "\\[*+(?:[BCDFIJSZ]|L[^;]++;)";
  private static final Pattern METHOD =
      Pattern.compile("\\((?:" + TYPE + ")*+\\)(?:V|" + TYPE + ")");

  private Soundness() {}

  /** Throws an unchecked exception if any part that a scan reads is malformed. */
  static void check(ClassNode type) {
    require(type.name != null && !type.interfaces.contains(null), "a class name");
    Signature signature = new Signature(type, new TypeName(type.name));
    check(type.visibleAnnotations);
    for (FieldNode field : type.fields) {
      require(field.name != null && field.desc != null, "a field");
      signature.typeOf(field);
      check(field.visibleAnnotations);
    }
    for (MethodNode method : type.methods) {
      check(method, signature);
    }
  }

  private static void check(MethodNode method, Signature signature) {
    require(method.name != null && METHOD.matcher(method.desc).matches(), "a method");
    // A generic signature may leave out parameters that the compiler added, but never adds any.
    int parameters = signature.typesOf(method).size() - 1;
    require(parameters >= 0 && parameters <= Type.getArgumentCount(method.desc), "a signature");
    check(method.visibleAnnotations);
    if (method.visibleParameterAnnotations != null) {
      for (List<AnnotationNode> annotations : method.visibleParameterAnnotations) {
        check(annotations);
      }
    }
    for (MethodInsnNode call : Code.calls(method)) {
      require(call.owner != null && call.name != null, "a call");
    }
  }

  private static void check(List<AnnotationNode> annotations) {
    Marks marks = new Marks(annotations);
    marks.types();
    require(marks.values(".*", ".*").stream().allMatch(Objects::nonNull), "an annotation");
  }

  private static void require(boolean sound, String part) {
    if (!sound) {
      throw new IllegalArgumentException(part + " is malformed");
    }
  }
}
