package io.github.mcpgraft.internal.spec;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.model.Conversion;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** How a server treats values, wherever they appear. */
public final class ValueSpec {
  /** The mappers that were named. The last decides. */
  public final List<Object> jsonMappers = new ArrayList<>();

  public final List<Object> mixInSources = new ArrayList<>();
  public final List<OutputRule> outputRules = new ArrayList<>();

  /** A null value says that a class only looks like an envelope. */
  public final Map<Class<?>, EnvelopeSpec> envelopes = new LinkedHashMap<>();

  public final Map<Class<?>, Function<Throwable, String>> exceptions = new LinkedHashMap<>();
  public final Map<Class<?>, Conversion> converters = new LinkedHashMap<>();

  /** What fills every parameter of a class. */
  public final Map<Class<?>, Function<Call, Object>> fromCall = new HashMap<>();

  public final List<Class<?>> controllerAdvice = new ArrayList<>();

  /** The host's Bean Validation validator, or null to build the default one. */
  public Object validator;

  /** Null for the JVM's. */
  public ZoneId zone;

  public int maxResultBytes = 100_000;

  /** A copy that has the output rules, envelopes and exceptions of these in place of its own. */
  public ValueSpec withRulesOf(ValueSpec... sources) {
    ValueSpec copy = new ValueSpec();
    for (ValueSpec source : sources) {
      copy.outputRules.addAll(source.outputRules);
      copy.envelopes.putAll(source.envelopes);
      copy.exceptions.putAll(source.exceptions);
    }
    copy.jsonMappers.addAll(jsonMappers);
    copy.mixInSources.addAll(mixInSources);
    copy.converters.putAll(converters);
    copy.fromCall.putAll(fromCall);
    copy.controllerAdvice.addAll(controllerAdvice);
    copy.validator = validator;
    copy.zone = zone;
    copy.maxResultBytes = maxResultBytes;
    return copy;
  }
}
