package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.bind.Signature;
import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.HostObject;
import io.github.mcpgraft.internal.model.Misuse;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Resources and prompts that wait to be enrolled. They are read only then, when every setting is
 * known.
 */
final class OfferQueue {
  final Map<String, Consumer<ResourceBuilder>> resourceSettings = new LinkedHashMap<>();
  final Map<String, Consumer<PromptBuilder>> promptSettings = new LinkedHashMap<>();

  private final Values values;
  private final Registration registration;
  private final List<Runnable> steps = new ArrayList<>();
  private final Set<Object> read = Collections.newSetFromMap(new IdentityHashMap<>());
  private boolean expectsOffers;

  OfferQueue(Values values, Registration registration) {
    this.values = values;
    this.registration = registration;
  }

  /** Whether anything was added that must hold a resource or prompt. */
  boolean expectsOffers() {
    return expectsOffers;
  }

  /**
   * Adds whatever annotated resources and prompts an object has. The tool queue reports a bad one.
   */
  void addIfAnnotated(Object target) {
    if (target != null && !(target instanceof Class)) {
      steps.add(() -> addMethods(target, values.methodsOf(target)));
    }
  }

  /** Adds an object that must have a method with this annotation. */
  void addAnnotated(Object target, Class<? extends Annotation> annotation) {
    expectsOffers = true;
    steps.add(
        () -> {
          HostObject object =
              target == null || target instanceof Class ? null : values.methodsOf(target);
          if (object == null || object.annotated(annotation).isEmpty()) {
            String given = object == null ? String.valueOf(target) : object.type().getSimpleName();
            throw new Misuse(
                given
                    + " is not an object with a @"
                    + annotation.getSimpleName()
                    + " method. Pass one that is.");
          }
          addMethods(target, object);
        });
  }

  void addResource(
      String name, String uri, ToolHandler handler, Consumer<ResourceBuilder> settings) {
    expectsOffers = true;
    steps.add(
        () ->
            resource(name, String.valueOf(uri), settings)
                .offer(registration, name, null, sourceOf(handler)));
  }

  void addPrompt(String name, ToolHandler handler, Consumer<PromptBuilder> settings) {
    expectsOffers = true;
    steps.add(
        () -> {
          PromptBuilder prompt =
              configured(new PromptBuilder(values), settings, promptSettings.remove(name));
          prompt.definition.put("inputSchema", prompt.argumentSchema());
          prompt.offer(registration, name, null, sourceOf(handler));
        });
  }

  /** Adds what waits, or its problems, to the registration, and forgets it. */
  void enrol() {
    try {
      steps.forEach(step -> attempt("", step));
      resourceSettings.keySet().forEach(name -> unknown("configureResource", name));
      promptSettings.keySet().forEach(name -> unknown("configurePrompt", name));
    } finally {
      steps.clear();
      read.clear();
      resourceSettings.clear();
      promptSettings.clear();
    }
  }

  private void unknown(String method, String name) {
    registration.problem(
        method + " names \"" + name + "\", but nothing of that kind has that name.");
  }

  private void attempt(String where, Runnable step) {
    try {
      step.run();
    } catch (Misuse misuse) {
      registration.problem(where + misuse.getMessage());
    } catch (TypeNotPresentException | LinkageError missing) {
      registration.problem(
          where + "A type cannot be loaded (" + missing + "). Add it to the class path.");
    }
  }

  private void addMethods(Object target, HostObject object) {
    if (!read.add(target)) {
      return;
    }
    for (HostMethod method : object.annotated(McpResource.class)) {
      McpResource annotation = method.annotations().get(McpResource.class);
      String name = annotation.name().isEmpty() ? method.method.getName() : annotation.name();
      ResourceBuilder resource = resource(name, annotation.uri(), null);
      resource.annotate(method, annotation);
      offerMethod(resource, name, method);
    }
    for (HostMethod method : object.annotated(McpPrompt.class)) {
      McpPrompt annotation = method.annotations().get(McpPrompt.class);
      String name = annotation.name().isEmpty() ? method.method.getName() : annotation.name();
      PromptBuilder prompt =
          configured(new PromptBuilder(values), null, promptSettings.remove(name));
      prompt.annotate(method, "McpPrompt", annotation.scopes(), annotation.asks());
      offerMethod(prompt, name, method);
    }
  }

  private void offerMethod(OfferBuilder<?> builder, String name, HostMethod method) {
    attempt(
        name + " (" + method + "): ",
        () -> {
          Signature signature = values.signature(method);
          values.checkResult(method.returnType);
          builder.definition.put("inputModel", signature.model);
          builder.offer(registration, name, method, signature::invoke);
        });
  }

  private ResourceBuilder resource(String name, String uri, Consumer<ResourceBuilder> settings) {
    ResourceBuilder resource =
        configured(new ResourceBuilder(values), settings, resourceSettings.remove(name));
    resource.definition.put("uri", uri);
    return resource;
  }

  private static <B> B configured(B builder, Consumer<B> own, Consumer<B> further) {
    if (own != null) {
      own.accept(builder);
    }
    if (further != null) {
      further.accept(builder);
    }
    return builder;
  }

  private static OfferBuilder.Source sourceOf(ToolHandler handler) {
    return call -> handler.call(Json.asObject(call.inputJson()), call.context());
  }
}
