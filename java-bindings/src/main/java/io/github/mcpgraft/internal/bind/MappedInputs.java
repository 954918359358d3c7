package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.SmallJson;
import io.github.mcpgraft.internal.model.Conversion;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Outline.Form;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Scope;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Values that only the host's mapper can read. They reach it as JSON, as a request's body does. */
final class MappedInputs {
  private static final String[] OWN_DESERIALIZER = {"JsonDeserialize", "JSONField", "JsonAdapter"};

  private final TypeModel types;

  MappedInputs(TypeModel types) {
    this.types = types;
  }

  /** What reads a whole property or body from JSON; null if we do, or the team has said how. */
  Function<Object, Object> ofProperty(Site site) {
    if (site.parent == null) {
      // A request's body goes through the mapper even if it is a bare list or map.
      boolean body =
          site.annotations.has("RequestBody")
              && Reflect.isPlatform(site.type.raw)
              && !types.kind(site.type.raw).isScalar();
      Outline outline = body ? site.scope.takes(site.type) : null;
      return Outline.is(outline, Form.OWN_CODE) ? outline.run : null;
    }
    JavaType item = site.type;
    while (types.converter(item.raw) == null
        && TypeInputs.isList(item)
        && item.raw != item.items().raw) {
      item = item.items();
    }
    boolean choice = item.raw.isEnum() && !site.annotations.has(OWN_DESERIALIZER);
    return site.mapped == null || choice || types.converter(item.raw) != null
        ? null
        : site.mapped.reader;
  }

  /** The mapper's answer for a type that only it can read; else null. */
  Outline ofType(JavaType type, Scope scope) {
    Kind kind = types.kind(type.raw);
    if (Reflect.isPlatform(type.raw)
        || type.raw.isArray()
        || kind == Kind.ENUM
        || kind == Kind.OPAQUE
        || types.converter(type.raw) != null) {
      return null;
    }
    Outline outline = scope.takes(type);
    if (outline == null || outline.form == Form.OWN_CODE) {
      return outline;
    }
    Conversion conversion = kind == Kind.CONVERTED ? types.conversion(type.raw) : null;
    boolean ours =
        conversion != null
            ? conversion.in != null
            : kind == Kind.BEAN
                ? outline.tagPlace != null
                : Containers.factory(type.raw, Object.class) != null;
    return ours || outline.form != Form.USUAL ? null : outline;
  }

  /** The kind of JSON that the mapper's code probably reads a type from. */
  Kind likelyKind(JavaType type, Scope scope) {
    Outline outline = Reflect.isPlatform(type.raw) ? null : scope.takes(type);
    if (outline != null && outline.readsFrom != null) {
      return types.kind(outline.readsFrom);
    }
    Kind kind = types.kind(type.raw);
    return kind == Kind.CONVERTED ? types.kind(types.simpler(type).raw) : kind;
  }

  /** Reads JSON with the mapper's code, and words that code's refusal for the caller. */
  Function<Object, Object> reading(Function<Object, Object> code, JavaType type, Site site) {
    Kind kind = likelyKind(type, site.scope);
    boolean literal = kind.isNumber() || kind == Kind.BOOLEAN;
    List<Property> properties =
        types.kind(type.raw) == Kind.BEAN ? types.beanIn(type.raw, site.scope).properties : null;
    return json -> {
      if (properties != null) {
        refuseHidden(json, properties, site);
      }
      // A value of any type is advertised as a string, so that is how a model sends a number.
      Object unquoted = literal && json instanceof String ? SmallJson.literal((String) json) : null;
      if (unquoted != null) {
        try {
          return code.apply(unquoted);
        } catch (Exception wantsText) {
          return read(code, json, site);
        }
      }
      return read(code, json, site);
    };
  }

  private static Object read(Function<Object, Object> code, Object json, Site site) {
    try {
      return code.apply(json);
    } catch (ToolException worded) {
      throw worded;
    } catch (Exception failure) {
      // Jackson's failures are I/O exceptions, whose words no caller would be shown.
      boolean jacksons = Reflect.method(failure.getClass(), "getOriginalMessage") != null;
      boolean mappers = jacksons || failure.getClass().getSimpleName().matches("(Json|JSON).*");
      Object reason = jacksons ? Reflect.call(failure, "getOriginalMessage") : failure.getMessage();
      // By the cause, a fault of the host's own code stays an internal error.
      throw new IllegalArgumentException(
          site.name + " is not valid" + (reason == null ? "." : ": " + reason),
          mappers ? null : failure);
    }
  }

  /** The mapper's code knows nothing of other libraries' marks. */
  private static void refuseHidden(Object json, List<Property> properties, Site site) {
    if (json instanceof List) {
      ((List<?>) json).forEach(item -> refuseHidden(item, properties, site));
    } else if (json instanceof Map) {
      for (Map.Entry<String, Object> member : Json.asObject(json).entrySet()) {
        for (Property property : properties) {
          if (property.hidden && property.isNamed(member.getKey())) {
            throw new IllegalArgumentException(
                site.name + " has the key \"" + member.getKey() + "\", which callers cannot set.");
          }
        }
        refuseHidden(member.getValue(), properties, site);
      }
    }
  }
}
