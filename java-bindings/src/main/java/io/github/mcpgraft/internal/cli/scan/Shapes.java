package io.github.mcpgraft.internal.cli.scan;

import static java.util.stream.Collectors.toList;

import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.render.Envelope;
import io.github.mcpgraft.internal.render.Secrets;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Future;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What the model of a class means for a draft: what may go in, and what could come out. */
final class Shapes {
  private static final Class<?>[] HOLDERS = {Optional.class, Future.class, CompletionStage.class};

  /** Only the application's mapper could say what becomes of a property that has one of these. */
  private static final String MAPPER_MARKS = "Json(?!Format)\\w+|JSONField|SerializedName";

  private static final int MAX_TYPES = 500;

  private final Application application;
  private final TypeModel types;

  Shapes(Application application) {
    this.application = application;
    types = application.types;
  }

  /** The annotations of a class itself, without those of its supertypes. */
  static Annotated marksOf(Class<?> type) {
    return new Annotated().add(type.getDeclaredAnnotations());
  }

  /** Those whose simple names match. */
  static Annotated named(Annotated marks, String pattern) {
    return marks.only(mark -> mark.annotationType().getSimpleName().matches(pattern));
  }

  /** The kind of a type, or of the one that stands for it in both directions. */
  private Kind kindOf(JavaType type) {
    Kind kind = types.kind(type.raw);
    return kind == Kind.CONVERTED && types.conversion(type.raw).in != null
        ? kindOf(types.simpler(type))
        : kind;
  }

  private boolean isScalar(JavaType type) {
    return kindOf(type).isScalar() && kindOf(type) != Kind.BYTES;
  }

  /** Whether a value of this type is a secret under this name. */
  boolean isSecret(String name, JavaType type) {
    return Secrets.isSecretProperty(name, isScalar(type) ? kindOf(type) : Kind.STRING);
  }

  /** A library's subclass of a list is usually a page. */
  boolean isList(JavaType type) {
    return types.kind(type.raw) == Kind.LIST
        && (type.raw.isArray() || Reflect.isPlatform(type.raw));
  }

  /** A scalar, or a list of them. */
  boolean isPlain(JavaType type) {
    return isScalar(type) || (isList(type) && isScalar(type.items()));
  }

  /** A concrete class of the application's own. */
  boolean isBean(JavaType type) {
    return application.isOwn(type.raw)
        && !Modifier.isAbstract(type.raw.getModifiers())
        && !isScalar(type);
  }

  /** Whether a result is data that we could look into. */
  boolean isKnownData(JavaType type) {
    boolean container =
        isList(type)
            || type.raw.getSimpleName().matches("I?Page(Info|Impl)?|Slice")
            || (Reflect.isPlatform(type.raw)
                && (type.is(Map.class) || Arrays.stream(HOLDERS).anyMatch(type::is)));
    return container
        ? !contentsOf(type).isEmpty() && contentsOf(type).stream().allMatch(this::isKnownData)
        : isScalar(type) || application.isOwn(type.raw);
  }

  /** An array's component, or the type arguments that are written. */
  private static List<JavaType> contentsOf(JavaType type) {
    if (type.raw.isArray()) {
      return Collections.singletonList(type.items());
    }
    // The bound of a raw type may be that same type.
    int count = type.equals(JavaType.of(type.raw)) ? 0 : type.raw.getTypeParameters().length;
    return IntStream.range(0, count)
        .mapToObj(i -> type.argument(type.raw, i))
        .collect(Collectors.toList());
  }

  boolean isEnvelope(JavaType type) {
    return application.isOwn(type.raw) && Envelope.resembles(type.raw, types);
  }

  /** The properties of a bean that are harmless for a caller to set. */
  List<String> inputsOf(JavaType bean) {
    List<String> names = plainInputsOf(bean);
    names.removeAll(
        settable(
            bean,
            (name, type) ->
                type.raw == String.class && Review.SQL_FRAGMENT.matcher(name).matches()));
    return names;
  }

  /** The names of the properties that can be set, and pass a test of name and type. */
  List<String> settable(JavaType bean, BiPredicate<String, JavaType> test) {
    return types.beanIn(bean.raw, types.root).properties.stream()
        .filter(it -> it.open && test.test(it.javaName, it.typeIn(bean)))
        .map(it -> it.javaName)
        .collect(toList());
  }

  /** As {@link #inputsOf}, with those whose names suggest that they are spliced into SQL. */
  List<String> plainInputsOf(JavaType bean) {
    List<String> names = new ArrayList<>();
    for (Property property : types.beanIn(bean.raw, types.root).properties) {
      String name = property.javaName;
      if (property.open
          && !property.hidden
          && !property.doubtful
          && named(property.annotations, MAPPER_MARKS).isEmpty()
          && isPlain(property.typeIn(bean))
          && !isSecret(name, property.typeIn(bean))) {
        names.add(name);
      }
    }
    return names;
  }

  /** Whether a key of one of a bean's maps, or a property of a bean inside it, can be an input. */
  boolean isNestedInput(JavaType bean, String outer, String inner) {
    Property property = types.beanIn(bean.raw, types.root).property(outer);
    if (property == null || !property.open || property.hidden || property.doubtful) {
      return false;
    }
    JavaType type = property.typeIn(bean);
    return type.is(Map.class)
        ? !inner.matches("size|isEmpty|get|containsKey")
            && !Review.SQL_FRAGMENT.matcher(inner).matches()
        : isBean(type) && inputsOf(type).contains(inner);
  }

  /** What a list, a page or an {@code Optional} holds; any other type is its own row. */
  JavaType rowOf(JavaType type) {
    return application.isOwn(type.raw) || contentsOf(type).size() != 1
        ? type
        : contentsOf(type).get(0);
  }

  /** A row's single values, but for secrets. */
  List<String> columnsOf(JavaType row) {
    return propertiesOf(row).stream()
        .filter(it -> it.open && !it.hidden && named(it.annotations, MAPPER_MARKS).isEmpty())
        .filter(it -> isScalar(it.typeOut(row)) && !isSecret(it.javaName, it.typeOut(row)))
        .map(it -> it.javaName)
        .collect(toList());
  }

  /** The secret properties that can be reached from a type, as {@code User.password}. */
  Set<String> secretsIn(JavaType start) {
    Set<String> secrets = new TreeSet<>();
    Set<JavaType> seen = new HashSet<>();
    Deque<JavaType> queue = new ArrayDeque<>(Collections.singleton(start));
    while (!queue.isEmpty() && seen.size() < MAX_TYPES) {
      JavaType type = queue.remove();
      if (!isScalar(type) && seen.add(type)) {
        queue.addAll(contentsOf(type));
        for (Property property : propertiesOf(type)) {
          queue.add(property.typeOut(type));
          if (isSecret(property.javaName, property.typeOut(type))) {
            secrets.add(type.raw.getSimpleName() + "." + property.javaName);
          }
        }
      }
    }
    return secrets;
  }

  /** Open or not, since some mappers show private fields. */
  List<Property> propertiesOf(JavaType type) {
    return types.bean(type.raw).properties;
  }
}
