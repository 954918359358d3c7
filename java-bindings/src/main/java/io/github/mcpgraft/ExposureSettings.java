package io.github.mcpgraft;

import java.util.function.Consumer;

/**
 * Which methods are exposed. Nothing is, unless it is annotated or named.
 *
 * @param <B> the builder
 */
public abstract class ExposureSettings<B extends ExposureSettings<B>> extends ValueSettings<B> {
  /** The tools that the engine has not been told of yet. */
  final ToolQueue toolQueue = new ToolQueue(values, registration);

  ExposureSettings() {}

  /** Exposes the {@link Tool} methods of these objects, which may be proxies. */
  public B tools(Object... objects) {
    checkOpen();
    for (Object object : objects) {
      toolQueue.addAnnotated(object);
    }
    return self();
  }

  /** Exposes methods that change nothing, each as a tool of its own name. */
  public B readOnlyTools(Object object, String... methodNames) {
    for (String methodName : methodNames) {
      tool(methodName, object, methodName, ToolBuilder::readOnly);
    }
    return self();
  }

  /**
   * Exposes one method. The tool must say {@code readOnly()}, {@code writes()} or {@code
   * destructive()}.
   */
  public B tool(String name, Object object, String methodName, Consumer<ToolBuilder> settings) {
    checkOpen();
    toolQueue.addNamed(name, object, methodName, settings);
    return self();
  }

  /** Adds a tool whose arguments a hand-written JSON Schema describes. */
  public B tool(
      String name, String inputSchema, ToolHandler handler, Consumer<ToolBuilder> settings) {
    checkOpen();
    toolQueue.addLambda(name, inputSchema, handler, settings);
    return self();
  }

  /** Adds settings to a tool that is exposed elsewhere, such as an annotated one. */
  public B configure(String toolName, Consumer<ToolBuilder> settings) {
    checkOpen();
    toolQueue.configure(toolName, settings);
    return self();
  }

  /** Whether the server has resources or prompts, and so is of use without a tool. */
  boolean offersMoreThanTools() {
    return false;
  }

  @Override
  void contribute() {
    super.contribute();
    if (toolQueue.isEmpty() && !offersMoreThanTools()) {
      registration.problem(
          "The server has no tool. Add one with tools(...), readOnlyTools(...) or tool(...).");
    }
    toolQueue.enrol();
  }
}
