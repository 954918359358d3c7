package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Conversion;
import io.github.mcpgraft.internal.model.DateStyle;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.model.XmlConversions;
import io.github.mcpgraft.internal.render.Treatment;
import java.lang.reflect.Array;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.IllformedLocaleException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;

/** Describes each type that callers send, for the engine and the binder in one step. */
final class TypeInputs {
  private static final int MOST_LAYERS = 16;

  private final Binding binding;
  private final TypeModel types;
  private final BeanInputs beans;

  TypeInputs(Binding binding, BeanInputs beans) {
    this.binding = binding;
    this.beans = beans;
    types = binding.types;
  }

  /** The input for a site's own type. It throws a {@code Misuse} if callers cannot send one. */
  Input of(Site site) {
    beans.giveScope(site);
    Function<Object, Object> code = binding.mapped.ofProperty(site);
    if (code == null || site.rule.type != null || binding.labels(site) != null) {
      return of(site.type, site, 0);
    }
    if (site.type.is(Map.class) && site.rule.children.isEmpty()) {
      refuseFreeForm(site.type, site);
    }
    return mapped(site.type, site, code, 0);
  }

  /** JSON for the mapper's own code, with only the keys that the team names, if it names any. */
  private Input mapped(JavaType type, Site site, Function<Object, Object> code, int layer) {
    if (site.updating && site.parent == null) {
      throw site.misuse(
          "is read whole by the host's mapper, so it cannot be loaded first. Remove loadFirst.");
    }
    Kind likely = binding.mapped.likelyKind(type, site.scope);
    JavaType item = isList(type) ? type.items() : type;
    if (types.kind(item.raw) == Kind.BEAN
        && !binding.mapped.likelyKind(item, site.scope).isScalar()) {
      beans.noteKeys(site);
    }
    Input json;
    if (site.rule.children.isEmpty()) {
      json = scalar(likely == Kind.STRING ? likely : Kind.ANY, Object.class, site);
    } else {
      JavaType keys = JavaType.of(Object.class).map();
      site.untyped = true;
      json = inside(isList(type) ? keys.list() : keys, site, layer);
    }
    Function<Object, Object> read = binding.mapped.reading(code, type, site);
    return new Input(
        json.model,
        in -> {
          Object value = read.apply(json.reader.read(in));
          // Such code may find that the caller's text means no value.
          return value == null && type.raw.isPrimitive()
              ? Array.get(Array.newInstance(type.raw, 1), 0)
              : value;
        });
  }

  private Input of(JavaType declared, Site site, int layer) {
    Kind kind = layer > MOST_LAYERS ? Kind.OPAQUE : types.kind(declared.raw);
    Class<?> narrower = site.rule.type;
    boolean holder = kind == Kind.LIST || declared.raw == Optional.class;
    if (site.rule.lookup != null && !holder) {
      Input id = plain(JavaType.of(narrower), site, layer);
      String entity = declared.raw.getSimpleName();
      return new Input(id.model, in -> found(site, id.reader.read(in), entity, declared.raw));
    }
    if (narrower == null || (holder && !declared.raw.isAssignableFrom(narrower))) {
      return plain(declared, site, layer);
    }
    if (!Kind.boxed(declared.raw).isAssignableFrom(Kind.boxed(narrower))) {
      throw site.misuse(
          "cannot hold a " + narrower.getSimpleName() + ". Give type(...) one of its subtypes.");
    }
    return plain(JavaType.of(narrower), site, layer);
  }

  private static Object found(Site site, Object id, String entity, Class<?> type) throws Exception {
    return type.cast(present(site.rule.lookup.find(id), entity, id));
  }

  /** What a lookup found. */
  static Object present(Object found, String entity, Object id) {
    Object value = found instanceof Optional ? ((Optional<?>) found).orElse(null) : found;
    if (value == null) {
      throw new ToolException("Not found: no " + entity + " has the id " + id + ".");
    }
    return value;
  }

  private Input plain(JavaType type, Site site, int layer) {
    Class<?> erased = type.raw;
    Kind kind = layer > MOST_LAYERS ? Kind.OPAQUE : types.kind(erased);
    if (takesFile(erased, site)) {
      return new Input(FileInputs.model(binding), FileInputs.reader(erased, site.name));
    }
    if (kind.isScalar() || kind == Kind.ANY) {
      if (!site.rule.children.isEmpty()) {
        String child = site.rule.children.keySet().iterator().next();
        throw site.misuse("has no properties. Remove the path \"" + site.pathOf(child) + "\".");
      }
      return scalar(kind, erased, site);
    }
    Outline outline = kind == Kind.OPAQUE ? null : binding.mapped.ofType(type, site.scope);
    if (outline != null) {
      return mapped(type, site, outline.run, layer);
    }
    switch (kind) {
      case LIST:
        return list(type, site, layer);
      case MAP:
        return site.rule.children.isEmpty() ? map(type, site, layer) : beans.of(type, site);
      case BEAN:
        return bean(type, site, layer);
      case CONVERTED:
        return converted(type, site, layer);
      default:
        throw unreadable(type, site, "is not data");
    }
  }

  /** A bean's {@code File} is as likely a setting as an upload, so it has to be named. */
  private boolean takesFile(Class<?> type, Site site) {
    return FileInputs.isFile(type)
        && types.converter(type) == null
        && (site.parent == null || site.isNamed() || FileInputs.isPart(type));
  }

  private Input bean(JavaType type, Site site, int layer) {
    try {
      return beans.of(type, site);
    } catch (TaggedBean.Disagreement disagreement) {
      Outline outline = site.scope.takes(type);
      if (outline.tagsNameClasses) {
        throw site.misuse("has subtypes that share no one schema. Choose one with type(...).");
      }
      return mapped(type, site, outline.run, layer);
    }
  }

  /** An enum that results show as objects. It takes a constant's name, or what a result shows. */
  private Input objectChoice(Class<?> type, Site site) {
    Map<Object, Object> constants = new LinkedHashMap<>();
    for (Object constant : type.getEnumConstants()) {
      constants.put(((Enum<?>) constant).name(), constant);
    }
    String wanted =
        "one of "
            + Names.list(new ArrayList<>(Json.asObject(constants).keySet()))
            + ", or the object that a result shows";
    site.description =
        (site.description == null ? "" : site.description + " ") + "Give " + wanted + ".";
    for (Object constant : type.getEnumConstants()) {
      constants.put(types.root.shows(type).run.apply(constant), constant);
    }
    return new Input(
        Kind.ANY.model(),
        in -> {
          Object constant = constants.get(in.any());
          if (constant == null) {
            throw new IllegalArgumentException(site.name + " must be " + wanted + ".");
          }
          return constant;
        });
  }

  static RuntimeException unreadable(JavaType type, Site site, String reason) {
    String name = type.raw.getSimpleName();
    return site.misuse(
        "cannot come from a caller, since %s %s."
            + " Add converter(%s.class, ...), or give \"%s\" a value with fixed(...),"
            + " fromCaller(...) or input(...).",
        name, reason, name, site.path());
  }

  private Input scalar(Kind kind, Class<?> type, Site site) {
    Choices labels = binding.labels(site);
    if (labels == null && kind == Kind.ENUM && types.choices(type).writtenAsObjects) {
      return objectChoice(type, site);
    }
    if (labels != null || kind == Kind.ENUM) {
      return choice(labels != null ? labels : types.choices(type), type, site);
    }
    Map<String, Object> model = kind.model();
    if (kind.isTemporal()) {
      if (!DateReader.makes(type)) {
        throw unreadable(JavaType.of(type), site, "is a date of the host's own");
      }
      DateStyle style = DateStyle.in(site.annotations, site.mapped != null, types);
      if (style.pattern != null) {
        model.put("datePattern", style.pattern);
      }
      return new Input(model, new DateReader(kind, type, style, site.name));
    }
    if (kind == Kind.LONG || kind == Kind.BIG_INTEGER) {
      boolean identifier = site.rule.lookup != null || Names.isIdentifier(site.name);
      if (identifier || (site.rule.name != null && Names.isIdentifier(site.rule.name))) {
        model.put("asString", true);
      }
    } else if (kind == Kind.STRING && binding.isMasked(site.name)) {
      model.put("mask", Treatment.MASK);
    }
    return new Input(model, new ScalarReader(kind));
  }

  private static Input choice(Choices choices, Class<?> type, Site site) {
    List<Object> values = new ArrayList<>();
    for (Object code : choices.values) {
      Object value = Literals.fit(code, type);
      if (value == null) {
        throw site.misuse("cannot hold the code " + code + ". Correct its labels(...).");
      }
      values.add(value);
    }
    return new Input(choices.model(), in -> values.get(in.i32()));
  }

  /** A value that is made whole, and not merged with what is stored. */
  private Input inside(JavaType type, Site site, int layer) {
    boolean updating = site.updating;
    site.updating = false;
    try {
      return of(type, site, layer + 1);
    } finally {
      site.updating = updating;
    }
  }

  private Input list(JavaType type, Site site, int layer) {
    JavaType itemType = type.items();
    boolean merges = merges(itemType, site);
    Input items = merges ? of(itemType, site, layer + 1) : inside(itemType, site, layer);
    Reader reader = Containers.list(type.raw, itemType.raw, items.reader);
    if (reader == null) {
      throw unreadable(type, site, "has no constructor that takes nothing");
    }
    Map<String, Object> model = Kind.LIST.model();
    model.put("items", items.model);
    if (type.is(Set.class)) {
      model.put("unique", true);
    }
    return new Input(
        model,
        merges && items.bean != null ? ItemChanges.reader(type, site, items.bean.reader) : reader);
  }

  /** Whether an update applies what is sent for such an item to the stored one. */
  private boolean merges(JavaType item, Site site) {
    if (!site.updating
        || site.parent == null
        || site.rule.lookup != null
        || types.kind(item.raw) != Kind.BEAN) {
      return false;
    }
    Outline outline = site.scope.takes(item);
    return outline == null || outline.tagPlace == null;
  }

  private Input map(JavaType type, Site site, int layer) {
    JavaType keyType = type.argument(Map.class, 0);
    Kind keyKind = types.kind(keyType.raw);
    boolean textKeys = keyKind == Kind.STRING || keyKind == Kind.ANY;
    refuseFreeForm(type, site);
    Site keySite = new Site(null, "key", keyType, new Annotated(), null);
    Input keys =
        textKeys
            ? scalar(Kind.STRING, String.class, keySite)
            : keyKind == Kind.BEAN ? null : of(keySite);
    if (keys == null || keys.bean != null || keys.model.containsKey("items")) {
      throw unreadable(keyType, site, "is a key that is not text");
    }
    Supplier<Object> factory = Containers.factory(type.raw, keyType.raw);
    if (factory == null) {
      throw unreadable(type, site, "has no constructor that takes nothing");
    }
    Input items = inside(type.items(), site, layer);
    Map<String, Object> model = Kind.MAP.model();
    model.put("keys", keys.model);
    model.put("items", items.model);
    return new Input(
        model,
        Containers.map(factory, textKeys ? String.class : keyType.raw, keys.reader, items.reader));
  }

  /** Such maps carry SQL fragments and row filters. */
  private void refuseFreeForm(JavaType map, Site site) {
    Set<Kind> free = EnumSet.of(Kind.STRING, Kind.ANY);
    if (free.contains(types.kind(map.argument(Map.class, 0).raw))
        && free.contains(types.kind(map.items().raw))
        && site.parent != null
        && !site.isNamed()) {
      throw site.misuse("is a free-form map. Name it, or its keys, in inputs(...).");
    }
  }

  private Input converted(JavaType type, Site site, int layer) {
    Conversion conversion = types.conversion(type.raw);
    Function<Object, Object> make =
        conversion.in != null
            ? conversion.in
            : XmlConversions.element(type, site.annotations, site.name);
    if (make == null) {
      throw unreadable(type, site, "cannot be made from JSON");
    }
    if (binding.convertsFromMap(type)) {
      beans.noteKeys(site);
    }
    JavaType simplerType = types.simpler(type);
    boolean holder = type.raw == Optional.class;
    if (holder && merges(simplerType, site)) {
      Input held = of(simplerType, site, layer + 1);
      if (held.bean != null) {
        return new Input(held.model, ItemChanges.reader(type, site, held.bean.reader));
      }
    }
    Input simpler =
        holder || site.rule.type == null
            ? inside(simplerType, site, layer)
            : plain(simplerType, site, layer + 1);
    if (conversion.format != null && simpler.model.get("kind").equals("string")) {
      simpler.model.put("format", conversion.format);
    }
    String wanted =
        site.name
            + " is not a valid "
            + (conversion.format != null ? conversion.format : type.raw.getSimpleName());
    return new Input(
        simpler.model,
        in -> {
          Object value = simpler.reader.read(in);
          try {
            return make.apply(value);
          } catch (IllegalArgumentException
              | DateTimeException
              | IllformedLocaleException refusal) {
            String reason = refusal.getMessage() == null ? "." : ": " + refusal.getMessage();
            throw new IllegalArgumentException(wanted + reason, refusal);
          }
        });
  }

  /** Whether a type is a list or an array. */
  static boolean isList(JavaType type) {
    return type.raw.isArray() || type.is(Collection.class);
  }
}
