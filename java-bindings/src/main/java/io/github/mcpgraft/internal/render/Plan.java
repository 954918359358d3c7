package io.github.mcpgraft.internal.render;

import io.github.mcpgraft.internal.Buffer;
import io.github.mcpgraft.internal.model.Accessor;
import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Conversion;
import io.github.mcpgraft.internal.model.Fused;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Lazy;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Outline.Form;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.model.Scope;
import io.github.mcpgraft.internal.model.TypeModel;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiPredicate;
import java.util.function.Function;

/** How the values of one run-time class are written under one selection and scope, decided once. */
final class Plan {
  final Class<?> type;
  final Selection selection;
  final Scope scope;

  /** The properties of a bean that are missing for a reason that callers are told. */
  final Map<String, Withheld.Reason> withheld = new LinkedHashMap<>(0);

  /** For a map, or for what a mapper wrote, the slots of the keys seen lately. */
  final Map<String, Slot> entries = new ConcurrentHashMap<>();

  /** For a bean that a mapper wrote, the scalars that must not show under any key. */
  final List<Accessor> concealed = new ArrayList<>(0);

  Kind kind;

  /** For a bean, its description; else null. */
  Bean bean;

  /** For a bean, the properties that are shown. */
  Slot[] slots;

  /** For a bean, the writing of all its properties. */
  final Fused fused = new Fused(() -> BeanRenderer.steps(this));

  /** For a converted class or an entity's proxy, what stands in for a value. */
  Function<Object, Object> convert;

  /** The host's mapper writes it, and {@link #convert} gives a {@link Written}. */
  boolean byMapper;

  /** If it is opaque, why. */
  Withheld.Reason reason = Withheld.Reason.UNREADABLE;

  /** It is opaque for want of the rules of its filter. */
  boolean filtered;

  /** For a bean with a type tag, the mapper's answer; else null. */
  Outline tagged;

  /** For an enum, the JSON of each constant. */
  byte[][] constants;

  /** For one of MyBatis's lazy beans; else null. */
  BiPredicate<Object, String> pendingLoads;

  /** A plan that says nothing yet. */
  Plan(Class<?> type, Selection selection, Scope scope) {
    this.type = type;
    this.selection = selection;
    this.scope = scope;
  }

  /** Decides how the class is written. */
  Plan decide(Plans plans) {
    TypeModel types = plans.types;
    convert = Lazy.entityBehind(type);
    kind = convert != null ? Kind.CONVERTED : types.kind(type);
    if (convert != null) {
      return this;
    }
    Conversion conversion = kind == Kind.CONVERTED ? types.conversion(type) : null;
    if (conversion != null
        && conversion.member != null
        && Secrets.isSecretProperty(conversion.member, Kind.STRING)) {
      return withhold(Withheld.Reason.SECRET);
    }
    Outline outline = isOurs(types, conversion) ? null : scope.shows(type);
    Choices choices = kind == Kind.ENUM ? types.choices(type) : null;
    if (outline != null
        && (needsMapper(outline) || (choices != null && choices.writtenAsObjects))) {
      kind = Kind.CONVERTED;
      byMapper = true;
      convert = value -> new Written(outline.run.apply(value), value).in(scope);
    } else if (kind == Kind.OPAQUE && types.isMarkedHidden(type)) {
      reason = Withheld.Reason.HIDDEN;
    } else if (conversion != null) {
      convert = conversion.out;
    } else if (choices != null) {
      constants = constants(choices);
    } else if (!selection.closed && isFiltered(plans, outline)) {
      filtered = true;
      return withhold(Withheld.Reason.HIDDEN);
    } else if (kind == Kind.BEAN) {
      if (!selection.closed && types.isForeign(type)) {
        return withhold(Withheld.Reason.UNREADABLE);
      }
      bean = types.bean(type, scope);
      tagged = outline == null || outline.tagPlace == null ? null : outline;
      slots = plans.slots(this);
      pendingLoads = Lazy.pendingLoads(type);
    }
    return this;
  }

  /** A team's converter wins, a tree holds JSON already, and machinery is never shown. */
  private boolean isOurs(TypeModel types, Conversion conversion) {
    return types.converter(type) != null
        || type.isArray()
        || (conversion != null && conversion.holdsJson)
        || (kind == Kind.OPAQUE && !Reflect.isPlatform(type));
  }

  private boolean needsMapper(Outline outline) {
    if (outline.form == Form.USUAL) {
      // One of the mapper's modules knows a class that we do not.
      return kind == Kind.BEAN;
    }
    boolean container = (kind == Kind.LIST || kind == Kind.MAP) && Kind.builtIn(type) != null;
    return outline.form == Form.OWN_CODE || (outline.form == Form.PROPERTIES && container);
  }

  /** Whether a filter that we cannot ask decides what is shown. */
  boolean isFiltered(Plans plans, Outline outline) {
    if (kind != Kind.BEAN && kind != Kind.MAP) {
      return false;
    }
    boolean weighed =
        outline != null && scope.marks.only(outline.mapper::understands).has("JsonFilter");
    return Outline.is(outline, Form.UNKNOWN_FILTER)
        || (scope.marks.has("JsonFilter") && !weighed)
        || (!Reflect.isPlatform(type) && plans.types.bean(type, scope).marks.has("JsonFilter"));
  }

  private Plan withhold(Withheld.Reason why) {
    kind = Kind.OPAQUE;
    reason = why;
    return this;
  }

  private static byte[][] constants(Choices choices) {
    byte[][] constants = new byte[choices.labels.size()][];
    for (int i = 0; i < constants.length; i++) {
      Buffer out = new Buffer(16);
      String label = choices.labels.get(i).toString();
      if (choices.labels.get(i) instanceof Number) {
        JsonOut.raw(out, label);
      } else {
        JsonOut.string(out, label, label.length());
      }
      constants[i] = Arrays.copyOf(out.bytes, out.size);
    }
    return constants;
  }
}
