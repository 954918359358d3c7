package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.ToolException;
import io.github.mcpgraft.ToolParam;
import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.Input.BeanInput;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.InputRule;
import io.github.mcpgraft.internal.spec.InputRules;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Describes one parameter or property: its name, whether it is required, and what stands in for it.
 */
final class Parts {
  /** The start of what Spring's annotations hold when they have no default. */
  private static final String NO_DEFAULT = "\n\t\t\n";

  private final TypeInputs inputs;
  private final InputRules rules;

  Parts(TypeInputs inputs, InputRules rules) {
    this.inputs = inputs;
    this.rules = rules;
  }

  /** Says where a part's value comes from, and adds it to the members if that is the caller. */
  void describe(Part part, Site site, String jsonName, Members members) {
    part.site = site;
    if (site.rule.isSupplied()) {
      part.fallback = supplied(site);
      members.anySupplied = true;
      return;
    }
    Input input = inputs.of(site);
    BeanInput bean = input.bean;
    Reader reader = input.reader;
    if (bean != null && (site.updating || bean.members.anySupplied)) {
      reader = bean.reader::readChanges;
      members.anyDeferred = true;
    }
    if (bean != null
        && (bean.members.anySupplied || (site.parent == null && bindsEmpty(site, bean)))) {
      part.fallback = in -> bean.reader.noChanges();
      members.anySupplied |= bean.members.anySupplied;
    }
    if (bean != null && bean.complete && bean.members.models.isEmpty()) {
      if (part.fallback == null || (site.open && !bean.members.anySupplied)) {
        throw site.misuse(
            "has no property that a caller may set. Name its properties in inputs(...), or give it a value with fixed(...) or fromCaller(...).");
      }
      return;
    }
    Map<String, Object> model = model(site, name(site, jsonName), input);
    if (members.names.contains(model.get("name"))) {
      throw site.misuse(
          "has the name \"%s\", as another input has. Rename one with input(...).",
          model.get("name"));
    }
    if (isRequired(part, site, bean) && !model.containsKey("default")) {
      model.put("required", true);
    } else if (!model.containsKey("default")) {
      allowAbsence(part, site);
    }
    part.index = members.add(model, reader, site.rule);
    part.members = bean == null ? null : bean.members;
  }

  private boolean bindsEmpty(Site site, BeanInput bean) {
    return bean.members.models.isEmpty()
        || (!rules.writes && !bean.members.anyRequired && !isNullable(site));
  }

  private static String name(Site site, String jsonName) {
    if (site.rule.name != null) {
      return site.rule.name;
    }
    if (site.rule.lookup == null) {
      return jsonName;
    }
    return TypeInputs.isList(site.type)
        ? jsonName.replaceFirst("(s|List)$", "") + "Ids"
        : jsonName + "Id";
  }

  private Map<String, Object> model(Site site, String name, Input input) {
    Annotated annotations = site.annotations;
    InputRule rule = site.rule;
    // A bean that is checked for an insert may also serve as a search's filter.
    if (rule.lookup == null
        && (site.parent == null || site.parent.groups != null || !rules.readOnly)) {
      constraints(site).narrow(input.model);
    }
    Constraints.add(input.model, site);
    List<Object> aliases =
        new ArrayList<>(
            annotations.values(
                "JsonAlias.value", "SerializedName.alternate", "JSONField.alternateNames"));
    if (site.mapped != null && site.rule.name == null && site.rule.lookup == null) {
      aliases.addAll(site.mapped.aliases);
      // Its Java name serves too, where that is more than another spelling.
      if (!Names.fold(site.name).equals(Names.fold(name))) {
        aliases.add(site.name);
      }
    }
    aliases.remove(name);
    if (rule.clearable && site.type.raw.isPrimitive()) {
      throw site.misuse("is a primitive, and cannot be cleared. Remove clearable().");
    }
    return Json.object(
        "name", name,
        "type", input.model,
        "description", rule.description != null ? rule.description : site.description,
        "example",
            rule.example != null
                ? Literals.json(rule.example)
                : annotations.text(
                    "ToolParam.example",
                    "Schema.example",
                    "Parameter.example",
                    "ApiModelProperty.example",
                    "ApiParam.example"),
        "default",
            rule.defaultValue != null ? Literals.json(rule.defaultValue) : declaredDefault(site),
        "aliases", aliases.isEmpty() ? null : aliases,
        "nullable", rule.clearable ? true : null);
  }

  private static Constraints constraints(Site site) {
    boolean grouped = site.parent != null && site.parent.groups != null;
    return new Constraints(
        site.annotations, grouped ? site.parent.groups : Collections.emptyList());
  }

  private static Object declaredDefault(Site site) {
    if (site.updating || Boolean.TRUE.equals(site.rule.required)) {
      return null;
    }
    String text =
        site.annotations.text(
            "ToolParam.defaultValue", "RequestParam.defaultValue", "DefaultValue.value");
    if (text == null || text.startsWith(NO_DEFAULT)) {
      return null;
    }
    return TypeInputs.isList(site.type) && !text.startsWith("[")
        ? Arrays.asList(text.split("\\s*,\\s*"))
        : text;
  }

  private static boolean isOptional(Site site) {
    return site.type.raw.getName().startsWith("java.util.Optional");
  }

  private static boolean isNullable(Site site) {
    return isOptional(site) || site.annotations.has("Nullable");
  }

  /** JAX-RS calls a method whether or not a request has such a parameter. */
  private static boolean isJaxRsOption(Site site) {
    return site.parent == null && site.annotations.has("QueryParam", "FormParam", "MatrixParam");
  }

  private static boolean hasEmptyDefault(Site site) {
    return site.annotations.values("RequestParam.defaultValue").contains("");
  }

  private boolean isRequired(Part part, Site site, BeanInput bean) {
    Annotated annotations = site.annotations;
    if (site.rule.required != null) {
      return site.rule.required;
    }
    if (isNullable(site) || (site.updating && site.parent != null)) {
      return false;
    }
    ToolParam declared = annotations.get(ToolParam.class);
    if (declared != null) {
      return declared.required();
    }
    if (isJaxRsOption(site)) {
      return constraints(site).demandValue();
    }
    if (site.parent == null) {
      boolean filter = bean != null && rules.readOnly && !bean.members.anyRequired;
      return !filter
          && !hasEmptyDefault(site)
          && !annotations.says(
              false, "RequestParam.required", "PathVariable.required", "RequestBody.required");
    }
    boolean stated =
        annotations.says(
                true, "JsonProperty.required", "ApiModelProperty.required", "Schema.required")
            || annotations.says("REQUIRED", "Schema.requiredMode");
    return part.demanded
        || (part.position >= 0 && !part.defaulted && site.type.raw.isPrimitive())
        || (stated && !rules.readOnly)
        || (site.parent.groups != null
            && !site.type.raw.isPrimitive()
            && constraints(site).demandValue());
  }

  private static void allowAbsence(Part part, Site site) {
    if (site.parent != null && (part.position < 0 || part.defaulted || site.updating)) {
      return;
    }
    Class<?> type = site.type.raw;
    if (isJaxRsOption(site) && (type.isPrimitive() || Collection.class.isAssignableFrom(type))) {
      // As JAX-RS has it.
      Object zero = Array.get(Array.newInstance(type, 1), 0);
      part.fallback =
          in ->
              zero != null
                  ? zero
                  : type.isAssignableFrom(ArrayList.class) ? new ArrayList<>() : new TreeSet<>();
      return;
    }
    if (type.isPrimitive()) {
      throw site.misuse(
          "is optional, but leaving it out would have to mean 0 or false. Give it a default value, or make it required.");
    }
    if (isOptional(site)) {
      Object empty = Reflect.invoke(Reflect.method(type, "empty"), null);
      part.fallback = in -> empty;
    } else if (hasEmptyDefault(site) && type == String.class) {
      part.fallback = in -> "";
    }
  }

  private static Reader supplied(Site site) {
    Class<?> type = site.type.raw;
    if (site.rule.fixed) {
      Object given = site.rule.fixedValue;
      Object value = Literals.fit(given, type);
      if (value == null && (given != null || type.isPrimitive())) {
        throw site.misuse(
            "cannot hold the fixed value " + given + ". Give it a " + type.getSimpleName() + ".");
      }
      Supplier<Object> fresh = value == null ? () -> Checked.NULL : Literals.unshared(value, type);
      if (fresh == null) {
        throw site.misuse(
            "would share one mutable %s among all calls."
                + " Make one for each, with fromCaller(\"%s\", context -> ...).",
            value.getClass().getSimpleName(), site.path());
      }
      return in -> fresh.get();
    }
    return fromCall(site.rule.fromCall, type, site.name);
  }

  /** Reads a value that depends on the caller. */
  static Reader fromCall(Function<Call, Object> source, Class<?> type, String name) {
    return in -> {
      Object value = Literals.fit(source.apply(in.call), type);
      if (value == null) {
        // To old code, a missing user or tenant often means no filter at all.
        throw new ToolException(
            "The server has no " + name + " for this caller, so the call was not made.");
      }
      return value;
    };
  }
}
