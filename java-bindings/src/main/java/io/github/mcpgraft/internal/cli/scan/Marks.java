package io.github.mcpgraft.internal.cli.scan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Annotations in a class file, matched by a pattern on their simple names. */
final class Marks {
  private static final Map<String, Pattern> PATTERNS = new HashMap<>();

  private final List<AnnotationNode> annotations;

  /** ASM gives null for none. */
  Marks(List<AnnotationNode> annotations) {
    this.annotations = annotations == null ? Collections.emptyList() : annotations;
  }

  static Marks of(ClassNode type) {
    return new Marks(type.visibleAnnotations);
  }

  static Marks of(MethodNode method) {
    return new Marks(method.visibleAnnotations);
  }

  List<String> types() {
    return annotations.stream()
        .map(annotation -> Type.getType(annotation.desc).getInternalName())
        .collect(Collectors.toList());
  }

  /** The simple names that match. */
  List<String> named(String pattern) {
    return types().stream()
        .map(TypeName::simple)
        .filter(name -> PATTERNS.computeIfAbsent(pattern, Pattern::compile).matcher(name).matches())
        .collect(Collectors.toList());
  }

  boolean has(String pattern) {
    return !named(pattern).isEmpty();
  }

  /** The written values of the matching attributes, as text, with arrays spread out. */
  List<String> values(String pattern, String attributePattern) {
    List<String> found = new ArrayList<>();
    for (AnnotationNode annotation : annotations) {
      if (annotation.values != null
          && new Marks(Collections.singletonList(annotation)).has(pattern)) {
        for (int i = 0; i < annotation.values.size(); i += 2) {
          Object value = annotation.values.get(i + 1);
          if (annotation.values.get(i).toString().matches(attributePattern)) {
            for (Object item :
                value instanceof List ? (List<?>) value : Collections.singleton(value)) {
              // An enum constant is its type and its name.
              found.add(item instanceof String[] ? ((String[]) item)[1] : item.toString());
            }
          }
        }
      }
    }
    return found;
  }

  /** The first such value, or an empty string. */
  String value(String pattern, String attributePattern) {
    return values(pattern, attributePattern).stream().findFirst().orElse("");
  }
}
