package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Descriptions;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Outline;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Route;
import io.github.mcpgraft.internal.model.Scope;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.render.Treatment;
import io.github.mcpgraft.internal.spec.InputRule;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;

/**
 * Describes what callers send to an endpoint. Its readers give maps, lists and scalars in the
 * application's own spelling, since it is the application that makes the objects.
 */
final class WireTypes {
  private static final int MOST_LAYERS = 16;

  /** The tool's own arguments. */
  final Members arguments = new Members();

  /** Those arguments' fields, and the supplied ones, by each of their names. */
  final Map<String, WireField> byName = new LinkedHashMap<>();

  final List<Map<String, Object>> table = new ArrayList<>();

  /** Whether what is being described goes in a JSON body, and not in a path, query or form. */
  boolean json;

  /** Whether any argument is a file. */
  boolean takesFiles;

  private final Binding binding;
  private final TypeModel types;
  private final Route route;
  private final Consumer<String> problems;
  private final Map<List<Object>, WireObject> known = new HashMap<>();
  private int listDepth;

  /** The route is null if no handler is known. */
  WireTypes(Binding binding, Route route, Consumer<String> problems) {
    this.binding = binding;
    this.route = route;
    this.problems = problems;
    types = binding.types;
  }

  /** One of the tool's own arguments. */
  WireField argument(Site site, String key, boolean required) {
    return field(site, key, arguments, required);
  }

  /** A bean or a map whose members become the tool's own arguments. */
  WireField flattened(Site site, String key) {
    WireField field = new WireField(key);
    field.object = new WireObject();
    fill(field.object, bound(site), site, arguments);
    return field;
  }

  private static JavaType bound(Site site) {
    return site.rule.type == null ? site.type : JavaType.of(site.rule.type);
  }

  private WireField field(Site site, String key, Members outer, boolean required) {
    InputRule rule = site.rule;
    WireField field = new WireField(key);
    Members members = rule.lifted ? arguments : outer;
    if (rule.lookup != null) {
      throw site.misuse("cannot be looked up, since the endpoint takes what is sent.");
    } else if (rule.lifted && listDepth > 0) {
      throw site.misuse("lies inside a list or a map, so it cannot be lifted.");
    } else if (rule.isSupplied()) {
      field.supplied = supplied(site);
      byName.putIfAbsent(key, field);
      return field;
    }
    Wire wire = of(site.type, site, 0);
    field.object = wire.object;
    if (wire.object != null && wire.object.complete && wire.object.members.models.isEmpty()) {
      if (!wire.object.standsAlone) {
        throw site.misuse("has no property that a caller may set. Name some in inputs(...).");
      }
      return field;
    }
    String name = rule.name != null ? rule.name : key;
    if (members.names.contains(name)) {
      throw site.misuse(
          "has the name \"%s\", as another input has. Rename one with input(...).", name);
    }
    Map<String, Object> model = model(site, name, wire.model);
    if ((rule.required != null ? rule.required : required) && !model.containsKey("default")) {
      model.put("required", true);
    }
    field.index = members.add(model, wire.reader, rule);
    field.lifted = members == arguments;
    if (field.lifted) {
      field.argument = name;
      byName.putIfAbsent(key, field);
      byName.put(name, field);
    }
    return field;
  }

  private static Reader supplied(Site site) {
    if (site.rule.fixed) {
      Object value = Literals.json(site.rule.fixedValue);
      return in -> value == null ? Checked.NULL : value;
    }
    Reader source = Parts.fromCall(site.rule.fromCall, Object.class, site.name);
    return in -> Literals.json(source.read(in));
  }

  private static Map<String, Object> model(Site site, String name, Map<String, Object> type) {
    InputRule rule = site.rule;
    if (site.parent != null && site.parent.groups != null) {
      new Constraints(site.annotations, site.parent.groups).narrow(type);
      // The application checks it anyway, and the engine cannot run every expression.
      type.remove("pattern");
    }
    Constraints.add(type, site);
    return Json.object(
        "name",
        name,
        "type",
        type,
        "description",
        rule.description != null ? rule.description : site.description,
        "example",
        Literals.json(rule.example),
        "default",
        rule.defaultValue != null ? Literals.json(rule.defaultValue) : usual(site, type),
        "nullable",
        rule.clearable ? true : null);
  }

  /** The handler's own default, where it is a plain number or flag. */
  private static String usual(Site site, Map<String, Object> type) {
    String text = site.annotations.text("RequestParam.defaultValue", "DefaultValue.value");
    Object kind = type.get("kind");
    String form =
        kind.equals("integer") ? "-?\\d{1,9}" : kind.equals("boolean") ? "true|false" : "";
    boolean free = site.rule.constraints.isEmpty() && site.rule.required == null;
    return text != null && free && text.matches(form) ? text : null;
  }

  private Wire of(JavaType declared, Site site, int layer) {
    Kind outer = types.kind(declared.raw);
    Class<?> narrower = site.rule.type;
    boolean holds = outer == Kind.LIST || declared.raw == Optional.class;
    JavaType type = narrower == null || holds ? declared : JavaType.of(narrower);
    return plain(type, site, layer);
  }

  private Wire plain(JavaType type, Site site, int layer) {
    Kind kind = layer > MOST_LAYERS ? Kind.OPAQUE : types.kind(type.raw);
    boolean hasKeys = !site.rule.children.isEmpty();
    if (!json
        && FileInputs.isFile(type.raw)
        && (site.parent == null || site.isNamed() || FileInputs.isPart(type.raw))) {
      takesFiles = true;
      return new Wire(FileInputs.model(binding), in -> new WireFile(in.string()));
    } else if (kind.isScalar() && hasKeys) {
      String child = site.rule.children.keySet().iterator().next();
      throw site.misuse("has no properties. Remove the path \"" + site.pathOf(child) + "\".");
    } else if (kind.isScalar() || (kind == Kind.ANY && !hasKeys)) {
      return scalar(kind, type.raw, site);
    }
    switch (kind) {
      case LIST:
        return list(type, site, layer);
      case CONVERTED:
        return converted(type, site, layer);
      case MAP:
        return hasKeys ? object(type, site) : map(type, site, layer);
      case ANY:
        return object(type, site);
      case BEAN:
        return bean(type, site);
      default:
        throw site.misuse("is not data, so it cannot come from a caller.");
    }
  }

  private Wire scalar(Kind declared, Class<?> type, Site site) {
    Choices labels = binding.labels(site);
    if (labels != null) {
      List<Object> codes = new ArrayList<>();
      for (Object code : labels.values) {
        Object fitted = Literals.fit(code, type);
        codes.add(Literals.json(fitted == null ? code : fitted));
      }
      return new Wire(labels.model(), in -> codes.get(in.i32()));
    } else if (declared == Kind.ENUM) {
      Choices choices = types.choices(type);
      List<?> codes = json ? choices.labels : Json.asList(Literals.json(choices.values));
      return new Wire(choices.model(), in -> codes.get(in.i32()));
    }
    Kind kind = declared == Kind.ANY && !(json && site.untyped) ? implied(site) : declared;
    kind = site.rule.datePattern != null && !kind.isTemporal() ? dated(site) : kind;
    Map<String, Object> model = kind.model();
    if (kind.isTemporal()) {
      WireDates dates = new WireDates(kind, site, json, types, dateReading(type, site));
      model.putAll(Json.object("datePattern", dates.declared));
      return new Wire(model, dates);
    } else if ((kind == Kind.LONG || kind == Kind.BIG_INTEGER) && Names.isIdentifier(site.name)) {
      model.put("asString", true);
    } else if (kind == Kind.STRING && binding.isMasked(site.name)) {
      model.put("mask", Treatment.MASK);
    }
    Reader reader = new ScalarReader(kind);
    if (kind == Kind.BYTES) {
      return new Wire(model, in -> Base64.getEncoder().encodeToString(in.bytes()));
    }
    boolean asText = kind == Kind.CHAR || kind == Kind.UUID;
    return new Wire(model, asText ? in -> reader.read(in).toString() : reader);
  }

  /** A key that the team lists is text, unless it says otherwise. */
  private Kind implied(Site site) {
    return json && !site.isNamed() ? Kind.ANY : Kind.STRING;
  }

  /** A text that the team says is a date. */
  private static Kind dated(Site site) {
    String fields = site.rule.datePattern.replaceAll("'[^']*'", "");
    if (fields.equals("millis") || fields.matches(".*[XxZ].*")) {
      return Kind.INSTANT;
    }
    boolean hasTime = fields.matches(".*[Hh].*");
    return !hasTime ? Kind.DATE : fields.matches(".*[yd].*") ? Kind.LOCAL_DATE_TIME : Kind.TIME;
  }

  /** How the application reads a date here; null if we cannot ask. */
  private UnaryOperator<Object> dateReading(Class<?> type, Site site) {
    if (!site.type.raw.isAssignableFrom(type) && !TypeInputs.isList(site.type)
        || site.type.raw == Object.class) {
      return null;
    } else if (!json) {
      boolean asks = route != null && route.binder != null;
      return asks ? text -> route.binder.convert(text.toString(), type) : null;
    } else if (site.mapped != null && site.mapped.reader != null && site.type.raw == type) {
      return site.mapped.reader::apply;
    }
    Outline outline = site.scope.takes(JavaType.of(type));
    return outline == null ? null : outline.run::apply;
  }

  private Wire converted(JavaType type, Site site, int layer) {
    JavaType simpler = types.simpler(type);
    site.untyped |= types.conversion(type.raw).holdsJson;
    Wire wire =
        type.raw == Optional.class ? of(simpler, site, layer + 1) : plain(simpler, site, layer + 1);
    String format = types.conversion(type.raw).format;
    if (format != null && wire.model.get("kind").equals("string")) {
      wire.model.put("format", format);
    }
    return wire;
  }

  /** An item, which is sent whole even in an update. */
  private Wire inside(JavaType type, Site site, int layer) {
    boolean updating = site.updating;
    site.updating = false;
    site.untyped = true;
    listDepth++;
    try {
      return of(type, site, layer + 1);
    } finally {
      listDepth--;
      site.updating = updating;
    }
  }

  private Wire list(JavaType type, Site site, int layer) {
    Wire items = inside(type.items(), site, layer);
    Map<String, Object> model = Kind.LIST.model();
    model.put("items", items.model);
    return new Wire(model, Containers.list(List.class, Object.class, items.reader));
  }

  private Wire map(JavaType type, Site site, int layer) {
    Kind held = types.kind(type.items().raw);
    boolean isFree = held == Kind.STRING || held == Kind.ANY;
    // Such maps carry SQL fragments and row filters, and a form's keys are its parameters' names.
    if (!json || (isFree && site.parent != null && !site.isNamed())) {
      throw site.misuse("is a free-form map. Name its keys in inputs(...).");
    }
    Wire items = inside(type.items(), site, layer);
    Map<String, Object> model = Kind.MAP.model();
    model.put("items", items.model);
    Reader keys = new ScalarReader(Kind.STRING);
    return new Wire(model, Containers.map(WireObject.Keyed::new, String.class, keys, items.reader));
  }

  private Wire bean(JavaType type, Site site) {
    if (!isReadWhole(type, site)) {
      return object(type, site);
    } else if (site.scope.takes(type).tagsNameClasses) {
      throw site.misuse("would let a caller name a class. Choose its subtype with type(...).");
    } else if (!site.rule.children.isEmpty()) {
      return object(JavaType.of(Object.class), site);
    }
    Kind likely = binding.mapped.likelyKind(type, site.scope);
    JavaType stands = JavaType.of(Object.class);
    return likely.isScalar()
        ? new Wire(Kind.ANY.model(), Checked::any)
        : map(stands.map(), new Site(null, site.name, stands, site.annotations, null), 0);
  }

  /** Whether the mapper reads a bean with code of its own, or as one of several classes. */
  boolean isReadWhole(JavaType type, Site site) {
    Outline outline = json && types.kind(type.raw) == Kind.BEAN ? site.scope.takes(type) : null;
    return outline != null && (outline.form == Outline.Form.OWN_CODE || outline.tagPlace != null);
  }

  private Wire object(JavaType type, Site site) {
    Object rule = site.rule.children.isEmpty() ? null : site.rule;
    List<Object> key = Arrays.asList(type, rule, site.open, site.updating, site.groups, site.scope);
    WireObject object = known.get(key);
    if (object == null) {
      if (rule == null && types.isForeign(type.raw)) {
        throw site.misuse("is a library's class. Name its properties in inputs(...).");
      }
      object = new WireObject();
      object.tableIndex = table.size();
      known.put(key, object);
      String name = types.kind(type.raw) == Kind.BEAN ? type.raw.getSimpleName() : site.name;
      table.add(Json.object("name", name, "properties", object.members.models));
      fill(object, type, site, object.members);
    }
    Wire wire = new Wire(Json.object("kind", "bean", "bean", object.tableIndex), object.reader());
    wire.object = object;
    return wire;
  }

  private void fill(WireObject object, JavaType type, Site site, Members members) {
    if (types.kind(type.raw) == Kind.BEAN && !isReadWhole(type, site)) {
      addProperties(object, type, site, members);
    } else {
      object.keyed = type.is(Map.class);
      JavaType held = object.keyed ? type.items() : JavaType.of(Object.class);
      site.rule.children.forEach(
          (key, rule) ->
              add(object, new Site(site, key, held, new Annotated(), rule), key, members));
    }
    object.standsAlone = object.fields.stream().anyMatch(WireField::standsAlone);
    object.complete = true;
  }

  /** A bean as the mapper reads it, or as a form's binder does. */
  Bean beanOf(Class<?> type, Scope scope) {
    return types.beanIn(type, json ? scope : types.written);
  }

  private void addProperties(WireObject object, JavaType type, Site site, Members members) {
    Bean bean = beanOf(type.raw, site.scope);
    Map<Property, InputRule> rules = new HashMap<>();
    site.rule.children.forEach(
        (name, rule) -> {
          Property property = bean.property(name);
          String opening = "the input \"" + site.pathOf(name) + "\" is named, but ";
          if (property == null) {
            problems.accept(opening + bean.lacks(name));
          } else if (!isSettable(property) || (json && property.hidden)) {
            problems.accept(opening + "the endpoint does not take it. Remove the path.");
          } else {
            rules.put(property, rule);
          }
        });
    for (Property property : bean.properties) {
      InputRule rule = rules.get(property);
      boolean isOffered = site.open && property.open && !property.hidden && !property.doubtful;
      if (rule == null && !(isOffered && isSettable(property))) {
        continue;
      }
      JavaType held = property.typeIn(type);
      Site inner = new Site(site, property.javaName, held, property.annotations, rule);
      inner.owner = bean.type;
      inner.mapped = property.mapped;
      inner.scope = json ? property.scope : inner.scope;
      inner.description = Descriptions.of(property.annotations, bean.type, property.javaName);
      if (json && property.mapped.spread && types.kind(held.raw) == Kind.BEAN) {
        addProperties(object, held, inner, members);
      } else if (json
          || rule != null
          || isSimple(held)
          || FileInputs.isPart(FileInputs.item(held))) {
        // A form's bean is often a whole entity, whose relations no search reads.
        add(object, inner, json ? property.name : property.javaName, members);
      }
    }
  }

  /**
   * A form's binder passes over a bare field, but reaches into a map or a bean through its getter.
   */
  boolean isSettable(Property property) {
    if (json || property.position >= 0) {
      return property.position >= 0 || property.sink() != null;
    }
    Kind kind = types.kind(property.sourceClass());
    return property.sink() instanceof Method
        || (property.sink() != null
            && property.source() instanceof Method
            && (kind == Kind.MAP || kind == Kind.BEAN));
  }

  /** Whether one request parameter, perhaps repeated, can carry it. */
  boolean isSimple(JavaType type) {
    JavaType inner = type;
    for (int layer = 0; layer < MOST_LAYERS; layer++) {
      Kind kind = types.kind(inner.raw);
      if (kind != Kind.LIST && kind != Kind.CONVERTED) {
        return kind.isScalar();
      }
      inner = kind == Kind.LIST ? inner.items() : types.simpler(inner);
    }
    return false;
  }

  /** One that callers cannot send stays closed, which is a fault only if it was named. */
  private void add(WireObject object, Site site, String key, Members members) {
    List<Object> groups = site.parent.groups;
    boolean required =
        groups != null
            && !site.updating
            && !site.type.raw.isPrimitive()
            && new Constraints(site.annotations, groups).demandValue();
    try {
      object.fields.add(field(site, key, members, required));
    } catch (Misuse misuse) {
      if (site.isNamed()) {
        problems.accept(misuse.getMessage());
      }
    }
  }

  /** A type for the engine, and what reads its checked value. */
  private static final class Wire {
    final Map<String, Object> model;
    final Reader reader;
    WireObject object;

    Wire(Map<String, Object> model, Reader reader) {
      this.model = model;
      this.reader = reader;
    }
  }
}
