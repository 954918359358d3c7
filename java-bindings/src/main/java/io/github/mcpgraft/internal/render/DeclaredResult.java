package io.github.mcpgraft.internal.render;

import com.fasterxml.classmate.ResolvedType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.TypeModel;

/** What a method's return type says of its result, once the wrappers are taken off. */
public final class DeclaredResult {
  private static final int MOST_LAYERS = 16;

  /** What is rendered: one value, or a list of rows. */
  public final ResolvedType payload;

  /** One row of the payload. */
  public final ResolvedType row;

  /** Whether the method gives nothing. */
  public final boolean isVoid;

  DeclaredResult(ResolvedType returned, Class<?> rows, TypeModel types, Wrappers wrappers) {
    ResolvedType awaited = Futures.awaited(returned, types);
    ResolvedType inner = awaited == null ? returned : awaited;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      Wrapper wrapper = wrappers.of(inner.getErasedType());
      ResolvedType next = wrapper == null ? null : wrapper.payload(inner, types);
      inner = next == null ? inner : next;
    }
    Class<?> erased = inner.getErasedType();
    isVoid = erased == void.class || erased == Void.class;
    Kind kind = types.kind(erased);
    boolean maybeEnvelope = kind == Kind.BEAN || (kind == Kind.MAP && !Reflect.isPlatform(erased));
    if (maybeEnvelope && !wrappers.isDeclared(erased) && Envelope.resembles(erased, types)) {
      String name = erased.getSimpleName();
      throw new Misuse(
          "it returns "
              + name
              + ", which looks like an envelope, so a failure would read as success. Declare it with envelope("
              + name
              + ".class, e -> e.okWhen(\"code\", 200).message(\"msg\").data(\"data\")), or call notAnEnvelope("
              + name
              + ".class).");
    }
    if (rows != null && kind != Kind.ANY) {
      inner = kind == Kind.LIST ? types.listOf(types.resolve(rows)) : types.resolve(rows);
    }
    payload = inner;
    row = rows != null ? types.resolve(rows) : element(inner, types);
  }

  /** The type inside any lists and conversions. */
  static ResolvedType element(ResolvedType type, TypeModel types) {
    ResolvedType inner = type;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      Kind kind = types.kind(inner.getErasedType());
      if (kind != Kind.LIST && kind != Kind.CONVERTED) {
        break;
      }
      inner = kind == Kind.LIST ? types.items(inner) : types.simpler(inner);
    }
    return inner;
  }
}
