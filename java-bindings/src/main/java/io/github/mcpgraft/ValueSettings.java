package io.github.mcpgraft;

import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Conversion;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Misuse;
import io.github.mcpgraft.internal.render.Envelope;
import io.github.mcpgraft.internal.render.Selection;
import java.time.ZoneId;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * How values are treated wherever they appear. A rule for a class also holds for its subclasses; a
 * rule for {@code Object.class} holds for every property and map key of that name.
 *
 * @param <B> the builder
 */
public abstract class ValueSettings<B extends ValueSettings<B>> extends HostSettings<B> {
  private static final int SMALLEST_BUDGET = 2000;

  final Values values = new Values(registration);

  ValueSettings() {}

  /**
   * The JSON mapper that decides what each class shows and takes: an {@code ObjectMapper}, a {@code
   * Gson}, or a {@code FastJsonConfig} or {@code SerializeConfig}. The Spring and WAR entry points
   * name the web layer's. With none, a default mapper of the library that is present decides.
   */
  public B jsonMapper(Object mapper) {
    return reporting(() -> values.mappers.choose(mapper), "");
  }

  /**
   * Also hides what the mix-ins of this Jackson mapper hide. The Spring and WAR entry points do
   * this for every mapper that is a bean. If there is just one and no {@link #jsonMapper}, it
   * decides.
   */
  public B mixInsFrom(Object objectMapper) {
    return reporting(() -> values.mappers.add(objectMapper), "");
  }

  /** The only properties of a class that come back, unless a tool's outputs name others. */
  public B view(Class<?> type, String... paths) {
    values.plans.views.computeIfAbsent(type, key -> new Selection()).allow(paths);
    return self();
  }

  /** Shows properties that would be left out as secrets. */
  public B reveal(Class<?> type, String... properties) {
    for (String property : properties) {
      rulesOf(type, property).at(property).treatment.revealed = true;
    }
    return self();
  }

  /** Leaves out properties whose names do not give them away. */
  public B hide(Class<?> type, String... properties) {
    for (String property : properties) {
      rulesOf(type, property).at(property).treatment.hidden = true;
    }
    return self();
  }

  /** Shows only the ends of a property: keeping 3 and 4 gives {@code 138****0000}. */
  public B mask(Class<?> type, String property, int keepFirst, int keepLast) {
    return reporting(
        "mask",
        type,
        () -> values.plans.mask(rulesOf(type, property), property, keepFirst, keepLast));
  }

  /** Callers see and send labels in place of a property's codes, given in pairs. */
  public B labels(Class<?> type, String property, Object... codesAndLabels) {
    return reporting(
        "labels",
        type,
        () -> rulesOf(type, property).at(property).treatment.labels = new Choices(codesAndLabels));
  }

  /** Declares a class that wraps results, so that its failures are reported as failures. */
  public B envelope(Class<?> type, Consumer<EnvelopeBuilder> declaration) {
    Envelope envelope = new Envelope(type);
    declaration.accept(new EnvelopeBuilder(envelope));
    values.wrappers.envelopes.put(type, envelope);
    return self();
  }

  /** Says that a class which looks like an envelope is plain data. */
  public B notAnEnvelope(Class<?> type) {
    values.wrappers.envelopes.put(type, null);
    return self();
  }

  /** What callers are told of an exception, at any depth among the causes. */
  public <E extends Throwable> B exception(Class<E> type, Function<E, String> message) {
    values.failures.map(type, message);
    return self();
  }

  /**
   * Lets a simpler type stand for a class, in schemas, arguments and results.
   *
   * @param fromSimpler null if callers never send one
   */
  @SuppressWarnings("unchecked")
  public <T, S> B converter(
      Class<T> type, Class<S> simpler, Function<T, S> toSimpler, Function<S, T> fromSimpler) {
    if (type == String.class
        || type.isPrimitive()
        || Kind.boxed(simpler) == type
        || type == Integer.class
        || type == Long.class) {
      registration.problem(
          "converter("
              + type.getSimpleName()
              + ".class): texts, whole numbers and a type's own class cannot be converted. Use labels(...) or mask(...).");
    } else {
      values.types.converters.put(
          type,
          new Conversion(
              simpler,
              (Function<Object, Object>) toSimpler,
              (Function<Object, Object>) fromSimpler));
    }
    return self();
  }

  /** Fills every parameter of a class, such as a tenant, from the call. Null refuses the call. */
  public <T> B fromCaller(Class<T> type, Function<McpContext, T> value) {
    values.fromCall.put(type, call -> value.apply(call.context()));
    return self();
  }

  /** The zone of dates that are sent without one, and of a {@code Date} in a result. */
  public B zone(ZoneId zone) {
    values.types.zone = zone;
    return self();
  }

  /** The size at which a result is cut short; 100,000 unless set. */
  public B maxResultBytes(int bytes) {
    if (bytes < SMALLEST_BUDGET) {
      registration.problem(
          "maxResultBytes must be at least " + SMALLEST_BUDGET + ", but is " + bytes + ".");
    }
    values.plans.budget = bytes;
    return self();
  }

  private Selection rulesOf(Class<?> type, String property) {
    if (property.contains(".")) {
      registration.problem(
          "A rule for "
              + type.getSimpleName()
              + " names \""
              + property
              + "\", which is a path. Give the rule to the class that has the property.");
    }
    return values.plans.rules.computeIfAbsent(type, key -> new Selection());
  }

  private B reporting(String verb, Class<?> type, Runnable step) {
    return reporting(step, verb + "(" + type.getSimpleName() + ".class): ");
  }

  private B reporting(Runnable step, String opening) {
    try {
      step.run();
    } catch (Misuse misuse) {
      registration.problem(opening + misuse.getMessage());
    }
    return self();
  }

  @Override
  void contribute() {
    super.contribute();
    values.wrappers.link(values.types, registration::problem);
    check(values.plans.views, "The view of ");
    check(values.plans.rules, "A rule for ");
  }

  private void check(Map<Class<?>, Selection> selections, String opening) {
    for (Map.Entry<Class<?>, Selection> entry : selections.entrySet()) {
      if (entry.getValue().conceals()) {
        refuseConverters(entry.getKey(), opening);
      }
      values.outputCheck.paths(
          JavaType.of(entry.getKey()),
          entry.getValue(),
          opening + entry.getKey().getSimpleName(),
          registration::problem);
    }
  }

  /** A converter may put any property under any key, so no rule could be held to. */
  private void refuseConverters(Class<?> ruled, String opening) {
    for (Class<?> converted : values.types.converters.keySet()) {
      Kind simpler = values.types.kind(values.types.converters.get(converted).simplerClass());
      boolean related = ruled.isAssignableFrom(converted) || converted.isAssignableFrom(ruled);
      if (related && ruled != Object.class && !simpler.isScalar()) {
        registration.problem(
            opening
                + ruled.getSimpleName()
                + " cannot hold, since converter("
                + converted.getSimpleName()
                + ".class, ...) decides what is shown. Leave the property out in the converter, or put the rule on the class that it gives.");
      }
    }
  }
}
