package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.call.Call;
import io.github.mcpgraft.internal.call.PageRequest;
import io.github.mcpgraft.internal.call.ProxyGuards;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Reflect;
import io.github.mcpgraft.internal.spec.InputRule;
import io.github.mcpgraft.internal.spec.InputRules;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A method as callers see it, and the way from their checked arguments to a call of it. */
public final class Signature {
  /** The engine's model of the arguments. */
  public final Map<String, Object> model;

  /** Whether a caller can set the properties of some bean. */
  public final boolean takesBean;

  private final ProxyGuards guards;
  private final Paging paging;
  private final Object target;
  private final Method callable;
  private final Parameter[] parameters;
  private final Reader[] readers;
  private final List<String> inputNames;
  private final InputRules rules;

  /** The index of the parameter that {@code loadFirst} loads, or -1. */
  private final int updated;

  /** Whether any argument would have been a request parameter over HTTP. */
  private final boolean hasForm;

  /** Whether stored rows are read for the arguments, which the proxy's guards must come before. */
  private final boolean guardsLoads;

  /** The names of the arguments that those guards look at; null if that is not known. */
  private final Set<String> guarded;

  /**
   * Describes a method. What is wrong with it goes to {@code problems}, or is thrown as a {@code
   * Misuse}.
   */
  public Signature(
      Binding binding,
      HostMethod method,
      ProxyGuards guards,
      InputRules rules,
      Consumer<String> problems) {
    this.rules = rules;
    target = method.target;
    callable = method.callable();
    Parameters described = new Parameters(binding, method, rules, problems);
    parameters = described.all.toArray(new Parameter[0]);
    readers = described.arguments.readers();
    updated = described.all.indexOf(described.updated);
    hasForm = described.all.stream().anyMatch(parameter -> parameter.formName != null);
    for (Parameter parameter : parameters) {
      if (parameter.formName != null) {
        parameter.keepChanges(readers);
      }
    }
    this.guards = guards;
    paging = described.paging;
    guardsLoads = guards.canRehearse() && (updated >= 0 || looksUp(rules.root));
    guarded = guards.argumentsRead();
    inputNames = described.arguments.names;
    takesBean = described.wrapper != null || described.beans.takesProperties();
    model =
        Json.object(
            "properties", described.arguments.models,
            "beans", described.beans.table,
            "wrapper", inputNames.contains(described.wrapper) ? null : described.wrapper);
  }

  private static boolean looksUp(InputRule rule) {
    return rule.lookup != null || rule.children.values().stream().anyMatch(Signature::looksUp);
  }

  /** Whether the proxy's guards may look at an argument. */
  public boolean guardsReadArguments() {
    return guarded == null || !guarded.isEmpty();
  }

  /** Asks guards that look at no argument, and throws their refusal. */
  public void rehearseWithoutArguments() {
    guards.rehearse(new Object[parameters.length]);
  }

  private boolean guardsReadUpdated() {
    return guarded == null
        || !guarded.stream()
            .allMatch(
                name ->
                    Arrays.stream(parameters)
                        .anyMatch(
                            other -> other.update == null && name.equals(other.compiledName)));
  }

  /** The names of the parameters, and then those of the tool's other inputs. */
  public List<String> names() {
    List<String> names = new ArrayList<>();
    for (Parameter parameter : parameters) {
      names.add(parameter.name);
    }
    names.addAll(inputNames);
    return names;
  }

  /** Whether it changes a stored entity. */
  public boolean isUpdate() {
    return updated >= 0;
  }

  /** Whether callers ask for a page. */
  public boolean isPaged() {
    return paging.hasPages();
  }

  /** The type of the parameter with this name, or null. */
  public JavaType parameterType(String name) {
    int index = names().indexOf(name);
    return index < 0 || index >= parameters.length ? null : parameters[index].type;
  }

  /** Binds the call's arguments and calls the method. */
  public Object invoke(Call call) throws Exception {
    return bind(call).invoke();
  }

  /** Binds the call's arguments. A stored entity is not loaded until something asks for it. */
  public Bound bind(Call call) throws Exception {
    if (guardsLoads && !guardsReadArguments()) {
      rehearseWithoutArguments();
    }
    return new Bound(new Checked(call, call.input(), call.inputStart()));
  }

  /** One call's arguments. */
  public final class Bound {
    /** The page asked for, or null. */
    public final PageRequest page;

    private final Checked in;
    private final Object[] values;
    private final Object[] arguments = new Object[parameters.length];

    private Bound(Checked in) throws Exception {
      this.in = in;
      values = in.values(readers);
      page = paging.request(values, in);
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = i == updated ? null : parameters[i].initial(values, in);
      }
      if (hasForm) {
        FormParameters form = new FormParameters();
        for (int i = 0; i < arguments.length; i++) {
          parameters[i].addTo(form, arguments[i], values);
        }
        in.call.attach(FormParameters.class, form);
      }
      if (guardsLoads && updated >= 0 && guardsReadArguments() && !guardsReadUpdated()) {
        guards.rehearse(arguments);
      }
    }

    private Object argument(int index) throws Exception {
      if (index == updated && arguments[index] == null) {
        arguments[index] = parameters[index].initial(values, in);
      }
      return arguments[index];
    }

    /** The value of a parameter or input; null if it is absent. */
    public Object get(String name) {
      int index = names().indexOf(name);
      if (index < 0) {
        throw new IllegalArgumentException(
            "The tool has no parameter or input named " + name + ".");
      }
      try {
        return index < arguments.length
            ? argument(index)
            : BeanReader.settle(values[index - arguments.length], null, in);
      } catch (Exception failure) {
        throw Reflect.rethrow(failure);
      }
    }

    /** Whether the method got the copy of a session's entity, and the row lacks its changes. */
    public boolean isUnsaved() {
      return in.isUnsaved != null && in.isUnsaved.getAsBoolean();
    }

    private void finish() throws Exception {
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = parameters[i].finish(argument(i), values, in);
      }
    }

    /** Finishes the arguments, and shows them to the proxy's guards alone. */
    public void rehearse() throws Exception {
      finish();
      guards.rehearse(arguments);
    }

    /** Finishes the arguments, has them validated, and calls the method. */
    public Object invoke() throws Exception {
      if (guardsLoads && updated >= 0 && guardsReadUpdated()) {
        // An aspect that logs arguments may lie outside the guards.
        rehearse();
      } else {
        finish();
      }
      if (paging.usesPageHelper()) {
        return paging.withPageHelper(page, () -> Reflect.invoke(callable, target, arguments));
      }
      return Reflect.invoke(callable, target, arguments);
    }
  }
}
