package io.github.mcpgraft;

import java.time.Duration;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * What the server says of itself, and its resources and prompts.
 *
 * @param <B> the builder
 */
public abstract class ProtocolSettings<B extends ProtocolSettings<B>> extends ExposureSettings<B> {
  /** The resources and prompts that the engine has not been told of yet. */
  final OfferQueue offerQueue = new OfferQueue(values, registration);

  ProtocolSettings() {
    registration.contexts = call -> new CallContext(call, registration, values);
    registration.parameterSources.add(
        (type, annotations) -> type == McpContext.class ? call -> call.context() : null);
    registration.resultWriters.put(
        ToolResult.class, (call, result) -> ((ToolResult) result).reply(call, values));
    registration.resultWriters.put(
        Content.class, (call, block) -> ToolResult.of((Content) block).reply(call, values));
    registration.resultWriters.put(
        Content[].class, (call, blocks) -> ToolResult.of((Content[]) blocks).reply(call, values));
  }

  /** {@inheritDoc} Their {@link McpResource} and {@link McpPrompt} methods come along. */
  @Override
  public B tools(Object... objects) {
    checkOpen();
    Arrays.stream(objects).forEach(offerQueue::addIfAnnotated);
    return super.tools(objects);
  }

  /** Offers the {@link McpResource} methods of these objects, and any {@link McpPrompt} methods. */
  public B resources(Object... objects) {
    checkOpen();
    Arrays.stream(objects).forEach(object -> offerQueue.addAnnotated(object, McpResource.class));
    return self();
  }

  /** Offers the {@link McpPrompt} methods of these objects, and any {@link McpResource} methods. */
  public B prompts(Object... objects) {
    checkOpen();
    Arrays.stream(objects).forEach(object -> offerQueue.addAnnotated(object, McpPrompt.class));
    return self();
  }

  /**
   * Offers a resource, or a template of resources. The handler gets the template's variables, and
   * returns what an {@link McpResource} method may.
   */
  public B resource(
      String name, String uri, ToolHandler handler, Consumer<ResourceBuilder> settings) {
    checkOpen();
    offerQueue.addResource(name, uri, handler, settings);
    return self();
  }

  /** Offers a prompt. The handler returns what an {@link McpPrompt} method may. */
  public B prompt(String name, ToolHandler handler, Consumer<PromptBuilder> settings) {
    checkOpen();
    offerQueue.addPrompt(name, handler, settings);
    return self();
  }

  /** Adds settings, such as a completer, to an annotated resource of this name. */
  public B configureResource(String name, Consumer<ResourceBuilder> settings) {
    checkOpen();
    offerQueue.resourceSettings.merge(name, settings, Consumer::andThen);
    return self();
  }

  /** Adds settings, such as a completer, to an annotated prompt of this name. */
  public B configurePrompt(String name, Consumer<PromptBuilder> settings) {
    checkOpen();
    offerQueue.promptSettings.merge(name, settings, Consumer::andThen);
    return self();
  }

  /** The name and version that clients are told; this library's unless set. */
  public B serverInfo(String name, String version) {
    set("name", name);
    return set("version", version);
  }

  /** The server's name for people. */
  public B title(String title) {
    return set("title", title);
  }

  /** Adds an icon for the server, at an {@code https:} or {@code data:} URI. */
  public B icon(String uri, String mimeType) {
    Listing.addIcon(registration.settings("protocol"), uri, mimeType);
    return self();
  }

  /** Tells the model how the tools fit together. */
  public B instructions(String instructions) {
    return set("instructions", instructions);
  }

  /** Serves only these revisions, such as {@code 2025-11-25}; all five unless set. */
  public B revisions(String... revisions) {
    return set("revisions", Arrays.asList(revisions));
  }

  /**
   * Signs the state that clients carry between the rounds of a question, so that it survives a
   * restart and any replica accepts it. At least 32 characters. A shared store makes it needless.
   */
  public B sharedSecret(String secret) {
    return set("sharedSecret", secret == null ? "" : secret);
  }

  /** How many items a page of a list holds; 1,000 unless set, since many clients read only one. */
  public B pageSize(int items) {
    return set("pageSize", Math.max(0, items));
  }

  /** How long a client may keep a list before asking again; not at all unless set. */
  public B cacheListsFor(Duration duration) {
    return duration.isNegative()
        ? refuse("cacheListsFor", duration)
        : set("listCacheMillis", duration);
  }

  /**
   * How many idle streams may be open at once, and as many waiting questions; 10,000 unless set.
   */
  public B maxStreams(int streams) {
    return set("maxStreams", Math.max(0, streams));
  }

  /** How often a stream shows proxies and clients that it is alive; 15 seconds unless set. */
  public B heartbeat(Duration period) {
    return set("heartbeatMillis", period);
  }

  /** How long a question waits for its answer; 10 minutes unless set. */
  public B answerTimeout(Duration timeout) {
    return set("answerMillis", timeout);
  }

  /** How long a task's result is kept; an hour unless set. */
  public B keepTasks(Duration duration) {
    return set("taskMillis", duration);
  }

  private B refuse(String setting, Duration negative) {
    registration.problem(setting + " cannot be negative, but is " + negative + ".");
    return self();
  }

  private B set(String name, Object value) {
    Object written = value instanceof Duration ? Math.max(0, ((Duration) value).toMillis()) : value;
    registration.settings("protocol").compute(name, (key, old) -> written);
    return self();
  }

  @Override
  boolean offersMoreThanTools() {
    return offerQueue.expectsOffers();
  }

  @Override
  void contribute() {
    super.contribute();
    offerQueue.enrol();
  }
}
