package io.github.mcpgraft.internal.cli.scan;

import io.github.mcpgraft.internal.bridge.NativeSecrets;
import io.github.mcpgraft.internal.bridge.NativeSecrets.Held;
import io.github.mcpgraft.internal.render.Envelope;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** What kind of data a type is, and what can be reached from it. */
final class Shapes {
  private static final Pattern SCALAR =
      Pattern.compile(
          "boolean|byte|char|short|int|long|float|double"
              + "|java/lang/(Boolean|Byte|Character|Short|Integer|Long|Float|Double|String)"
              + "|java/math/Big\\w+|java/util/(Date|Calendar|UUID)|java/sql/(Date|Time|Timestamp)"
              + "|java/time/(Local\\w+|\\w+DateTime|Instant)");
  private static final Pattern LIST =
      Pattern.compile("\\[]|java/util/(Collection|\\w*List|\\w*Set|Vector)|java/lang/Iterable");
  private static final Pattern HOLDER =
      Pattern.compile("java/util/(\\w*Map|Optional|concurrent/\\w*(Future|Stage))");
  private static final Pattern ACCESSOR =
      Pattern.compile("get\\p{Lu}\\w*\\(\\).*|set\\p{Lu}\\w*\\([^)].*");
  private static final int MAX_TYPES = 500;

  private final Application application;
  private final Map<String, Map<String, Property>> properties = new HashMap<>();

  /** A field or getter of a bean. */
  static final class Property {
    TypeName type;
    boolean hasSetter;

    /** Whether an annotation may rename or hide it. */
    boolean isMapped;
  }

  Shapes(Application application) {
    this.application = application;
  }

  boolean isScalar(TypeName type) {
    ClassNode node = application.find(type.name);
    return SCALAR.matcher(type.name).matches()
        || (node != null && (node.access & Opcodes.ACC_ENUM) != 0);
  }

  /** Whether a value of this type is a secret under this name. */
  boolean isSecret(String name, TypeName type) {
    String simple = TypeName.simple(type.name);
    Held held = Held.HARMLESS;
    if (simple.equals("String") || !isScalar(type)) {
      held = Held.TEXT;
    } else if (simple.matches("(?i)byte|short|int|Integer")) {
      held = Held.SMALL_NUMBER;
    } else if (simple.matches("(?i)long|Big\\w+")) {
      held = Held.LARGE_NUMBER;
    }
    return NativeSecrets.isSecret(name, false, simple.equals("UUID") ? Held.TEXT : held);
  }

  static boolean isList(TypeName type) {
    return LIST.matcher(type.name).matches() && !type.toString().equals("byte[]");
  }

  /** A scalar, or a list of them. */
  boolean isPlain(TypeName type) {
    return isScalar(type) || (isList(type) && type.arguments.stream().anyMatch(this::isScalar));
  }

  /** A concrete class of the application's own. */
  boolean isBean(TypeName type) {
    ClassNode node = application.isOwn(type.name) ? application.find(type.name) : null;
    return node != null && (node.access & (Opcodes.ACC_ABSTRACT | Opcodes.ACC_ENUM)) == 0;
  }

  static boolean isPage(TypeName type) {
    return TypeName.simple(type.name).matches("I?Page(Info|Impl)?|Slice");
  }

  /** Whether a result is data that we could look into. */
  boolean isKnownData(TypeName type) {
    boolean container = isList(type) || isPage(type) || HOLDER.matcher(type.name).matches();
    return container
        ? !type.arguments.isEmpty() && type.arguments.stream().allMatch(this::isKnownData)
        : isScalar(type) || application.isOwn(type.name);
  }

  boolean isEnvelope(TypeName type) {
    ClassNode node = application.isOwn(type.name) ? application.find(type.name) : null;
    if (node == null) {
      return false;
    }
    List<String> factories = new ArrayList<>();
    for (MethodNode method : node.methods) {
      if ((method.access & Opcodes.ACC_STATIC) != 0
          && method.desc.endsWith(")L" + node.name + ";")) {
        factories.add(method.name);
      }
    }
    boolean isMap =
        application.supertypes(type).keySet().stream()
            .anyMatch(name -> name.matches("java/util/\\w*Map"));
    return Envelope.resembles(propertiesOf(type).keySet(), factories, isMap);
  }

  /** The properties of a bean that are harmless for a caller to set. */
  List<String> inputsOf(TypeName bean) {
    List<String> names = new ArrayList<>();
    propertiesOf(bean)
        .forEach(
            (name, property) -> {
              boolean risky =
                  isSecret(name, property.type) || Review.SQL_FRAGMENT.matcher(name).matches();
              if (property.hasSetter && !property.isMapped && !risky && isPlain(property.type)) {
                names.add(name);
              }
            });
    return names;
  }

  /** The secret properties that can be reached from a type, as {@code User.password}. */
  Set<String> secretsIn(TypeName start) {
    Set<String> secrets = new TreeSet<>();
    Set<String> seen = new HashSet<>();
    Deque<TypeName> queue = new ArrayDeque<>(Collections.singleton(start));
    while (!queue.isEmpty() && seen.size() < MAX_TYPES) {
      TypeName type = queue.remove();
      queue.addAll(type.arguments);
      if (!isScalar(type) && seen.add(type.name)) {
        propertiesOf(type)
            .forEach(
                (name, property) -> {
                  queue.add(property.type);
                  if (isSecret(name, property.type)) {
                    secrets.add(TypeName.simple(type.name) + "." + name);
                  }
                });
      }
    }
    return secrets;
  }

  /** The properties of one of the application's classes, by their Java names. */
  Map<String, Property> propertiesOf(TypeName type) {
    return properties.computeIfAbsent(type.name + type, key -> read(type));
  }

  private Map<String, Property> read(TypeName type) {
    Map<String, Property> found = new LinkedHashMap<>();
    for (TypeName supertype : application.supertypes(type).values()) {
      ClassNode node = application.isOwn(supertype.name) ? application.find(supertype.name) : null;
      if (node == null) {
        continue;
      }
      Signature signature = new Signature(node, supertype);
      for (FieldNode field : node.fields) {
        if ((field.access & (Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC)) == 0) {
          Property property =
              note(found, field.name, signature.typeOf(field), new Marks(field.visibleAnnotations));
          property.hasSetter |= (field.access & Opcodes.ACC_PUBLIC) != 0;
          property.isMapped |= (field.access & Opcodes.ACC_TRANSIENT) != 0;
        }
      }
      for (MethodNode method : node.methods) {
        boolean open =
            (method.access & (Opcodes.ACC_PUBLIC | Opcodes.ACC_STATIC | Opcodes.ACC_SYNTHETIC))
                == Opcodes.ACC_PUBLIC;
        if (open && ACCESSOR.matcher(method.name + method.desc).matches()) {
          String name = Character.toLowerCase(method.name.charAt(3)) + method.name.substring(4);
          note(found, name, signature.typesOf(method).get(0), Marks.of(method)).hasSetter |=
              method.name.startsWith("set");
        }
      }
      for (String ignored :
          Marks.of(node).values("JsonIgnoreProperties|JSONType", "value|ignores")) {
        note(found, ignored, new TypeName(TypeName.OBJECT), new Marks(null)).isMapped = true;
      }
    }
    return found;
  }

  private static Property note(
      Map<String, Property> found, String name, TypeName type, Marks marks) {
    Property property = found.computeIfAbsent(name, key -> new Property());
    property.type = property.type == null ? type : property.type;
    property.isMapped |=
        marks.has("Json(?!Format)\\w+|JSONField|SerializedName")
            || !marks.values("ApiModelProperty|Schema", "hidden|readOnly|accessMode").isEmpty();
    return property;
  }
}
