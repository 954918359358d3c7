package io.github.mcpgraft.internal.model;

import java.lang.reflect.Array;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/**
 * A class with its type arguments filled in. A wildcard or an unknown variable stands for its
 * bound. (ClassMate does this job too, but mistakes {@code Box<Box<Box<T>>>} for a recursive type.)
 */
public final class JavaType {
  /**
   * Deeper arguments are dropped, so a class that keeps wrapping its own has few distinct types.
   */
  private static final int DEEPEST = 16;

  /** The class. */
  public final Class<?> raw;

  /** Empty if it is raw; for an array, its component. */
  private final List<JavaType> arguments;

  private final int depth;

  private JavaType(Class<?> raw, List<JavaType> arguments) {
    int deepest = 0;
    for (JavaType argument : arguments) {
      deepest = Math.max(deepest, argument.depth + 1);
    }
    this.raw = raw;
    this.arguments = deepest > DEEPEST ? Collections.emptyList() : arguments;
    depth = deepest > DEEPEST ? 0 : deepest;
  }

  /** A class with no arguments. */
  public static JavaType of(Class<?> raw) {
    return new JavaType(raw, Collections.emptyList());
  }

  /** A map from text to these. */
  public JavaType map() {
    return new JavaType(Map.class, Arrays.asList(of(String.class), this));
  }

  /** The same type, as reflection and the mappers know types. */
  public Type generic() {
    if (arguments.isEmpty() || raw.isArray()) {
      return raw;
    }
    return new ParameterizedType() {
      @Override
      public Type[] getActualTypeArguments() {
        return arguments.stream().map(JavaType::generic).toArray(Type[]::new);
      }

      @Override
      public Type getRawType() {
        return raw;
      }

      @Override
      public Type getOwnerType() {
        return raw.getDeclaringClass();
      }
    };
  }

  /** A list of these. */
  public JavaType list() {
    return new JavaType(List.class, Collections.singletonList(this));
  }

  /** Whether it is, or extends, a class. */
  public boolean is(Class<?> supertype) {
    return supertype.isAssignableFrom(raw);
  }

  /** A type that this class or one of its supertypes declares, as it is in this type. */
  public JavaType member(Type type) {
    return resolve(type, new ArrayList<>(0));
  }

  /** A type argument of one of its supertypes; {@code Object} if that has none. */
  public JavaType argument(Class<?> supertype, int index) {
    Type[] variables = supertype.getTypeParameters();
    return index < variables.length ? member(variables[index]) : of(Object.class);
  }

  /** The type of a list's or array's items, or of a map's values. */
  public JavaType items() {
    if (raw.isArray()) {
      return arguments.isEmpty() ? of(raw.getComponentType()) : arguments.get(0);
    }
    return is(Map.class)
        ? argument(Map.class, 1)
        : argument(is(Collection.class) ? Collection.class : Iterable.class, 0);
  }

  /**
   * The open variables are those whose bounds are being resolved, as in {@code T extends Node<T>}.
   */
  private JavaType resolve(Type type, List<Type> open) {
    if (type instanceof Class) {
      return of((Class<?>) type);
    }
    if (type instanceof WildcardType) {
      WildcardType wildcard = (WildcardType) type;
      Type[] lower = wildcard.getLowerBounds();
      return resolve(lower.length > 0 ? lower[0] : wildcard.getUpperBounds()[0], open);
    }
    if (type instanceof GenericArrayType) {
      JavaType component = resolve(((GenericArrayType) type).getGenericComponentType(), open);
      return new JavaType(
          Array.newInstance(component.raw, 0).getClass(), Collections.singletonList(component));
    }
    if (type instanceof TypeVariable) {
      return variable((TypeVariable<?>) type, open);
    }
    List<JavaType> resolved = new ArrayList<>(2);
    for (Type argument : ((ParameterizedType) type).getActualTypeArguments()) {
      resolved.add(resolve(argument, open));
    }
    return new JavaType(erasure(type), resolved);
  }

  private JavaType variable(TypeVariable<?> variable, List<Type> open) {
    Object declaration = variable.getGenericDeclaration();
    JavaType owner = declaration instanceof Class ? supertype((Class<?>) declaration) : null;
    if (owner != null && !owner.arguments.isEmpty()) {
      JavaType given =
          owner.arguments.get(Arrays.asList(owner.raw.getTypeParameters()).indexOf(variable));
      // A bare wildcard says less than the variable's own bound.
      if (given.raw != Object.class) {
        return given;
      }
    }
    if (open.contains(variable)) {
      return of(erasure(variable));
    }
    open.add(variable);
    JavaType bound = resolve(variable.getBounds()[0], open);
    open.remove(variable);
    return bound;
  }

  private JavaType supertype(Class<?> wanted) {
    if (raw == wanted || !is(wanted)) {
      return raw == wanted ? this : null;
    }
    List<Type> parents = new ArrayList<>(Arrays.asList(raw.getGenericInterfaces()));
    parents.add(0, raw.getGenericSuperclass());
    for (Type parent : parents) {
      if (parent != null && wanted.isAssignableFrom(erasure(parent))) {
        return member(parent).supertype(wanted);
      }
    }
    return null;
  }

  private static Class<?> erasure(Type type) {
    if (type instanceof TypeVariable) {
      return erasure(((TypeVariable<?>) type).getBounds()[0]);
    }
    return (Class<?>)
        (type instanceof ParameterizedType ? ((ParameterizedType) type).getRawType() : type);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof JavaType
        && ((JavaType) other).raw == raw
        && ((JavaType) other).arguments.equals(arguments);
  }

  @Override
  public int hashCode() {
    return raw.hashCode() * 31 + arguments.hashCode();
  }

  /** As source code would write it, without packages. */
  @Override
  public String toString() {
    if (raw.isArray()) {
      return items() + "[]";
    }
    String list = arguments.toString();
    return raw.getSimpleName()
        + (arguments.isEmpty() ? "" : "<" + list.substring(1, list.length() - 1) + ">");
  }
}
