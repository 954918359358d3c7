package io.github.mcpgraft.internal.bind;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.model.JavaType;
import io.github.mcpgraft.internal.model.Reflect;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A method as callers see it, and the way from their checked arguments to a call of it. */
public final class Signature {
  /** The engine's model of the arguments. */
  public final Map<String, Object> model;

  /** Whether a caller can set the properties of some bean. */
  public final boolean takesBean;

  private final Object target;
  private final Method callable;
  private final Parameter[] parameters;
  private final Reader[] readers;
  private final List<String> inputNames;
  private final InputRules rules;

  /**
   * Describes a method. What is wrong with it goes to {@code problems}, or is thrown as a {@code
   * Misuse}.
   */
  public Signature(
      Binding binding, HostMethod method, InputRules rules, Consumer<String> problems) {
    this.rules = rules;
    target = method.target;
    callable = method.callable();
    Parameters described = new Parameters(binding, method, rules, problems);
    parameters = described.all.toArray(new Parameter[0]);
    readers = described.arguments.readers();
    inputNames = described.arguments.names;
    takesBean = described.wrapper != null || !described.beans.table.isEmpty();
    model =
        Json.object(
            "properties", described.arguments.models,
            "beans", described.beans.table,
            "wrapper", inputNames.contains(described.wrapper) ? null : described.wrapper);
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

  /** Whether callers ask for a page. */
  public boolean isPaged() {
    return rules.paging.hasPages();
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

  /** Binds the call's arguments. A stored entity is loaded, but not yet changed. */
  public Bound bind(Call call) throws Exception {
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
      page = rules.paging.request(values, in);
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = parameters[i].initial(values, in);
      }
    }

    /** The value of a parameter or input; null if it is absent. */
    public Object get(String name) {
      int index = names().indexOf(name);
      if (index < 0) {
        throw new IllegalArgumentException(
            "The tool has no parameter or input named " + name + ".");
      }
      Object value = index < arguments.length ? arguments[index] : values[index - arguments.length];
      try {
        return BeanReader.settle(value, null, in);
      } catch (Exception failure) {
        throw Reflect.rethrow(failure);
      }
    }

    /** Finishes the arguments, has them validated, and calls the method. */
    public Object invoke() throws Exception {
      for (int i = 0; i < arguments.length; i++) {
        arguments[i] = parameters[i].finish(arguments[i], values, in);
      }
      if (rules.paging.usesPageHelper()) {
        return rules.paging.withPageHelper(page, () -> Reflect.invoke(callable, target, arguments));
      }
      return Reflect.invoke(callable, target, arguments);
    }
  }
}
