package io.github.mcpgraft;

import io.github.mcpgraft.internal.Json;
import io.github.mcpgraft.internal.expose.Values;
import io.github.mcpgraft.internal.invoke.Call;
import io.github.mcpgraft.internal.invoke.Procedure;
import io.github.mcpgraft.internal.invoke.Registration;
import io.github.mcpgraft.internal.model.Annotated;
import io.github.mcpgraft.internal.model.HostMethod;
import io.github.mcpgraft.internal.render.Blocks;
import io.github.mcpgraft.internal.render.Futures;
import io.github.mcpgraft.internal.render.Secrets;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * What resources and prompts have in common: they are offered to the user, and change nothing.
 *
 * @param <B> the builder
 */
public abstract class OfferBuilder<B extends OfferBuilder<B>> extends Listing<B> {
  final Values values;
  private final Map<String, Completer> completers = new LinkedHashMap<>();

  OfferBuilder(Values values) {
    this.values = values;
  }

  /** Suggests values for an argument. Enums and booleans complete by themselves. */
  public B completer(String argument, Completer completer) {
    completers.put(argument, completer);
    return self();
  }

  /** Produces what is offered. */
  interface Source {
    Object produce(Call call) throws Exception;
  }

  /** Replies with what the source produced, outside its wrappers. */
  abstract void reply(Call call, Object value);

  /** Takes the attributes that {@link McpResource} and {@link McpPrompt} share. */
  final void annotate(HostMethod method, String annotation, String[] scopes, boolean asks) {
    Annotated annotations = method.annotations();
    for (String attribute : new String[] {"title", "description"}) {
      definition.computeIfAbsent(attribute, key -> annotations.text(annotation + "." + key));
    }
    scopes(scopes);
    if (asks) {
      asks();
    }
  }

  /** Adds it to what the engine is told next. The method is null for a lambda. */
  final void offer(Registration registration, String name, HostMethod method, Source source) {
    if (effect != null && !"readOnly".equals(effect)) {
      registration.problem(name + ": a resource or prompt may change nothing. Make it a tool.");
    }
    readOnly();
    Procedure procedure = procedure(name, source, this::reply);
    enrol(
        registration,
        name,
        method == null ? null : method.target,
        method == null ? null : method.method,
        procedure);
  }

  @Override
  final Procedure prepare(
      Registration registration, String name, Object target, Method method, Procedure procedure) {
    // First, because it adds the hooks that guard the completers too.
    Procedure prepared = super.prepare(registration, name, target, method, procedure);
    completers.forEach(
        (argument, completer) -> {
          Procedure completing =
              procedure(
                  name,
                  call -> complete(call, completer),
                  (call, found) -> call.replyJson(Call.ReplyKind.JSON, found));
          section("completers")
              .put(
                  argument,
                  registration.enrol(name, true, completing, hooks, timeLimitMillis(registration)));
        });
    return prepared;
  }

  private static List<String> complete(Call call, Completer completer) throws Exception {
    Map<String, Object> input = Json.asObject(call.inputJson());
    Collection<String> found =
        completer.complete(
            (String) input.get("value"), Json.asObject(input.get("arguments")), call.context());
    List<String> suggestions = found == null ? new ArrayList<>() : new ArrayList<>(found);
    suggestions.removeIf(suggestion -> suggestion == null);
    suggestions.replaceAll(Secrets::scrub);
    return suggestions;
  }

  private Procedure procedure(String name, Source source, BiConsumer<Call, Object> replier) {
    return new Procedure() {
      @Override
      public Object invoke(Call call) throws Exception {
        return Futures.adapt(call, source.produce(call));
      }

      @Override
      public void render(Call call, Object result) {
        replier.accept(call, Blocks.gather(values.wrappers.openSingle(call, result), Object.class));
      }

      @Override
      public void fail(Call call, Throwable failure) {
        call.replyText(Call.ReplyKind.FAILED, values.failures.describe(name, failure));
      }
    };
  }

  /** The blocks of a value that is content; null for any other. */
  static List<Content> blocksOf(Object value) {
    if (value instanceof Content) {
      return ToolResult.of((Content) value).blocks;
    }
    if (value instanceof Content[]) {
      return ToolResult.of((Content[]) value).blocks;
    }
    return value instanceof ToolResult ? ((ToolResult) value).blocks : null;
  }
}
