package io.github.mcpgraft.internal.assemble;

import io.github.mcpgraft.internal.host.identity.MethodGuards;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.spec.CatalogueSpec;
import io.github.mcpgraft.internal.spec.Effect;
import io.github.mcpgraft.internal.spec.EntryKind;
import io.github.mcpgraft.internal.spec.EntrySpec;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;

/** Completes a catalogue's specs: finds their methods, and applies settings and annotations. */
final class Drafts {
  private final CatalogueSpec catalogue;
  private final Values values;
  private final List<String> problems;
  private final List<Draft> drafts = new ArrayList<>();
  private final Map<String, Draft> toolsByName = new HashMap<>();
  private final Map<Object, HostObject> objects = new IdentityHashMap<>();

  /** The objects whose resources and prompts have been found, since several settings find them. */
  private final Set<Object> searched = Collections.newSetFromMap(new IdentityHashMap<>());

  Drafts(CatalogueSpec catalogue, Values values, List<String> problems) {
    this.catalogue = catalogue;
    this.values = values;
    this.problems = problems;
  }

  /** The drafts that are fit to be defined, tools first. */
  List<Draft> complete() {
    for (EntrySpec spec : catalogue.entries) {
      Draft declared = new Draft(spec, null, problems);
      declared.attempt(() -> expand(declared));
    }
    drafts.sort(Comparator.comparing(draft -> draft.spec.kind != EntryKind.TOOL));
    List<Draft> complete = new ArrayList<>();
    for (Draft draft : drafts) {
      if (draft.attempt(() -> configure(draft))) {
        complete.add(draft);
      }
      draft.spec.frozen = true;
      draft.spec.problems.forEach(problem -> problems.add(draft.spec.name + ": " + problem));
    }
    catalogue.amendments.forEach(
        (kind, unused) -> unused.keySet().forEach(name -> unknown(kind, name)));
    return complete;
  }

  HostObject methodsOf(Object target) {
    return objects.computeIfAbsent(target, key -> new HostObject(values.types, key));
  }

  private void expand(Draft declared) {
    EntrySpec spec = declared.spec;
    if (spec.target == null || spec.target instanceof Class) {
      throw new Misuse(
          "it was given " + spec.target + ". Pass an object, once it has been created.");
    }
    if (spec.name != null) {
      drafts.add(declared);
      return;
    }
    HostObject object = methodsOf(spec.target);
    if (searched.add(spec.target)) {
      addAnnotated(EntryKind.RESOURCE, spec.target);
      addAnnotated(EntryKind.PROMPT, spec.target);
    }
    Class<? extends Annotation> mark = AnnotationReader.markOf(spec.kind);
    if (object.annotated(mark).isEmpty()) {
      String fault =
          spec.kind == EntryKind.TOOL
              ? "%s has no @%s method. Annotate one, or name its methods with readOnlyTools(...) or tool(...)."
              : "%s is not an object with a @%s method. Pass one that is.";
      throw new Misuse(fault, object.type().getSimpleName(), mark.getSimpleName());
    }
    if (spec.kind == EntryKind.TOOL) {
      addAnnotated(EntryKind.TOOL, spec.target);
    }
  }

  private void addAnnotated(EntryKind kind, Object target) {
    for (HostMethod method : methodsOf(target).annotated(AnnotationReader.markOf(kind))) {
      String name = AnnotationReader.nameOf(kind, methodsOf(target), method);
      drafts.add(new Draft(new EntrySpec(kind, name, target), method, problems));
    }
  }

  private void configure(Draft draft) {
    EntrySpec spec = draft.spec;
    Draft namesake = spec.kind == EntryKind.TOOL ? toolsByName.putIfAbsent(spec.name, draft) : null;
    Stream.of(spec.settings, catalogue.amendments.get(spec.kind).remove(spec.name))
        .filter(Objects::nonNull)
        .forEach(settings -> settings.accept(spec));
    if (spec.methodName != null) {
      draft.method = Overloads.choose(methodsOf(spec.target), spec.methodName, spec.parameterTypes);
    }
    if (namesake != null) {
      HostMethod other = namesake.method;
      throw new Misuse(
          "the name is taken by %s. Rename one, with @Tool(name = ...), a prefix or tool(name, ...).",
          other == null ? "another tool" : other.owner.getSimpleName() + "." + other.signature());
    }
    if (draft.method != null) {
      AnnotationReader.fill(spec, draft.method);
      draft.guards = new MethodGuards(spec.target, draft.method.method);
    }
    spec.effect = spec.kind == EntryKind.TOOL ? spec.effect : Effect.READ_ONLY;
    spec.inputs.readOnly = spec.effect == Effect.READ_ONLY;
    spec.inputs.writes = spec.effect != null && !spec.inputs.readOnly;
    draft.result.readOnly = spec.inputs.readOnly;
    draft.result.rows = spec.rowType;
    draft.result.structured = spec.structured;
    draft.result.revealsText = spec.revealsText;
    // One tool's masks bear on the inputs of all, so they are applied before any is defined.
    spec.outputRules.forEach(
        rule -> draft.attempt(() -> values.apply(rule, draft.result.selection)));
  }

  private void unknown(EntryKind kind, String name) {
    if (kind == EntryKind.TOOL) {
      String hint = Names.suggest(name, toolsByName.keySet());
      problems.add("configure names \"" + name + "\", but the server has no such tool. " + hint);
    } else {
      String method = kind == EntryKind.RESOURCE ? "configureResource" : "configurePrompt";
      problems.add(method + " names \"" + name + "\", but nothing of that kind has that name.");
    }
  }
}
