package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.ParameterSource;
import io.github.mcpgraft.internal.model.Choices;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Kind;
import io.github.mcpgraft.internal.model.Names;
import io.github.mcpgraft.internal.model.TypeModel;
import io.github.mcpgraft.internal.render.Plans;
import io.github.mcpgraft.internal.spec.ValueSpec;
import java.util.EnumSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** What the signatures of one server share. */
public final class Binding {
  final TypeModel types;
  final ValueSpec spec;
  final List<ParameterSource> sources;
  final Function<Call, Object> mvcModel;
  final Validation validation;
  final MappedInputs mapped;

  private final Plans plans;

  /** Whether any signature so far has a file among its inputs. */
  public volatile boolean takesFiles;

  /**
   * Inputs that agree with what these plans show.
   *
   * @param sources fill the parameters that callers never see
   * @param mvcModel fills a controller's bare {@code Map} parameter
   * @param onClose takes what must run once the server has closed
   */
  public Binding(
      TypeModel types,
      Plans plans,
      ValueSpec spec,
      List<ParameterSource> sources,
      Function<Call, Object> mvcModel,
      Consumer<Runnable> onClose) {
    this.types = types;
    this.plans = plans;
    this.spec = spec;
    this.sources = sources;
    this.mvcModel = mvcModel;
    validation = new Validation(spec.validator, onClose);
    mapped = new MappedInputs(types);
  }

  /** Whether a type is no bean to us, but is made from an object whose keys a team can name. */
  boolean takesKeys(JavaType type) {
    return convertsFromMap(type)
        || (types.kind(type.raw) == Kind.BEAN && mapped.ofType(type, types.root) != null);
  }

  boolean convertsFromMap(JavaType type) {
    return types.converter(type.raw) != null
        && types.kind(type.raw) == Kind.CONVERTED
        && types.conversion(type.raw).in != null
        && EnumSet.of(Kind.MAP, Kind.ANY).contains(types.kind(types.simpler(type).raw));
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
