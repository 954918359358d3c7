package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.HandlerParameter.Source;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.PageRequest;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.Bean;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.Property;
import io.github.mcpgraft.internal.model.Route;
import io.github.mcpgraft.internal.spec.EndpointSpec;
import io.github.mcpgraft.internal.spec.InputRule;
import io.github.mcpgraft.internal.spec.InputRules;
import io.github.mcpgraft.internal.spec.PagingRules;
import io.github.mcpgraft.internal.spec.RequestLine;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An endpoint as callers see it: which arguments it takes, and where its request carries each. */
public final class RequestInputs {
  /** The engine's model of the arguments. */
  public final Map<String, Object> model;

  final RequestLine line;
  final WireTypes wire;
  final Paging paging;
  final Reader[] readers;
  final List<WireField> query = new ArrayList<>();
  final List<WireField> form = new ArrayList<>();
  final Map<String, WireField> variables = new HashMap<>();

  /** Null if the request has no JSON or text for a body. */
  WireField body;

  boolean isBodyText;

  /** Whether the form goes in parts, and those of them that are JSON. */
  boolean isMultipart;

  final List<WireField> jsonParts = new ArrayList<>();

  /** The type that the handler demands of a file that is the whole body, or null. */
  String fileType;

  /** The keys of a record that the body or the form takes; null if it takes any. */
  Set<String> storedKeys;

  private final Binding binding;
  private final InputRules rules;
  private final Consumer<String> problems;
  private final Map<String, InputRule> unplaced;
  private final Set<InputRule> pageRules = new HashSet<>();
  private final List<String> offered = new ArrayList<>();
  private final boolean updates;
  private final boolean postsForm;
  private String wrapper;

  /**
   * Describes an endpoint. What is wrong with it goes to {@code problems}, or is thrown as a {@code
   * Misuse}.
   *
   * @param route null if no handler is known, and the team lists the parameters
   */
  public RequestInputs(
      Binding binding,
      EndpointSpec endpoint,
      Route route,
      InputRules rules,
      Consumer<String> problems) {
    this.binding = binding;
    this.rules = rules;
    this.problems = problems;
    line = new RequestLine(endpoint.text);
    wire = new WireTypes(binding, route, problems);
    paging = new Paging(rules.paging);
    updates = endpoint.loadFirst != null;
    unplaced = new LinkedHashMap<>(rules.root.children);
    List<HandlerParameter> all =
        route == null
            ? new ArrayList<>()
            : HandlerParameter.of(route, route.describe(binding.types), wire);
    postsForm = line.verb.equals("POST") && !endpoint.jsonBody && of(all, Source.BODY).isEmpty();
    supplyPage(all, route);
    addVariables(all, route);
    of(all, Source.PARAMETER, Source.QUERY, Source.FORM).forEach(this::addParameter);
    of(all, Source.PART).forEach(part -> addPart(part, of(all, Source.BEAN).isEmpty()));
    of(all, Source.BEAN).forEach(this::addBean);
    for (HandlerParameter whole : of(all, Source.BODY)) {
      if (FileInputs.isFile(whole.type.raw) || whole.type.raw == byte[].class) {
        addFileBody(whole, route);
      } else {
        addBody(whole);
      }
    }
    addListed(route == null || !of(all, Source.ANY).isEmpty(), endpoint.jsonBody);
    isMultipart |= wire.takesFiles && body == null;
    if (isMultipart && line.verb.equals("GET")) {
      throw new Misuse(
          "it takes a file, which a GET cannot carry. Make it \"POST %s\".", line.path);
    }
    paging.addInputs(wire.arguments, null);
    Stream.of(endpoint.loadFirst, endpoint.confirmationLookup)
        .filter(Objects::nonNull)
        .forEach(other -> requireVariables(new RequestLine(other)));
    readers = wire.arguments.readers();
    model =
        Json.object(
            "properties", wire.arguments.models,
            "beans", wire.table,
            "wrapper", wire.arguments.names.contains(wrapper) ? null : wrapper);
  }

  private static List<HandlerParameter> of(List<HandlerParameter> all, Source... sources) {
    List<Source> wanted = Arrays.asList(sources);
    return all.stream().filter(one -> wanted.contains(one.source)).collect(Collectors.toList());
  }

  /** Reads one call's checked arguments. */
  public RequestValues read(Call call) throws Exception {
    return new RequestValues(this, new Checked(call, call.input(), call.inputStart()));
  }

  /** The names of the tool's arguments. */
  public List<String> names() {
    return wire.arguments.names;
  }

  /** The page's number and size are values that the server supplies, wherever they belong. */
  private void supplyPage(List<HandlerParameter> all, Route route) {
    String[] names = rules.paging.requestNames;
    int first = 1;
    for (HandlerParameter page : of(all, Source.PAGE)) {
      paging.parameter(page.type.raw, page.annotations);
      if (page.type.raw.getSimpleName().equals("Pageable")) {
        boolean asks = route.binder != null;
        names = asks ? route.binder.pageNames(page.position) : new String[] {"page", "size"};
        first = asks ? route.binder.firstPage(page.position) : 0;
      } else if (!page.type.raw.getSimpleName().equals("Sort")) {
        names = new String[] {"current", "size"};
      }
    }
    if (rules.paging.mode == PagingRules.Mode.PAGE_HELPER) {
      throw new Misuse(
          "its handler runs on another thread, which pagedByPageHelper() cannot reach. Use"
              + " pagedByRequest(...) or paged().");
    }
    int shift = first - 1;
    for (int i = 0; names != null && i < 2; i++) {
      InputRule rule = new InputRule();
      rule.fromCall =
          i == 0
              ? call -> call.attached(PageRequest.class).number + shift
              : call -> call.attached(PageRequest.class).size;
      pageRules.add(rule);
      unplaced.put(names[i], rule);
    }
  }

  private Site site(String name, HandlerParameter parameter, InputRule rule) {
    Site site =
        parameter == null
            ? new Site(null, name, JavaType.of(Object.class), new Annotated(), rule)
            : new Site(null, name, parameter.type, parameter.annotations, rule);
    site.open = !rules.restricted || site.rule.listed;
    site.scope = binding.types.viewOf(site.annotations);
    site.description = parameter == null ? null : parameter.description;
    if (site.annotations.has("Valid", "Validated")) {
      site.groups = site.annotations.values("Validated.value");
    }
    offered.add(name);
    return site;
  }

  /** A variable takes its type from the handler's parameter in the same place. */
  private void addVariables(List<HandlerParameter> all, Route route) {
    Map<String, HandlerParameter> typed = new HashMap<>();
    List<String> ours = new ArrayList<>(line.path.variables);
    List<String> theirs = route == null ? ours : route.path.variables;
    for (HandlerParameter parameter : of(all, Source.PATH)) {
      int place = ours.size() == theirs.size() ? theirs.indexOf(parameter.name) : -1;
      typed.put(place < 0 ? parameter.name : ours.get(place), parameter);
    }
    for (String[] pair : line.query) {
      for (HandlerParameter parameter : of(all, Source.PARAMETER, Source.QUERY, Source.FORM)) {
        if (pair[0].equals(parameter.name)) {
          typed.put(RequestLine.variableIn(pair[1]), parameter);
          parameter.source = Source.HOST;
        }
      }
    }
    for (String name : line.variables()) {
      HandlerParameter parameter = typed.get(name);
      Site site = simple(name, parameter, unplaced.remove(name));
      boolean inPath = ours.contains(name);
      if (inPath && Boolean.FALSE.equals(site.rule.required)) {
        throw site.misuse("is part of the path, so it cannot be optional. Give it a default.");
      }
      variables.put(
          name, wire.argument(site, name, inPath || parameter == null || parameter.isRequired()));
    }
  }

  /** A class that the application converts from text, such as an entity from its id, is text. */
  private Site simple(String name, HandlerParameter parameter, InputRule rule) {
    if (parameter != null && !wire.isSimple(parameter.type)) {
      JavaType text = JavaType.of(String.class);
      parameter.type = TypeInputs.isList(parameter.type) ? text.list() : text;
    }
    return site(name, parameter, rule);
  }

  private static String nameOf(HandlerParameter parameter) {
    if (parameter.name == null) {
      throw new Misuse(
          "parameter %s of its handler has no name that can be recovered. Compile with -parameters"
              + " or -g.",
          parameter.position + 1);
    }
    return parameter.name;
  }

  private void addParameter(HandlerParameter parameter) {
    InputRule rule = unplaced.remove(nameOf(parameter));
    Site site = simple(parameter.name, parameter, rule);
    boolean isWanted = rule != null || !rules.restricted || parameter.isRequired();
    if (isWanted && !wire.byName.containsKey(parameter.name)) {
      boolean inForm =
          parameter.source == Source.FORM || (postsForm && parameter.source != Source.QUERY);
      (inForm ? form : query).add(wire.argument(site, parameter.name, parameter.isRequired()));
    }
  }

  /** A file, a text or JSON. Beside a bean, a file with no mark is as likely an extra. */
  private void addPart(HandlerParameter parameter, boolean standsAlone) {
    Class<?> item = FileInputs.item(parameter.type);
    if (parameter.type.raw == byte[].class || item.getName().endsWith("BodyPart")) {
      JavaType file = JavaType.of(InputStream.class);
      parameter.type = parameter.type.is(List.class) ? file.list() : file;
    }
    boolean isFile = FileInputs.isFile(FileInputs.item(parameter.type));
    boolean isMarked = parameter.annotations.has("RequestParam", "RequestPart", "Nullable");
    boolean required =
        parameter.isRequired()
            || (isFile && standsAlone && !isMarked && parameter.type.raw != Optional.class);
    InputRule rule = unplaced.remove(nameOf(parameter));
    isMultipart = true;
    if (rule != null || !rules.restricted || required) {
      wire.json = !isFile && !wire.isSimple(parameter.type);
      Site site = site(parameter.name, parameter, rule);
      site.open |= site.rule.children.isEmpty();
      (wire.json ? jsonParts : form).add(wire.argument(site, parameter.name, required));
      wire.json = false;
    }
  }

  /** A file that is the request's whole body. */
  private void addFileBody(HandlerParameter parameter, Route route) {
    String name = Objects.toString(parameter.name, "file");
    parameter.type = JavaType.of(InputStream.class);
    body = wire.argument(site(name, parameter, unplaced.remove(name)), name, true);
    fileType =
        route.consumes.stream().filter(media -> !media.contains("*")).findFirst().orElse(null);
  }

  /** The site of a bean, with the team's paths that start at its name or at its properties. */
  private Site beanSite(HandlerParameter parameter, String name, boolean takesAnyKey) {
    JavaType held = TypeInputs.isList(parameter.type) ? parameter.type.items() : parameter.type;
    Bean bean =
        binding.types.kind(held.raw) == Kind.BEAN
            ? wire.beanOf(held.raw, binding.types.viewOf(parameter.annotations))
            : null;
    InputRule named = bean != null && bean.property(name) != null ? null : unplaced.remove(name);
    Map<String, InputRule> inside = new LinkedHashMap<>(unplaced);
    inside
        .entrySet()
        .removeIf(path -> !takesAnyKey && (bean == null || bean.property(path.getKey()) == null));
    unplaced.keySet().removeAll(inside.keySet());
    InputRule rule = named != null || inside.isEmpty() ? named : new InputRule();
    if (rule != null) {
      rule.absorb(inside);
    }
    Site site = site(name, parameter, rule);
    site.pathsStartInside = named == null;
    site.updating = updates;
    if (bean != null) {
      storedKeys = storedKeys == null ? new HashSet<>() : storedKeys;
      for (Property property : bean.properties) {
        offered.add(property.javaName);
        if (property.open && wire.isSettable(property) && !(wire.json && property.hidden)) {
          storedKeys.add(wire.json ? property.name : property.javaName);
        }
      }
    }
    return site;
  }

  private void addBean(HandlerParameter parameter) {
    Site site = beanSite(parameter, Objects.toString(parameter.name, "form"), false);
    if (binding.types.kind(parameter.type.raw) == Kind.BEAN) {
      List<WireField> fields = wire.flattened(site, site.name).object.fields;
      (postsForm ? form : query).addAll(fields);
      wrapper = site.name;
    }
  }

  private void addBody(HandlerParameter parameter) {
    wire.json = true;
    Kind kind = binding.types.kind(parameter.type.raw);
    Site probe = site("body", parameter, null);
    boolean hasProperties = kind == Kind.BEAN && !wire.isReadWhole(parameter.type, probe);
    boolean takesAnyKey = !hasProperties && !kind.isScalar() && kind != Kind.LIST;
    Site site = beanSite(parameter, Objects.toString(parameter.name, "body"), takesAnyKey);
    site.untyped = true;
    isBodyText = kind == Kind.STRING;
    boolean namesInside = site.pathsStartInside && !site.rule.children.isEmpty();
    boolean isLone = wire.arguments.names.isEmpty() || updates || rules.restricted;
    if (kind != Kind.LIST && (namesInside || (hasProperties && isLone && site.pathsStartInside))) {
      body = wire.flattened(site, site.name);
      wrapper = site.name;
    } else {
      site.open |= site.rule.children.isEmpty();
      body = wire.argument(site, site.name, parameter.isRequired());
    }
    wire.json = false;
  }

  /** What is left are parameters that the handler does not declare. */
  private void addListed(boolean takesAny, boolean asJson) {
    InputRule listed = new InputRule();
    unplaced.forEach(
        (name, rule) -> {
          if (takesAny || rule.type != null || pageRules.contains(rule)) {
            listed.children.put(name, rule);
          } else {
            problems.accept(
                String.format(
                    "the input \"%s\" is named, but the handler has no such parameter. %s Check the path; if the"
                        + " application reads it by itself, add input(\"%1$s\", i -> i.type(...)).",
                    name, Names.suggest(name, new LinkedHashSet<>(offered))));
          }
        });
    if (asJson && (body != null || line.verb.equals("GET"))) {
      throw new Misuse(
          "jsonBody() is for the listed parameters of a request that has no other body.");
    }
    wire.json = asJson;
    Site site = site("parameters", null, listed);
    site.pathsStartInside = true;
    site.updating = updates;
    WireField all = wire.flattened(site, site.name);
    if (asJson) {
      body = all;
    } else {
      (postsForm || !form.isEmpty() ? form : query).addAll(all.object.fields);
    }
  }

  private void requireVariables(RequestLine other) {
    for (String name : other.variables()) {
      WireField field = wire.byName.get(name);
      if (field == null) {
        problems.accept(
            String.format(
                "%s has the variable \"%s\", but the tool has no such input. %s",
                other, name, Names.suggest(name, names())));
      } else if (field.index >= 0) {
        wire.arguments.models.get(field.index).put("required", true);
      }
    }
  }
}
