package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.render.Plans;
import java.util.Map;
import java.util.function.Function;

/** What the signatures of one server share. */
public final class Binding {
  final TypeModel types;
  final Registration registration;
  final Validation validation;
  final Map<Class<?>, Function<Call, Object>> fromCall;

  private final Plans plans;

  /** Inputs that agree with what these plans show. */
  public Binding(
      TypeModel types,
      Plans plans,
      Registration registration,
      Map<Class<?>, Function<Call, Object>> fromCall) {
    this.fromCall = fromCall;
    this.types = types;
    this.plans = plans;
    this.registration = registration;
    validation = new Validation(registration);
  }

  /** The labels that callers use for a site's codes, or null. */
  Choices labels(Site site) {
    if (site.rule.labels != null || site.owner == null || site.rule.lookup != null) {
      return site.rule.labels;
    }
    return plans.labels(site.owner, site.name);
  }

  /** Whether some result masks a value of this name, as {@code phone} does for {@code newPhone}. */
  boolean isMasked(String name) {
    for (String masked : plans.maskedNames) {
      if (Names.fold(name).contains(masked)) {
        return true;
      }
    }
    return false;
  }
}
