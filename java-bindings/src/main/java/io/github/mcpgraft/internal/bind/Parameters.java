package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.ParameterSource;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Controllers;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.spec.InputRule;
import io.github.mcpgraft.internal.spec.InputRules;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/** Works out which of a method's parameters callers fill, and where a team's paths lead. */
final class Parameters {
  final List<Parameter> all = new ArrayList<>();
  final Members arguments = new Members();
  final BeanInputs beans;

  /** The name of the bean parameter whose properties are the arguments, or null. */
  String wrapper;

  /** The parameter that {@code loadFirst} loads, or null. */
  final Parameter updated;

  final Paging paging;
  private final Binding binding;
  private final HostMethod method;
  private final InputRules rules;
  private final Map<Parameter, InputRule> fromCaller = new LinkedHashMap<>();
  private final Map<String, InputRule> unplaced;
  private Parameter lone;

  Parameters(Binding binding, HostMethod method, InputRules rules, Consumer<String> problems) {
    this.binding = binding;
    this.method = method;
    this.rules = rules;
    paging = new Paging(rules.paging);
    beans = new BeanInputs(binding, rules, problems);
    unplaced = new LinkedHashMap<>(rules.root.children);
    int count = method.parameterTypes.size();
    if (rules.parameterNames != null && rules.parameterNames.size() != count) {
      throw new Misuse(
          "parameterNames gives %s names for %s. Give one for each parameter.",
          rules.parameterNames.size(), method.signature());
    }
    RequestMarks.checkResourceFields(method, problems);
    for (int i = 0; i < count; i++) {
      add(i);
    }
    placeRules(problems);
    updated = rules.stored == null ? null : updated();
    if (updated == null && !rules.mayBeEmpty.isEmpty()) {
      problems.accept("mayBeEmpty speaks of what loadFirst loads. Add that, or remove it.");
    }
    boolean sound = true;
    for (Map.Entry<Parameter, InputRule> entry : fromCaller.entrySet()) {
      try {
        describe(entry.getKey(), entry.getValue(), entry.getKey() == updated);
      } catch (Misuse misuse) {
        problems.accept(misuse.getMessage());
        sound = false;
      }
    }
    if (updated != null && sound) {
      findId();
    }
    paging.addInputs(arguments, method.owner);
  }

  private void add(int index) {
    Annotated annotations = method.annotations(index);
    JavaType type = method.parameterTypes.get(index);
    String name = name(index, annotations);
    Parameter parameter = new Parameter(name, type, annotations);
    if (rules.stored != null || Controllers.isController(method.owner)) {
      // Only these need it, and it may mean reading the class file.
      parameter.compiledName = method.compiledName(index);
    }
    all.add(parameter);
    InputRule rule = unplaced.get(name);
    if (rule == null && binding.spec.fromCall.containsKey(type.raw)) {
      parameter.part.fallback =
          Parts.fromCall(binding.spec.fromCall.get(type.raw), type.raw, type.toString());
    } else if (rule == null || !rule.isSupplied()) {
      Function<Call, Object> source = source(type.raw, annotations);
      if (source != null) {
        parameter.part.fallback = in -> source.apply(in.call);
      } else {
        parameter.paging = paging.parameter(type.raw, annotations);
      }
    }
    if (!parameter.isHidden()) {
      fromCaller.put(parameter, null);
    }
  }

  private String name(int index, Annotated annotations) {
    if (rules.parameterNames != null) {
      return rules.parameterNames.get(index);
    }
    String declared =
        annotations.text(
            "ToolParam.name",
            "RequestParam.value",
            "RequestParam.name",
            "PathVariable.value",
            "PathVariable.name",
            "Param.value",
            "QueryParam.value",
            "PathParam.value",
            "FormParam.value",
            "MatrixParam.value",
            "WebParam.name",
            "JsonProperty.value");
    return declared != null ? declared : method.compiledName(index);
  }

  private Function<Call, Object> source(Class<?> type, Annotated annotations) {
    for (ParameterSource source : binding.sources) {
      Function<Call, Object> supplier = source.supplierFor(type, annotations.toArray());
      if (supplier != null) {
        return supplier;
      }
    }
    if (type == Map.class
        && annotations.toArray().length == 0
        && Controllers.isController(method.owner)) {
      return binding.mvcModel;
    }
    return null;
  }

  /** Gives each parameter its rule. Names that are no parameter's go inside a lone bean. */
  private void placeRules(Consumer<String> problems) {
    List<Parameter> open = new ArrayList<>();
    for (Parameter parameter : fromCaller.keySet()) {
      InputRule rule = unplaced.get(parameter.name);
      boolean settled = rule != null && (rule.isSupplied() || rule.lookup != null);
      if (!settled || (fromCaller.size() == 1 && hasProperty(parameter, parameter.name))) {
        open.add(parameter);
      }
    }
    lone = open.size() == 1 && hasProperties(open.get(0)) ? open.get(0) : null;
    List<String> names = new ArrayList<>();
    for (Map.Entry<Parameter, InputRule> entry : fromCaller.entrySet()) {
      Parameter parameter = entry.getKey();
      if (parameter != lone || !hasProperty(lone, lone.name)) {
        entry.setValue(unplaced.remove(parameter.name));
      }
      if (parameter.name != null) {
        names.add(parameter.name);
      }
    }
    if (lone != null && !unplaced.isEmpty()) {
      fromCaller.putIfAbsent(lone, new InputRule());
      fromCaller.get(lone).absorb(unplaced);
      return;
    }
    for (String name : unplaced.keySet()) {
      problems.accept(
          String.format(
              "the input \"%s\" is named, but the method has no such parameter. %s",
              name, Names.suggest(name, names)));
    }
  }

  private JavaType boundType(Parameter parameter, InputRule rule) {
    return rule == null || rule.type == null ? parameter.type : JavaType.of(rule.type);
  }

  private Kind kind(Parameter parameter) {
    return binding.types.kind(parameter.type.raw);
  }

  /** Whether it is a bean or a map, or a list of beans, so that paths can start inside it. */
  private boolean hasProperties(Parameter parameter) {
    Kind kind = kind(parameter);
    return kind == Kind.BEAN
        || kind == Kind.MAP
        || binding.takesKeys(parameter.type)
        || (kind == Kind.LIST && binding.types.kind(parameter.type.items().raw) == Kind.BEAN);
  }

  private boolean hasProperty(Parameter parameter, String name) {
    return kind(parameter) == Kind.BEAN
        && binding.types.beanIn(parameter.type.raw, binding.types.root).property(name) != null;
  }

  private Parameter updated() {
    List<Parameter> candidates = new ArrayList<>();
    for (Map.Entry<Parameter, InputRule> entry : fromCaller.entrySet()) {
      InputRule rule = entry.getValue();
      if (kind(entry.getKey()) == Kind.BEAN
          && (rule == null || (!rule.isSupplied() && rule.lookup == null))) {
        candidates.add(entry.getKey());
      }
    }
    if (candidates.size() != 1) {
      throw new Misuse(
          "loadFirst needs exactly one bean parameter to update, and %s has %s. Remove it.",
          method.signature(), candidates.size());
    }
    Parameter chosen = candidates.get(0);
    if (Modifier.isAbstract(boundType(chosen, fromCaller.get(chosen)).raw.getModifiers())) {
      throw new Misuse(
          "loadFirst cannot update a %s, which is abstract."
              + " Choose its subtype with input(\"%s\", i -> i.type(...)).",
          chosen.type, chosen.name);
    }
    return chosen;
  }

  private void describe(Parameter parameter, InputRule rule, boolean updating) {
    String name = parameter.name != null ? parameter.name : "#" + (all.indexOf(parameter) + 1);
    Site site = new Site(null, name, parameter.type, parameter.annotations, rule);
    site.open = !rules.restricted || site.rule.listed;
    site.updating = updating;
    site.description =
        method.description(all.indexOf(parameter), parameter.name, parameter.annotations);
    site.pathsStartInside = parameter == lone;
    if (parameter.annotations.has("Valid", "Validated")) {
      site.groups = parameter.annotations.values("Validated.value");
    }
    if (!site.rule.isSupplied()) {
      RequestMarks.check(site, Controllers.isController(method.owner));
    }
    if (Controllers.isController(method.owner)) {
      parameter.formName = RequestMarks.formName(parameter, name);
      if (!site.rule.isSupplied()) {
        RequestMarks.checkModel(site, kind(parameter), method.owner, binding.spec.controllerAdvice);
      }
    }
    boolean flat =
        parameter == lone && rules.restricted && !site.rule.listed && kind(parameter) != Kind.LIST;
    if (flat) {
      parameter.flattened = beans.flattened(boundType(parameter, rule), site, arguments);
      wrapper = name;
    } else if (parameter.name == null && !site.rule.isSupplied()) {
      throw site.misuse(
          "has no name that can be recovered. Add @ToolParam(name = ...), compile with -parameters or -g, or call parameterNames(...).");
    } else {
      beans.parts.describe(parameter.part, site, name, arguments);
    }
    if (site.groups != null
        && site.rule.lookup == null
        && !site.rule.isSupplied()
        && hasProperties(parameter)) {
      parameter.validator = binding.validation.check(method.owner, flat ? "" : name, site.groups);
    }
  }

  private void findId() {
    if (updated.flattened == null && updated.part.index >= 0 && updated.part.members == null) {
      throw new Misuse(
          "loadFirst cannot apply changes to a stored %s, since only the application's mapper"
              + " can make one. Expose a method that takes the id and the new values.",
          updated.type);
    }
    Update update = new Update(binding.types, rules, updated.type.raw);
    updated.update = update;
    String id = rules.storedId.substring(rules.storedId.lastIndexOf('.') + 1);
    InputRule idRule = rules.root.at(rules.storedId);
    update.idIndex = arguments.rules.indexOf(idRule);
    update.idIsArgument = update.idIndex >= 0;
    if (!update.idIsArgument && updated.part.members != null) {
      update.idIndex = updated.part.members.rules.indexOf(idRule);
    }
    if (update.idIndex < 0) {
      throw new Misuse(
          "loadFirst names \"%s\", which is not an input."
              + " Name a parameter, or a property of %s, that callers send.",
          id, updated.type);
    }
  }
}
